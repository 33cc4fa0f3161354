import numpy as np
import pytest

from doudizhu.table.history import Outcome
from doudizhu.table.progress import estimate, progress


def outcome(level="rules", points=1, **details):
    game = Outcome("", "", 0, level, 0, points, rival=None, choices=None, loss=None)
    return game._replace(**details)


def test_an_interval_is_students():
    """For 1 to 5, the standard error is 0.707 and the t table gives 2.776."""
    margin = estimate([1, 2, 3, 4, 5], [1] * 5, swing=0)["margin"]
    assert margin == pytest.approx(2.776 * 0.7071, rel=0.01)
    assert estimate([1, 2, 3, 4], [1] * 4, swing=0)["margin"] is None


@pytest.mark.parametrize("games", [5, 30])
def test_intervals_cover_a_mean_that_rare_blunders_make(games):
    """One game in five has ten choices that each lose 5%, so the true mean is 1%."""
    blunders = np.random.default_rng(0).random((400, games)) < 0.2
    trends = [
        progress([outcome(choices=10, loss=0.5 * bad) for bad in row])["loss"] for row in blunders
    ]
    assert np.mean([abs(trend["mean"] - 0.01) <= trend["margin"] for trend in trends]) >= 0.95


def test_periods_share_no_game_and_follow_the_time():
    games = [outcome(time=str(day), points=day // 10, rival=1) for day in range(30)]
    periods = progress(games)["duplicate"]["periods"]
    assert [(one["from"], one["to"], one["mean"]) for one in periods] == [
        ("0", "9", -1),
        ("10", "19", 0),
        ("20", "29", 1),
    ]


def test_games_with_friends_say_nothing_about_a_level():
    games = [outcome(), outcome(points=-2), outcome(friends=1)]
    (level,) = progress(games)["levels"]
    assert (level["games"], level["mean"]) == (2, 0.5)
