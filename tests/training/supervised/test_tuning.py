"""Starting from trained weights, and learning from some players alone."""

import json
from dataclasses import replace

import pytest
import torch

from doudizhu import load_agent, write_records
from doudizhu.accuracy.measure import accuracy_on_records
from doudizhu.arena.generate import generate_games
from doudizhu.models.families.deeprocket import DeepRocket
from doudizhu.models.weights import save_weights

FEW_TESTS = "checks=2", "check_deals=2", "final_deals=2", "test_games=200", "device=cpu"


@pytest.fixture(scope="module")
def two_styles(generated, tmp_path_factory):
    """Games of `rules`, and as many of `greedy`, who is rated lower."""
    path, greedy = (
        tmp_path_factory.mktemp("styles") / "a.ddz",
        list(generate_games("greedy", 150, 2)),
    )
    rated = [replace(game, ratings=(2000.0,) * 3) for game in generated[:150]]
    write_records([*rated, *(replace(game, ratings=(900.0,) * 3) for game in greedy)], path)
    return path


def report(folder):
    return json.loads((folder / "report.json").read_text())


def test_any_family_imitates_a_player_and_is_kept_by_held_out_loss(
    cli, tmp_path, two_styles, generated, curves
):
    options = "init=selfplay", "player=greedy", "steps=40", "batch_size=64"
    gains = "optimizer=adamw", "learning_rate=0.003"
    outcome = cli("train", f"records={two_styles}", *options, *gains, *FEW_TESTS, "out=r")
    assert "the chosen turns of 150 games" in outcome.err

    losses = {event.step: event.value for event in curves(tmp_path / "r")["held_out_loss"]}
    kept = report(tmp_path / "r")
    assert (list(losses), kept["step"]) == ([0, 20, 40], min(losses, key=losses.get))
    assert kept["selection_loss"] == pytest.approx(losses[kept["step"]])

    before, after = load_agent("selfplay"), load_agent("r")
    greedy = list(generate_games("greedy", 20, seed=3))
    old, new = (accuracy_on_records(agent, greedy).mean("top1") for agent in (before, after))
    assert new > max(old + 0.1, accuracy_on_records(after, generated[-20:]).mean("top1"))
    old, new = before.model.state_dict(), after.model.state_dict()
    changed = {name.split(".")[0] for name in old if not torch.equal(old[name], new[name])}
    assert changed == {"policy", "fast"}
    assert "Resuming at step 40." in cli("train", "resume=r", "steps=41", "player=greedy").err
    assert "test_games cannot change" in cli("train", "resume=r", "test_games=9").err


def test_the_given_weights_are_kept_unless_a_check_beats_them(cli, tmp_path, two_styles):
    options = "init=deeprocket", "learning_rate=1", "steps=6", "batch_size=8", "min_rating=1000"
    checks = "select_by=wp", "check_deals=20"
    outcome = cli("train", f"records={two_styles}", *options, *FEW_TESTS, *checks, "out=r")
    assert ("(the start, to beat)" in outcome.err, "best yet" in outcome.err) == (True, False)
    assert ("select_by=loss" in outcome.err, report(tmp_path / "r")["games"]) == (True, 150)
    before, after = (load_agent(name).model.state_dict() for name in ("deeprocket", "r"))
    assert all(torch.equal(before[name], after[name]) for name in before)


@pytest.mark.parametrize("choice", ["model=compact", "model=paper", "recipe=paper"])
@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_trained_weights_get_a_tenth_of_the_rate_or_less_in_a_short_run(settings, choice, device):
    fresh, tuned = (settings(choice, f"device={device}", *init) for init in ([], ["init=x"]))
    assert tuned.learning_rate * 100 / tuned.warm_up_steps <= fresh.learning_rate / 10 + 1e-12
    assert (fresh.epochs, tuned.epochs > 0) == (None, True)


def test_epochs_end_a_run_unless_a_length_is_asked_for(
    cli, tmp_path, generated, turns_of, fixture_dir
):
    write_records(generated[1:2], tmp_path / "one.txt")
    choices = sum(len(view.legal_moves()) > 1 for _, view, _ in turns_of(generated[1:2]))
    command = "train", "records=one.txt", f"init={fixture_dir / 'v1.safetensors'}", *FEW_TESTS
    outcome = cli(*command, f"batch_size={choices}", "epochs=104", "select_by=loss", "out=r")
    assert ("stops by step 104" in outcome.err, report(tmp_path / "r")["step"]) == (True, 104)
    assert "(kept, as no game is held out)" in outcome.err
    assert "Step 106:" in cli("train", "resume=r", "steps=106").err
    assert "stops by step" not in cli(*command, "steps=1", "batch_size=1", "out=s").err


def test_an_unknown_player_is_refused_and_leaves_no_run(cli, tmp_path, two_styles):
    outcome = cli("train", f"records={two_styles}", "player=nobody", *FEW_TESTS, "out=r")
    assert (outcome.code, "'nobody'" in outcome.err, "greedy" in outcome.err) == (1, True, True)
    assert not (tmp_path / "r").exists()


def test_accuracy_leaves_out_the_deals_that_a_run_and_its_start_learned(
    cli, tmp_path, generated, fixture_dir
):
    def measure(*options, games="all.ddz"):
        found = json.loads(cli("accuracy", games, "--json", *options).out)
        return found["games"], found["learned_games"]

    parts = {"a": generated[:40], "b": generated[40:80], "all": generated[:100]}
    for name, games in parts.items():
        write_records(games, tmp_path / f"{name}.ddz")
    for name, start in (("a", fixture_dir / "v1.safetensors"), ("b", "a")):
        options = f"init={start}", f"records={name}.ddz", "steps=1", "batch_size=4", f"out={name}"
        assert cli("train", *options, *FEW_TESTS).code == 0
    a, b = (40 - report(tmp_path / name)["held_out_games_tested"] for name in "ab")
    assert measure("--agent", "a") == measure("--agent", "a/weights.safetensors") == (100 - a, a)
    assert measure("--agent", "b") == (100 - a - b, a + b)
    assert measure("--agent", "rules") == (100, 0)
    assert measure("--agent", "rules", "--unseen-by", "a") == (100 - a, a)
    assert f"Left out {a} game(s)" in cli("accuracy", "a.ddz", "--agent", "a").err
    (tmp_path / "a" / "games.ddz").unlink()
    assert measure("--agent", "a", games="a.ddz") == (40 - a, a)


@pytest.mark.parametrize("device", ["cpu", "cuda"])
@pytest.mark.parametrize("method", ["supervised", "selfplay", "distill"])
def test_defaults_follow_the_weights_of_init(settings, tmp_path, tiny_config, method, device):
    def defaults(*overrides):
        config = settings(f"device={device}", *overrides)
        early_rate = config.learning_rate / config.warm_up_steps
        return config.optimizer, config.batch_size, config.checkpoint_seconds, early_rate

    save_weights(tmp_path / "w", DeepRocket(replace(tiny_config, architecture="paper")), {})
    *followed, rate = defaults(f"method={method}", f"init={tmp_path / 'w'}")
    *papers, fresh_rate = defaults("model=paper")
    *compacts, compact_rate = defaults(f"method={method}", "init=deeprocket")
    assert followed == papers != compacts
    assert rate < min(fresh_rate, compact_rate) / 3
