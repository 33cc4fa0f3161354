"""What a person's games without aids tell, as means with 95% intervals."""

from collections.abc import Callable, Sequence
from math import inf
from typing import Any

import numpy as np

from doudizhu.roster.levels import RATINGS
from doudizhu.support.sampling import student_95
from doudizhu.table.history import Outcome

LEAST_GAMES = 5
"""For an interval."""
_LEAST_PERIOD, _MOST_PERIODS = 10, 12
_REVIEWS_OFFERED = 10

# How far one unusual game lies from the mean: by a blunder or two, a landlord's win lost, or a win.
_LOSS_SWING, _DUPLICATE_SWING, _WIN_SWING = 0.5, 4.0, 0.5

MeanWithMargin = dict[str, float | None]


def progress(games: Sequence[Outcome]) -> dict[str, Any]:
    """`games` are the oldest first."""
    alone = [game for game in games if not game.friends]
    levels = sorted({game.level for game in alone}, key=lambda name: (RATINGS.get(name, inf), name))
    unreviewed = [game.id for game in games if game.choices is None]
    return {
        "games": len(games),
        "unreviewed": unreviewed[::-1][:_REVIEWS_OFFERED],
        "loss": over_time([game for game in games if game.choices], _loss),
        "duplicate": over_time([game for game in games if game.rival is not None], _duplicate),
        "levels": [
            {"level": level, **_win_rate([game for game in alone if game.level == level])}
            for level in levels
        ],
    }


def estimate(totals: Sequence[float], counts: Sequence[int], swing: float) -> MeanWithMargin:
    """The mean a count, from each game's total and count.

    Choices in one game are not independent, so the spread is taken between games. A few games may
    all be ordinary ones, so it includes two imagined games that lie `swing` from the mean.
    """
    games, mean, margin = len(totals), sum(totals) / sum(counts), None
    if games >= LEAST_GAMES:
        squares = float(((np.array(totals) - mean * np.array(counts)) ** 2).sum()) + 2 * swing**2
        margin = student_95(games - 1) * (squares * games / (games - 1)) ** 0.5 / sum(counts)
    return {"games": games, "mean": mean, "margin": margin}


def _loss(games: Sequence[Outcome]) -> MeanWithMargin:
    losses, choices = [game.loss or 0 for game in games], [game.choices or 0 for game in games]
    return estimate(losses, choices, _LOSS_SWING)


def _duplicate(games: Sequence[Outcome]) -> MeanWithMargin:
    leads = [game.points - (game.rival or 0) for game in games]
    return estimate(leads, [1] * len(games), _DUPLICATE_SWING)


def _win_rate(games: Sequence[Outcome]) -> MeanWithMargin:
    return estimate([game.points > 0 for game in games], [1] * len(games), _WIN_SWING)


def over_time(
    games: Sequence[Outcome], measure: Callable[[Sequence[Outcome]], MeanWithMargin]
) -> dict[str, Any] | None:
    """All games, and periods of equally many that share none."""
    if not games:
        return None
    count = min(len(games) // _LEAST_PERIOD, _MOST_PERIODS)
    periods = (games[len(games) * n // count : len(games) * (n + 1) // count] for n in range(count))
    return {
        **measure(games),
        "periods": [{"from": one[0].time, "to": one[-1].time, **measure(one)} for one in periods],
    }
