import numpy as np
import pytest

from doudizhu import Seat, load_agent
from doudizhu.models import ragged
from doudizhu.models.evaluator import Evaluator
from doudizhu.training.selfplay import rollout

TURNS, TABLES = 40, 21


@pytest.fixture
def play(monkeypatch, settings):
    monkeypatch.setattr(rollout, "_LEAST_GROUP", 7)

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
