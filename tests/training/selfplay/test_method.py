import json

import pytest
import safetensors.torch
import torch

from doudizhu import load_agent
from doudizhu.arena.result import Estimate, MatchResult


def test_self_play_learns_from_random_weights(cli, tmp_path, quick_selfplay, curves):
    shape = [
        f"selfplay.shape.{part}width=32" for part in ("", "move_", "critic_", "guesser_", "fast_")
    ]
    sizes = "steps=330 batch_size=256 selfplay.tables=64 selfplay.horizon=8 mixed_precision=false"
    options = f"{sizes} learning_rate=0.005 opponent=greedy final_deals=400 out=r"
    assert cli("train", *quick_selfplay, *shape, *options.split()).code == 0
    assert json.loads((tmp_path / "r" / "match" / "result.json").read_text())["wp"] > 0.7
    assert {"arena/wp", "policy/entropy", "loss/win"} < curves(tmp_path / "r").keys()
    assert curves(tmp_path / "r")["loss/guess"][-1].value < -0.1  # better than a uniform deal


@pytest.mark.parametrize(
    ("init", "learns"),
    [
        ("selfplay", {"policy", "fast", "threats", "critic", "hands"}),
        ("deeprocket", {"policy", "critic"}),
    ],
)
def test_it_carries_on_from_shipped_weights_and_resumes(
    cli, tmp_path, quick_selfplay, init, learns
):
    command = "train", *quick_selfplay, f"init={init}"
    assert cli(*command, "out=r").code == 0
    assert "Resuming at step 4." in cli(*command, "resume=r", "steps=6").err
    assert "selfplay.horizon cannot change" in cli("train", "resume=r", "selfplay.horizon=3").err
    before = load_agent("selfplay").model.state_dict() | load_agent(init).model.state_dict()
    after = safetensors.torch.load_file(tmp_path / "r" / "checkpoint.safetensors")
    changes = {
        name: (after[f"model/{name}"] - weight).abs().max()
        for name, weight in before.items()
        if f"model/{name}" in after
    }
    assert {name.split(".")[0] for name, change in changes.items() if change} == learns
    assert max(changes.values()) < 0.01


def test_fine_tuning_the_cnn_keeps_its_kickers(cli, monkeypatch, quick_selfplay):
    monkeypatch.setattr(MatchResult, "wp", lambda *_: Estimate(0.5, 0, 1))  # a tie keeps the later
    assert cli("train", *quick_selfplay, "init=deeprocket", "learning_rate=0.1", "out=r").code == 0
    before, after = (load_agent(name).model.state_dict() for name in ("deeprocket", "r"))
    changed = {name.split(".")[0] for name in before if not torch.equal(before[name], after[name])}
    assert changed == {"policy"}


def test_trained_weights_get_gentler_defaults_unless_others_are_given(settings):
    fresh, trained = settings("method=selfplay"), settings("method=selfplay", "init=selfplay")
    assert trained.learning_rate < fresh.learning_rate / 10
    assert (
        trained.selfplay.first_entropy == fresh.selfplay.last_entropy < fresh.selfplay.first_entropy
    )
    assert settings("method=selfplay", "init=selfplay", "learning_rate=0.5").learning_rate == 0.5


def test_a_run_that_only_gets_worse_keeps_its_starting_weights(cli, quick_selfplay):
    options = "init=selfplay", "learning_rate=3", "check_deals=50", "out=r"
    assert "No check beat the starting weights" in cli("train", *quick_selfplay, *options).err
    before, after = (load_agent(name).model.state_dict() for name in ("selfplay", "r"))
    assert all(torch.equal(before[name], after[name]) for name in before)


def test_settings_that_would_have_no_effect_are_named(cli, quick_selfplay):
    run = cli("train", *quick_selfplay, "model=paper", "games=5", "out=r")
    assert "has no use for games, model." in run.err
