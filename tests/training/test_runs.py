import json
import shutil
import signal
import subprocess
import sys

import safetensors.torch
import torch

from doudizhu import load_agent
from doudizhu.models.families.deeprocket import DeepRocket
from doudizhu.models.weights import load_weights
from doudizhu.records.formats.store import map_store
from doudizhu.support.files import locked
from doudizhu.training.learner import Learner
from doudizhu.training.selection import Selector
from doudizhu.training.supervised.method import Supervised

# Dies, with no chance to clean up, when its fifth checkpoint is half written.
KILLED_WHILE_SAVING = """
import os, signal
from doudizhu.cli.main import main
from doudizhu.support.files import atomic_write
from doudizhu.models import tensor_file

write_bytes, checkpoints = tensor_file.write_bytes, []

def write_or_die(path, content):
    checkpoints.extend([path] * path.name.startswith("checkpoint"))
    if len(checkpoints) == 5:
        with atomic_write(path) as file:
            file.write(content[: len(content) // 2])
            file.flush()
            os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
    write_bytes(path, content)

tensor_file.write_bytes = write_or_die
main()
"""


def same_checkpoints(first, second):
    ours, theirs = (
        safetensors.torch.load_file(run / "checkpoint.safetensors") for run in (first, second)
    )
    return ours.keys() == theirs.keys() and all(torch.equal(ours[k], theirs[k]) for k in ours)


def test_a_run_learns_and_keeps_the_weights_that_did_best(cli, tmp_path, curves):
    options = (
        "games=2000 steps=240 checks=4 check_deals=100 final_deals=20 model.width=24 model.depth=1"
    )
    outcome = cli(
        "train",
        *options.split(),
        "teacher=rules",
        "batch_size=128",
        "learning_rate=0.01",
        "out=run",
    )
    assert "generating 2,000 games of rules" in outcome.err
    assert "play --agent run" in outcome.out

    accuracy = json.loads((tmp_path / "run" / "report.json").read_text())["accuracy"]
    for role in ("landlord", "down", "up"):
        assert accuracy[role]["policy"] > accuracy[role]["policy_with_choice"] > 0.55
    assert accuracy["all"]["kicker_with_choice"] > 0.75

    logged = curves(tmp_path / "run")
    assert {"loss/policy", "accuracy/kicker", "speed/samples_per_second"} < logged.keys()
    assert [event.step for event in logged["arena/wp"]] == [60, 120, 180, 240]
    _, notes = load_weights(tmp_path / "run" / "weights.safetensors")
    assert notes["step"] == max(logged["arena/wp"], key=lambda e: (e.value, e.step)).step


def test_later_weights_that_play_worse_are_not_kept(cli, tmp_path, store, monkeypatch, settings):
    def forget_after_first_check(learner, loss):
        metrics = step(learner, loss)
        if learner.steps == 7:
            learner.networks.load_state_dict(untrained.state_dict())
        return metrics

    step, untrained = Learner.step, DeepRocket(settings().model)
    monkeypatch.setattr(Learner, "step", forget_after_first_check)
    options = "init=deeprocket steps=12 checks=2 check_deals=50 final_deals=2 test_games=5 out=run"
    assert cli("train", f"records={store}", *options.split()).code == 0
    _, notes = load_weights(tmp_path / "run" / "weights.safetensors")
    assert (notes["step"], notes["selection_wp"] > 0.3) == (6, True)


def test_a_run_killed_during_a_save_resumes_to_the_same_weights(cli, tmp_path, store, quick_run):
    options = ["train", f"records={store}", *quick_run, "checkpoint_seconds=0"]
    killed = subprocess.run(
        [sys.executable, "-c", KILLED_WHILE_SAVING, *options, "out=killed"], check=False
    )
    assert killed.returncode != 0
    assert list((tmp_path / "killed").glob(".checkpoint*partial"))

    assert "Resuming at step 4." in cli("train", "resume=killed").err
    assert cli(*options, "out=whole").code == 0
    assert same_checkpoints(tmp_path / "killed", tmp_path / "whole")
    assert not list((tmp_path / "killed").glob(".*partial"))


def test_ctrl_c_saves_at_once(cli, store, monkeypatch, quick_run):
    def interrupt_third_step(learner, *arguments):
        if learner.steps == 2:
            signal.raise_signal(signal.SIGINT)
        return step(learner, *arguments)

    step = Learner.step
    monkeypatch.setattr(Learner, "step", interrupt_third_step)
    outcome = cli("train", f"records={store}", *quick_run, "out=run")
    assert (outcome.code, "train resume=run" in outcome.err) == (130, True)
    # With no time left, it keeps what it has.
    assert "the weights of step 3," in cli("train", "resume=run", "minutes=1e-9").err


def test_ctrl_c_during_the_last_check_is_heeded(cli, store, monkeypatch, quick_run):
    def interrupt(selector, *arguments):
        signal.raise_signal(signal.SIGINT)
        return consider(selector, *arguments)

    consider = Selector.consider
    monkeypatch.setattr(Selector, "consider", interrupt)
    assert cli("train", f"records={store}", *quick_run, "checks=1").code == 130


def test_a_run_resumes_from_another_folder_without_its_inputs(
    cli, tmp_path, store, monkeypatch, fixture_dir, quick_run
):
    shutil.copy(store, tmp_path / "games.ddz")
    shutil.copy(fixture_dir / "v1.safetensors", tmp_path / "rival")
    assert cli("train", "records=games.ddz", "opponent=rival", *quick_run, "out=run").code == 0
    (tmp_path / "games.ddz").unlink()
    monkeypatch.chdir(tmp_path / "run")
    assert "Step 14:" in cli("train", "resume=.", "steps=14").err


def test_a_run_that_diverges_says_so_and_keeps_no_such_weights(cli, tmp_path, store, quick_run):
    outcome = cli("train", f"records={store}", *quick_run, "learning_rate=1e9", "out=run")
    assert (outcome.code, "try a lower learning_rate" in outcome.err) == (1, True)
    assert not (tmp_path / "run" / "weights.safetensors").exists()


def test_a_run_never_overwrites_another(cli, tmp_path, store, quick_run, paper_games):
    for _ in range(2):
        assert cli("train", f"records={store}", *quick_run).code == 0
    first, _ = (tmp_path / "runs").iterdir()
    before = {path: path.read_bytes() for path in first.rglob("*") if path.is_file()}
    assert "already holds a run" in cli("train", *quick_run, f"out={first}").err
    assert "seed cannot change" in cli("train", f"resume={first}", "seed=5").err
    assert "records cannot change" in cli("train", f"resume={first}", f"records={paper_games}").err
    listed = f"records=[{store}]", "records.0=other.txt"
    assert "cannot change" in cli("train", f"resume={first}", *listed).err
    with locked(first):
        assert "another process" in cli("train", f"resume={first}").err
    assert all(path.read_bytes() == content for path, content in before.items())


def test_one_role_is_trained_and_judged_in_its_own_seat(cli, tmp_path, store, caplog, quick_run):
    assert (
        cli("train", f"records={store}", *quick_run, "role=down", "winners_only=true", "out=r").code
        == 0
    )
    accuracy = json.loads((tmp_path / "r" / "report.json").read_text())["accuracy"]
    assert [accuracy[role]["policy"] is None for role in accuracy] == [True, False, True, False]
    result = json.loads((tmp_path / "r" / "match" / "result.json").read_text())
    assert result["agent"] == "rules+r+rules"
    assert "role=" not in caplog.text

    load_agent("r+r+rules")
    assert "r was trained with role=down, but is seated as landlord." in caplog.text
    load_agent("r")
    assert "but is seated as landlord and up." in caplog.text


def test_skipped_records_are_counted_by_cause(cli, printed_games, quick_run):
    outcome = cli("train", f"records={printed_games}", *quick_run)
    assert outcome.code == 0
    assert "Read 18 games. Skipped 4 records (3 unfinished, 1 cards not held)" in outcome.err


def test_training_refuses_if_no_record_is_usable_and_leaves_nothing(cli, tmp_path):
    (tmp_path / "bad.txt").write_text("0,33;1,44")
    outcome = cli("train", "records=bad.txt", "out=run")
    assert (outcome.code, "no usable games" in outcome.err) == (1, True)
    assert not (tmp_path / "run").exists()


def test_a_trial_run_on_outside_games(cli, corpus, tmp_path, write_bot_games, quick_run):
    write_bot_games(tmp_path / "bots.jsonl")
    outcome = cli("train", f"records=[bots.jsonl,{corpus / 'we_ddz' / 'fight2.txt'}]", *quick_run)
    assert (outcome.code, "Read 2,417 games. Skipped 14 records" in outcome.err) == (0, True)


def test_the_papers_model_overfits_a_small_batch(store, settings):
    config = settings("model=paper", "batch_size=6", "kicker_batch_size=6", "mixed_precision=false")
    torch.manual_seed(0)
    method = Supervised(DeepRocket(config.model), map_store(store), config, test_games=1)
    learner, losses = Learner(method.groups, config), []
    batch = next(method.batches(learner))
    assert [layer.out_channels for layer in method.model.policy.convolutions] == [512] * 10
    while len(losses) < 60 and min(losses, default=1) > 0.05:
        metrics = learner.step(lambda: method.loss(learner.evaluator, batch))
        losses.append(float(metrics["loss/policy"] + metrics["loss/kicker"]))
    assert losses[0] > 1
    assert losses[-1] <= 0.05
    assert metrics["accuracy/policy"] == metrics["accuracy/kicker"] == 1


def test_the_root_scripts_are_hydra_apps(tmp_path, root):
    def run(script, *arguments):
        command = [sys.executable, root / script, *arguments]
        return subprocess.run(
            command, cwd=tmp_path, check=True, capture_output=True, text=True
        ).stdout

    assert "width: 512" in run("train.py", "model=paper", "--cfg", "job")
    run("evaluate.py", "--multirun", "agent=choice(random,greedy)", "deals=2", "out=结果 ${agent}")
    assert sorted(path.parent.name for path in tmp_path.glob("*/result.json")) == [
        "结果 greedy",
        "结果 random",
    ]
