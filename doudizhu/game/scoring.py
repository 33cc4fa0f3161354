"""From the landlord's score, which `engine.landlord_score` gives, to what each seat wins."""

from collections.abc import Sequence
from typing import Any, TypeVar

from doudizhu.game.packed.engine import BASE_POINTS, LANDLORD, NUM_SEATS
from doudizhu.support.jit import Ints

Points = TypeVar("Points", int, Ints)
Score = TypeVar("Score", bound=Any)


def seat_scores(landlord_score: Points) -> tuple[Points, Points, Points]:
    """Each peasant settles half of it."""
    return landlord_score, -landlord_score // 2, -landlord_score // 2


def with_doubles(scores: Sequence[Score], doubles: Sequence[Any]) -> tuple[Score, Score, Score]:
    """Both by seat. Each peasant settles with the landlord, and either of the two may double that.

    With the chances of doubling, it gives the expected scores.

    >>> with_doubles((8, -4, -4), (True, True, False))
    (24, -16, -8)
    """
    down, up = (scores[seat] * (1 + doubles[LANDLORD]) * (1 + doubles[seat]) for seat in (1, 2))
    return -down - up, down, up


def pack_doubles(doubles: Sequence[bool]) -> int:
    """A bit for each seat that doubled, under one that is always set. 0 without doubling."""
    bits = sum(bool(doubled) << seat for seat, doubled in enumerate(doubles))
    return 1 << NUM_SEATS | bits if doubles else 0


def unpack_doubles(bits: int) -> tuple[bool, ...]:
    return tuple(bool(bits >> seat & 1) for seat in range(NUM_SEATS)) if bits else ()


SEAT_SHARES = tuple(score / BASE_POINTS for score in seat_scores(BASE_POINTS))
"""By seat, for expected scores: the factor from the landlord's to that seat's."""


def points_at_stake(bombs: Ints) -> Ints:
    """What the landlord stands to win or lose at stake 1, if no more bombs fall."""
    return BASE_POINTS << bombs
