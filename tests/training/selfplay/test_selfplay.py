import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import safetensors.torch
import torch

from doudizhu import load_agent
from doudizhu.agents.bots.logic_bidder import hand_strengths
from doudizhu.arena.result import Estimate, MatchResult
from doudizhu.game.packed.batch import play_to_next_choice, views_of
from doudizhu.models import ragged
from doudizhu.training.learner import Learner
from doudizhu.training.selfplay import rollout
from doudizhu.training.selfplay.decisions import DECISION, importance_samples, lambda_returns
from doudizhu.training.selfplay.environments import Environments


def test_ragged_softmax_and_argmax_match_each_list_alone():
    lists = [torch.tensor([1.0, 300.0, 300.0]), torch.tensor([-500.0]), torch.tensor([2.0, 1.0])]
    logits, owners = torch.cat(lists), torch.tensor([0, 0, 0, 1, 2, 2])
    expected = torch.cat([part.log_softmax(0) for part in lists])
    assert torch.allclose(ragged.log_softmax(logits, owners, 3), expected)
    assert ragged.argmax(logits.numpy(), owners.numpy()).tolist() == [1, 3, 4]


def test_returns_stop_at_the_end_of_a_game():
    decisions = np.zeros((3, 1), DECISION)
    decisions["value"][:, 0] = [0.5, 0.0], [0.2, -2.0], [0.6, 1.0]
    decisions["final_score"][1] = -4
    returns = lambda_returns(decisions, np.array([[0.9, 3.0]]), gae_lambda=0.75)
    assert returns.ravel().tolist() == pytest.approx([0.05, -3.5, 0, -4, 0.9, 3])


def test_a_draw_by_importance_still_estimates_the_plain_mean():
    rng = np.random.default_rng(0)
    values = rng.normal(1, 1, 4000)
    importance = np.where(values > 1.5, 10.0, 0.1)
    ((indices, weights),) = importance_samples(importance, 1, 20_000, rng)
    assert values[indices].mean() > 1.9
    assert (values[indices] * weights).mean() == pytest.approx(values.mean(), abs=0.03)


def test_environments_always_wait_at_a_choice_and_deal_again():
    environments, finished = Environments(20, seed=0, first_deal=0, auction_share=0.5), []
    for _ in range(80):
        legal = [view.legal_moves() for view in views_of(environments.states)]
        assert min(map(len, legal)) > 1
        scores = environments.step(np.array([moves[0].cards.packed for moves in legal]))
        assert ((environments.states["visible"]["turn"] == 0) == (scores != 0)).all()
        finished += scores[scores != 0].tolist()
    assert len(finished) >= 20
    assert {-2, 2} <= set(finished)


def test_auctions_give_the_landlord_better_cards():
    def strength(share):
        hands = Environments(300, seed=0, first_deal=0, auction_share=share).states["hands"][:, 0]
        return hand_strengths(hands).mean()

    assert strength(1.0) > strength(0.0) + 2


def test_a_rollout_is_the_same_on_any_number_of_threads(monkeypatch, settings):
    monkeypatch.setattr(rollout, "_GROUP_SIZE", 7)
    config = settings("method=selfplay", "selfplay.tables=30", "selfplay.horizon=40")
    model = load_agent("selfplay").model
    learner = Learner(model.parameter_groups(), config)

    def play(threads):
        with ThreadPoolExecutor(threads) as pool:
            return rollout.RolloutCollector(model, model.critic, learner, config, pool).collect()

    alone, together = play(1), play(4)
    assert all(map(np.array_equal, alone, together))
    states, decisions = alone.states.reshape(40, 30), alone.decisions.reshape(40, 30)
    assert len(np.unique(states["hands"][0], axis=0)) == 30
    for turn in range(39):  # each decision is stored beside the state that it was made in
        options, replayed = model.options(views_of(states[turn])), states[turn].copy()
        chosen = ragged.starts(options.owners) + decisions["choice"][turn]
        scores = play_to_next_choice(replayed, options.moves(chosen))
        assert (scores == decisions["final_score"][turn]).all()
        assert (replayed["hands"] == states["hands"][turn + 1])[scores == 0].all()


def test_self_play_learns_from_random_weights(cli, tmp_path, quick_selfplay, curves):
    shape = [f"selfplay.shape.{part}width=32" for part in ("", "move_", "critic_", "guesser_")]
    options = "steps=480 batch_size=256 learning_rate=0.005 opponent=greedy final_deals=200 out=r"
    assert cli("train", *quick_selfplay, *shape, *options.split()).code == 0
    assert json.loads((tmp_path / "r" / "match" / "result.json").read_text())["wp"] > 0.7
    assert {"arena/wp", "policy/entropy", "loss/win"} < curves(tmp_path / "r").keys()
    assert curves(tmp_path / "r")["loss/guess"][-1].value < np.log(16) - 0.3  # better than chance


@pytest.mark.parametrize(
    ("init", "learns"),
    [("selfplay", {"policy", "critic", "guesser"}), ("deeprocket", {"policy", "critic"})],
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
    assert trained.selfplay.first_entropy < fresh.selfplay.last_entropy
    assert settings("method=selfplay", "init=selfplay", "learning_rate=0.5").learning_rate == 0.5


@pytest.mark.parametrize("name", ["gae_lambda", "trace"])
def test_gae_lambda_has_its_released_name_as_an_alias(
    cli, tmp_path, settings, quick_selfplay, name
):
    assert settings(f"selfplay.{name}=0.25").selfplay.gae_lambda == 0.25
    assert cli("train", *quick_selfplay, f"selfplay.{name}=0.25", "out=r").code == 0
    saved = json.loads((tmp_path / "r" / "run.json").read_text())["config"]["selfplay"]
    assert (saved["gae_lambda"], saved["trace"]) == (0.25, 0.25)
    assert "give only one" in cli("train", "selfplay.trace=0.1", "selfplay.gae_lambda=0.2").err


def test_a_run_that_only_gets_worse_keeps_its_starting_weights(cli, quick_selfplay):
    options = "init=selfplay", "learning_rate=3", "check_deals=50", "out=r"
    assert "No check beat the starting weights" in cli("train", *quick_selfplay, *options).err
    before, after = (load_agent(name).model.state_dict() for name in ("selfplay", "r"))
    assert all(torch.equal(before[name], after[name]) for name in before)


def test_settings_that_would_have_no_effect_are_named(cli, quick_selfplay):
    run = cli("train", *quick_selfplay, "model=paper", "games=5", "out=r")
    assert "has no use for games, model." in run.err
