import json
import signal

from doudizhu import load_agent
from doudizhu.models.weights import load_weights
from doudizhu.training.learner import Learner

ROLES = ("landlord", "down", "up")


def test_the_recipe_sets_what_the_paper_states_on_any_device(settings):
    for device in ("cpu", "cuda"):
        config = settings("recipe=paper", f"device={device}")
        model = config.model
        assert (model.architecture, model.depth, model.width, model.kicker_depth) == (
            "paper",
            10,
            512,
            5,
        )
        assert (model.context, config.optimizer, config.batch_size) == (False, "sgd", 256)
        assert (config.role, config.select_by) == ("each", "adp")
    assert settings("recipe=paper", "batch_size=8", "role=up").batch_size == 8


def test_it_trains_a_model_for_each_role_and_resumes_in_the_middle(
    cli, tmp_path, store, quick_run, monkeypatch, caplog
):
    steps, step = [], Learner.step

    def interrupt_the_second_model(learner, compute_loss):
        steps.append(learner.steps)
        if len(steps) == 15:
            signal.raise_signal(signal.SIGINT)
        return step(learner, compute_loss)

    monkeypatch.setattr(Learner, "step", interrupt_the_second_model)
    command = "train", "recipe=paper", f"records={store}", *quick_run
    assert cli(*command, "out=r").code == 130
    outcome = cli("train", "recipe=paper", "resume=r")
    assert (outcome.code, "play --agent r\n" in outcome.out) == (0, True)
    assert steps == [*range(12)] * 3

    for role in ROLES:
        assert load_weights(tmp_path / "r" / role / "weights.safetensors")[1]["role"] == role
        accuracy = json.loads((tmp_path / "r" / role / "report.json").read_text())["accuracy"]
        assert [name for name in ROLES if accuracy[name]["policy"] is not None] == [role]
    first_game = json.loads((tmp_path / "r" / "match" / "games.jsonl").read_text().splitlines()[0])
    assert first_game["agents"] == ["r/landlord", "rules", "rules"]
    assert len({id(agent) for agent in load_agent("r").agents}) == 3
    assert "role=" not in caplog.text
