"""A run keeps the weights that did best in its checks."""

import json
import shutil

from doudizhu import load_agent
from doudizhu.models.families.deeprocket import DeepRocket
from doudizhu.models.weights import load_weights, read_notes, save_weights
from doudizhu.training.learner import Learner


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


def test_later_weights_that_play_worse_are_not_kept(cli, tmp_path, store, monkeypatch):
    def forget_after_first_check(learner, loss):
        metrics = step(learner, loss)
        if learner.steps == 7:
            learner.networks.load_state_dict(untrained.state_dict())
        return metrics

    step, untrained = Learner.step, DeepRocket(load_agent("deeprocket").model.config)
    monkeypatch.setattr(Learner, "step", forget_after_first_check)
    options = "init=deeprocket steps=12 checks=2 check_deals=50 final_deals=2 test_games=5 out=run"
    assert (
        cli("train", f"records={store}", "batch_size=16", "select_by=wp", *options.split()).code
        == 0
    )
    _, notes = load_weights(tmp_path / "run" / "weights.safetensors")
    assert (notes["step"] < 12, notes["selection_wp"] > 0.3) == (True, True)


def test_the_kept_weights_are_judged_again_once_the_opponent_has_changed(
    cli, tmp_path, store, settings
):
    rival, kept = tmp_path / "rival.safetensors", tmp_path / "run" / "weights.safetensors"
    save_weights(rival, DeepRocket(settings().model), {})
    options = "init=deeprocket steps=2 checks=1 check_deals=40 final_deals=2 test_games=5 out=run"
    unchanging = f"records={store}", f"opponent={rival}", "batch_size=16", "learning_rate=1e-9"
    assert cli("train", *unchanging, "select_by=wp", *options.split()).code == 0
    assert read_notes(kept)["selection_wp"] > 0.8

    shutil.copy(kept, rival)
    assert cli("train", "resume=run", "steps=4").code == 0
    assert (read_notes(kept)["step"], read_notes(kept)["selection_wp"]) == (4, 0.5)


def test_matches_that_were_cut_to_two_deals_choose_nothing(
    cli, tmp_path, store, quick_run, monkeypatch, curves
):
    monkeypatch.setattr("doudizhu.training.train._LARGE_MODEL", 0)
    options = [one for one in quick_run if not one.startswith(("check_deals", "test_games"))]
    assert cli("train", f"records={store}", *options, "out=a").code == 0
    losses = {event.step: event.value for event in curves(tmp_path / "a")["held_out_loss"]}
    notes = read_notes(tmp_path / "a" / "weights.safetensors")
    assert (notes["step"], "selection_wp" in notes) == (min(losses, key=losses.get), False)

    unlearning = "method=distill", "init=deeprocket", "learning_rate=0.5", "batch_size=8"
    assert cli("train", *unlearning, "steps=2", "checks=1", "out=b").code == 0
    assert read_notes(tmp_path / "b" / "weights.safetensors")["step"] == 2
