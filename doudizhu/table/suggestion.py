"""The level that suits a person: the one nearest to the rating that their latest games show."""

from collections.abc import Mapping, Sequence

import numpy as np

from doudizhu.game.seat import Seat
from doudizhu.support.sampling import Floats
from doudizhu.table.history import Outcome

LEAST_GAMES, LATEST_GAMES = 5, 40
_BEYOND_LEVELS = 100  # Elo points that a person may lie below the first level or above the last


def suggested_level(
    games: Sequence[Outcome], ratings: Mapping[str, float], levels: Sequence[str]
) -> str | None:
    """`games` are the oldest first. One counts if it was played alone against a rated agent."""
    rated = [game for game in games if not game.friends and game.level in ratings][-LATEST_GAMES:]
    if len(rated) < LEAST_GAMES:
        return None
    offered = np.array([ratings[level] for level in levels])
    candidates = np.linspace(offered.min() - _BEYOND_LEVELS, offered.max() + _BEYOND_LEVELS)
    likelihood = np.prod([_chance_of(game, candidates - ratings[game.level]) for game in rated], 0)
    return levels[int(abs(offered - np.average(candidates, weights=likelihood)).argmin())]


def _chance_of(game: Outcome, leads: Floats) -> Floats:
    """By Elo's formula. A peasant is half of a side, whose other half is the agent itself."""
    share = 1 if game.seat == Seat.LANDLORD else 0.5
    win = 1 / (1 + 10 ** (-share * leads / 400))
    return win if game.points > 0 else 1 - win
