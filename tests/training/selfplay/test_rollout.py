import itertools
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from torch.utils._pytree import tree_leaves

from doudizhu import Seat, load_agent
from doudizhu.models import ragged
from doudizhu.models.evaluator import Evaluator
from doudizhu.support import parallel
from doudizhu.training.selfplay import environments, rollout
from doudizhu.training.selfplay.decisions import Sample
from doudizhu.training.selfplay.method import SelfPlay

TURNS, TABLES = 40, 21


@pytest.fixture
def play(monkeypatch, settings):
    monkeypatch.setattr(environments, "_LEAST_GROUP", 7)
    monkeypatch.setattr(parallel, "_LEAST_PART", 2)

    def collect(model, threads=1):
        sizes = f"selfplay.tables={TABLES}", f"selfplay.horizon={TURNS}", f"workers={threads}"
        config = settings("method=selfplay", "selfplay.score_weight=0", *sizes)
        evaluator = Evaluator(model.device)
        return rollout.RolloutCollector(model, model.critic, evaluator, config, 0).collect()

    return collect


def test_a_rollout_is_the_same_on_any_number_of_threads(play, untrained_selfplay):
    alone, together = play(untrained_selfplay()), play(untrained_selfplay(), threads=3)
    assert np.array_equal(alone.games.states, together.games.states)
    assert all(map(np.array_equal, alone[1:], together[1:]))
    assert len(np.unique(alone.games.states["hands"][:TABLES], axis=0)) == TABLES


def test_each_decision_is_stored_beside_the_state_that_it_was_made_in(play):
    model = load_agent("selfplay").model
    games, decisions, _ = play(model)
    states = games.states
    options, after = model.options(games.views()), games.take()
    each, best = np.arange(len(states)), decisions["logits"].argmax(axis=1)
    chosen = ragged.starts(options.owners) + decisions["places"][each, best]
    scores = after.step_to_choice(options.moves(chosen))

    made_best = (decisions["made"] == decisions["value"]).all(axis=1)
    goes_on = (decisions["goes_on"] & made_best)[:-TABLES]
    assert 0.5 < goes_on.mean() < decisions["goes_on"].mean() < 0.97
    assert (after.states["hands"][:-TABLES] == states["hands"][TABLES:])[goes_on].all()
    assert (scores != 0).sum() > 10
    assert (decisions["value"][:, 1] == scores)[scores != 0].all()
    sides = np.where(states["visible"]["seat"] == Seat.LANDLORD, 2, -2)
    assert decisions["gains"][each, best] == pytest.approx(sides * decisions["value"][:, 0])


def test_batches_built_beside_the_next_rollout_are_those_of_the_last(settings, monkeypatch):
    """The weights never change here, so being a round late must make no difference."""
    monkeypatch.setattr(environments, "_LEAST_GROUP", 7)
    model = load_agent("selfplay").model

    def batches(is_gpu, workers):
        sizes = f"selfplay.tables={TABLES}", "selfplay.horizon=4", "batch_size=32"
        config = settings("method=selfplay", *sizes, f"workers={workers}")
        evaluator = Evaluator(model.device)
        evaluator.is_gpu, evaluator.infer = is_gpu, Evaluator(model.device).infer
        learner = SimpleNamespace(evaluator=evaluator, steps=0, share_done=0.0)
        made = SelfPlay(model, model.critic, config).batches(learner)
        return list(map(torch.as_tensor, tree_leaves(list(itertools.islice(made, 9)))))

    in_turn = batches(is_gpu=False, workers=1)
    for workers in (1, 5):
        assert all(map(torch.equal, in_turn, batches(is_gpu=True, workers=workers)))


def test_a_decision_drawn_twice_teaches_as_two_copies_of_it_would(play, settings):
    model, evaluator = load_agent("selfplay").model, Evaluator(torch.device("cpu"))
    method, played = SelfPlay(model, model.critic, settings("method=selfplay")), play(model)
    places = np.flatnonzero(played.decisions["count"] > 1)[:2]

    def terms(indices, shares):
        shares = np.array(shares, np.float32)
        batch = method._policy_batch(evaluator, played, Sample(indices, shares, shares), 0.1)
        return [term.item() for term in method._policy_terms(evaluator, batch).values()]

    assert terms(places, [4 / 3, 2 / 3]) == pytest.approx(
        terms(places[[0, 0, 1]], [1, 1, 1]), rel=1e-3
    )
