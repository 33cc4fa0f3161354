"""Orders, close calls and grades, from values that the tests make up."""

import numpy as np
import pytest

from doudizhu import Move, View
from doudizhu.agents.search.agent import MoveValues
from doudizhu.agents.search.beliefs import SampledDeals
from doudizhu.analysis.evaluation import MoveEvaluation
from doudizhu.analysis.review import grade_move

DEALS = 100
NOISE = np.resize([-1.0, 1.0], DEALS)  # scaled by x, it has a margin of 0.196 x


def evaluation_of(wins, scores=None, objective="win"):
    """Values by move, and by deal if they differ. The search itself prefers the first move."""
    values = np.zeros((len(wins), DEALS, 2))
    for place, move in enumerate(wins):
        values[place, :, 0], values[place, :, 1] = wins[move], scores[move] if scores else 0
    cards = np.array([Move.parse(move).cards.packed for move in wins])
    deals = SampledDeals(None, np.full(DEALS, 1 / DEALS), None, DEALS)
    view = View.of("landlord", "33445677789JQKKAA28B")
    result = MoveValues(cards, deals, values, -np.arange(len(wins)))
    return MoveEvaluation(view, result, objective)


def column(evaluation, key):
    return [evaluation.estimates(move)[key] for move in evaluation.moves]


def test_moves_are_in_the_order_of_their_win_chances_whatever_the_search_prefers():
    evaluation = evaluation_of({"3": 0.51, "4": 0.67, "5": 0.2, "6": 0.51})
    assert column(evaluation, "move") == ["4", "3", "6", "5"]
    assert column(evaluation, "win") == [0.67, 0.51, 0.51, 0.2]
    assert column(evaluation, "agent_choice") == [False, True, False, False]


def test_a_search_for_score_orders_by_score():
    wins, scores = {"3": 0.9, "4": 0.6, "5": 0.7}, {"3": 1.0, "4": 1.5, "5": 1.48}
    evaluation = evaluation_of(wins, scores, "score")
    assert column(evaluation, "move") == ["4", "5", "3"]
    assert column(evaluation, "too_close") == [False, True, False]


@pytest.mark.parametrize(
    ("loss", "noise", "grade", "is_close"),
    [
        (0.01, 0, "good", True),
        (0.04, 0, "good", False),
        (0.05, 0, "mistake", False),
        (0.05, 0.25, "mistake", False),
        (0.05, 0.26, "good", True),
        (0.19, 0, "mistake", False),
        (0.2, 0, "blunder", False),
        (0.3, 1.6, "good", True),
    ],
)
def test_a_loss_is_flagged_only_if_it_is_large_and_clear_of_the_noise(loss, noise, grade, is_close):
    evaluation = evaluation_of({"3": 0.7, "4": 0.7 - loss + noise * NOISE})
    best, other = Move.parse("3"), Move.parse("4")
    assert evaluation.loss(other) == pytest.approx((loss, 0.196 * noise), abs=1e-4)
    assert (grade_move(best, evaluation), grade_move(other, evaluation)) == ("best", grade)
    assert column(evaluation, "too_close") == [False, is_close]


def test_luck_that_both_moves_share_does_not_hide_a_gap():
    evaluation = evaluation_of({"3": 0.55 + 0.4 * NOISE, "4": 0.49 + 0.4 * NOISE})
    assert min(column(evaluation, "win_margin")) > 0.06
    assert grade_move(Move.parse("4"), evaluation) == "mistake"
