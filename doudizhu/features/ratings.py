"""A player's rating as a network's input.

A network learns a style at each of a few ratings, its *knots*, and blends the two nearest for any
rating between them. An unknown rating sets no cell.
"""

from collections.abc import Sequence

import numpy as np

from doudizhu.errors import DoudizhuError, Message
from doudizhu.support.sampling import Floats

MAX_KNOTS = 7


def knots_of(ratings: Floats) -> tuple[float, ...]:
    """At equal shares of the players, so that a few extreme ratings cannot crowd the rest together.

    There are none unless the ratings differ.
    """
    known = ratings[~np.isnan(ratings)]
    if not len(known):
        return ()
    quantiles = np.quantile(known, np.linspace(0, 1, MAX_KNOTS), method="nearest")
    knots = tuple(float(str(knot)) for knot in np.unique(quantiles))  # as the records spelled it
    return knots if len(knots) > 1 else ()


def check_rating(rating: float, knots: Sequence[float]) -> None:
    """In float32, as training read the records: their own highest rating must pass."""
    if not knots:
        raise DoudizhuError(Message("no_ratings_learned"))
    with np.errstate(over="ignore"):
        lowest, given, highest = np.array([knots[0], rating, knots[-1]], np.float32)
    if not lowest <= given <= highest:
        raise DoudizhuError(
            Message("rating_not_learned", rating=rating, lowest=knots[0], highest=knots[-1])
        )


def rating_cells(ratings: Floats, knots: Sequence[float]) -> Floats:
    """[N, knots], float32. A rating beyond the knots counts as the nearest, and NaN as unknown."""
    cells = [np.interp(ratings, knots, peak) for peak in np.eye(len(knots))]
    return np.nan_to_num(np.stack(cells, axis=1, dtype=np.float32))


def rating_input(ratings: Floats, knots: Sequence[float]) -> list[Floats]:
    """The further input of a network with these knots: none if it has none."""
    return [rating_cells(ratings, knots)] if knots else []
