"""From the landlord's score, which `engine.landlord_score` gives, to what each seat wins."""

from typing import TypeVar

from doudizhu.game.packed.engine import BASE_POINTS
from doudizhu.support.jit import Ints

Points = TypeVar("Points", int, Ints)


def seat_scores(landlord_score: Points) -> tuple[Points, Points, Points]:
    """Each peasant settles half of it."""
    return landlord_score, -landlord_score // 2, -landlord_score // 2


SEAT_SHARES = tuple(score / BASE_POINTS for score in seat_scores(BASE_POINTS))
"""By seat, for expected scores: the factor from the landlord's to that seat's."""


def points_at_stake(bombs: Ints) -> Ints:
    """What the landlord stands to win or lose at stake 1, if no more bombs fall."""
    return BASE_POINTS << bombs
