import hashlib
import itertools
import json
import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import safetensors.torch
import torch
from torch.utils._pytree import tree_leaves

from doudizhu import load_agent
from doudizhu.models.evaluator import Evaluator
from doudizhu.models.weights import save_weights
from doudizhu.training.distillation import Distillation, gradient_sizes
from doudizhu.training.selfplay import environments

V1 = Path(__file__).parents[1] / "fixtures" / "v1_selfplay.safetensors"
QUICK = "method=distill", "batch_size=32", "checks=1", "check_deals=4", "final_deals=4"


def test_a_student_that_plays_at_random_learns_to_beat_greedy(cli, tmp_path, untrained_selfplay):
    save_weights(tmp_path / "new.safetensors", untrained_selfplay(), {})
    options = "steps=200 batch_size=128 learning_rate=0.01 opponent=greedy check_deals=50"
    command = "train", "method=distill", "init=new.safetensors", "checks=1", "final_deals=300"
    outcome = cli(*command, *options.split(), "mixed_precision=false", "out=r")
    assert "on the policy of" in outcome.err
    assert json.loads((tmp_path / "r" / "match" / "result.json").read_text())["wp"] > 0.75


@pytest.mark.parametrize(
    ("init", "teacher", "learns"),
    [("deeprocket", "selfplay", {"policy"}), ("selfplay", V1, {"policy", "fast"})],
)
def test_only_the_policies_learn_and_the_run_resumes(cli, tmp_path, init, teacher, learns):
    assert cli("train", *QUICK, f"init={init}", f"teacher={teacher}", "steps=2", "out=r").code == 0
    assert "Resuming at step 2." in cli("train", "resume=r", "steps=3").err
    before = load_agent(init).model.state_dict()
    after = safetensors.torch.load_file(tmp_path / "r" / "checkpoint.safetensors")
    changed = {
        name.split(".")[0]
        for name, weight in before.items()
        if not torch.equal(after.get(f"model/{name}", weight), weight)
    }
    assert changed == learns


@pytest.mark.parametrize("weights", ["selfplay", V1])
def test_a_student_has_nothing_to_learn_from_itself(cli, tmp_path, monkeypatch, curves, weights):
    monkeypatch.setattr("doudizhu.training.distillation._MOST_REGRET", np.inf)
    monkeypatch.setattr(environments, "_LEAST_GROUP", 7)  # each rating must find its own move
    settings = f"init={weights}", f"teacher={weights}", "mixed_precision=false"
    cli("train", *QUICK, *settings, "steps=1", "out=r")
    (first,) = curves(tmp_path / "r")["loss/policy"]
    assert first.value == pytest.approx(0, abs=1e-6)


def test_the_batches_do_not_depend_on_the_number_of_workers(settings, monkeypatch):
    monkeypatch.setattr(environments, "_LEAST_GROUP", 7)
    student, teacher = load_agent("deeprocket").model, load_agent("selfplay").model
    learner = SimpleNamespace(evaluator=Evaluator(student.device), steps=0)

    def batches(workers):
        config = settings(*QUICK, "init=deeprocket", f"workers={workers}")
        made = Distillation(student, teacher, config).batches(learner)
        return list(map(torch.as_tensor, tree_leaves(list(itertools.islice(made, 5)))))

    assert all(itertools.starmap(torch.equal, zip(batches(1), batches(5), strict=True)))


def test_a_resumed_run_records_the_teacher_that_it_now_has(cli, tmp_path, untrained_selfplay):
    teacher = Path(shutil.copy(V1, tmp_path / "teacher.safetensors"))
    cli("train", *QUICK, "init=deeprocket", "teacher=teacher.safetensors", "steps=1", "out=r")
    save_weights(teacher, untrained_selfplay(), {})
    cli("train", "resume=r", "steps=2")
    checksums = json.loads((tmp_path / "r" / "run.json").read_text())["checksums"]
    assert checksums["teacher"] == [hashlib.sha256(teacher.read_bytes()).hexdigest()]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("", "needs a student"),
        ("init=deeprocket teacher=deeprocket", "needs the weights of a self-play run"),
        ("init=deeprocket teacher=search", "search has no weights of its own"),
        ("init=deeprocket teacher=nope", "teacher must be selfplay or a self-play run"),
        ("init=deeprocket records=games.txt", "records are for"),
        ("init=bidnet", "is trained with method=bidding"),
    ],
)
def test_a_run_without_a_fit_student_or_teacher_is_refused(cli, tmp_path, settings, cause):
    assert cause in cli("train", *QUICK, *settings.split(), "out=r").err
    assert not (tmp_path / "r").exists()


def test_a_decisions_priority_is_the_size_of_its_gradient():
    logits, regrets = torch.tensor([1.0, 0.2, -3], requires_grad=True), torch.tensor([4.0, 0, 1])
    learned, taught = (torch.distributions.Categorical(logits=one) for one in (logits, -regrets))
    divergence = torch.distributions.kl_divergence
    (divergence(learned, taught) + divergence(taught, learned)).backward()
    sizes = gradient_sizes(
        np.r_[logits.detach(), 5], np.r_[regrets, 0], owners=np.array([0, 0, 0, 1])
    )
    assert sizes == pytest.approx([logits.grad.norm().item(), 0], abs=1e-5)
