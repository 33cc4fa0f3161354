"""Running sums of each measure by role, category, stage and rating, and intervals over games."""

import itertools
import math
from collections import defaultdict
from collections.abc import Mapping
from decimal import ROUND_FLOOR, Context, Decimal
from typing import NamedTuple, TypeAlias

import numpy as np

from doudizhu.accuracy.comparison import Outcomes
from doudizhu.datasets.samples import Decisions
from doudizhu.game.packed.actions import ACTIONS, Category
from doudizhu.game.seat import Seat
from doudizhu.support.jit import Ints
from doudizhu.support.sampling import Floats, interval_of_share, student_95

ALL, UNRATED = "all", "unrated"
STAGES = {"opening": 13, "middle": 6, "endgame": 1}
"""Each lasts while every player holds at least so many cards."""
GROUPINGS = {
    "role": [seat.role for seat in Seat],
    "category": [category.name.lower() for category in Category],
    "stage": list(STAGES),
}
_GROUPS = [ALL, *(group for groups in GROUPINGS.values() for group in groups)]
_RATING_DIGITS, _MOST_BANDS = 3, 10
_ROUNDED_DOWN = Context(_RATING_DIGITS, ROUND_FLOOR)


class Band(NamedTuple):
    """Ratings from `lowest` to just under `above`."""

    lowest: float
    above: float

    def __str__(self) -> str:
        return f"{self.lowest:.10g} to {self.above:.10g}"


Group: TypeAlias = str | Band
_Key: TypeAlias = str | float
"""A group's name, or a rating cut to its first digits."""


class Accuracy:
    """It takes the same memory for any number of games."""

    def __init__(self) -> None:
        self.games = 0
        self._sums = defaultdict[str, dict[_Key, Floats]](dict)
        """By measure: over the games with a turn that counts, the sums of 1, x, n, xx, xn and nn,
        where x is a game's total and n its number of such turns."""

    def add(self, turns: Decisions, outcomes: Mapping[str, Outcomes]) -> None:
        """All turns of a game must come in one call."""
        present, games = np.unique(turns.games, return_inverse=True)
        ratings, by_rating = np.unique(turns.views.ratings, return_inverse=True)
        places: dict[_Key, int] = {group: place for place, group in enumerate(_GROUPS)}
        rated = [places.setdefault(_first_digits(one), len(places)) for one in ratings.tolist()]
        groups = np.vstack([_groups_of(turns), np.array(rated, np.int64)[by_rating]])
        cells, shape = games * len(places) + groups, (len(present), len(places))
        self.games += len(present)
        for measure, (values, counts) in outcomes.items():
            x, n = np.zeros((2, math.prod(shape)))
            for grouping in cells:
                np.add.at(x, grouping[counts], values[counts].astype(float))
                np.add.at(n, grouping[counts], 1.0)
            terms = np.stack([n > 0, x, n, x * x, x * n, n * n], axis=1).reshape(*shape, 6)
            sums = self._sums[measure]
            for key, added in zip(places, terms.sum(axis=0), strict=True):
                sums[key] = sums.get(key, 0) + added

    def groupings(self) -> dict[str, list[Group]]:
        """Those of GROUPINGS, and up to ten bands of ratings with round ends, if any is known."""
        keys = {key for sums in self._sums.values() for key in sums}
        bands: list[Group] = [*_bands([key for key in keys if isinstance(key, float)])]
        named: dict[str, list[Group]] = {name: [*groups] for name, groups in GROUPINGS.items()}
        return named | {"rating": bands + [UNRATED] * bool(bands and UNRATED in keys)}

    def count(self, measure: str, group: Group = ALL) -> int:
        """The turns to which the measure applies."""
        return int(self._sums_of(measure, group)[2])

    def mean(self, measure: str, group: Group = ALL) -> float | None:
        """None if it applies to no turn."""
        _, x, n, *_ = self._sums_of(measure, group)
        return x / n if n else None

    def interval(self, measure: str, group: Group = ALL) -> tuple[float, float] | None:
        """Of a share, at 95%. The turns of a game are correlated, so it is games that vary.

        This is Wilson's interval, for the number of independent turns that would vary as much.
        """
        games, x, n, xx, xn, nn = self._sums_of(measure, group)
        if games < 2:
            return (0.0, 1.0) if games else None
        share = x / n
        spread = share * (1 - share)
        variance = games / (games - 1) * (xx - 2 * share * xn + share**2 * nn) / n**2
        # With no hits or no misses the correlation is unknown, and each game counts once.
        size = spread / max(variance, spread / n) if spread else games
        return interval_of_share(share * size, size, student_95(games - 1))

    def _sums_of(self, measure: str, group: Group) -> list[float]:
        total = np.zeros(6)
        for key, sums in self._sums[measure].items():
            if isinstance(group, Band) and isinstance(key, float):
                total += sums * (group.lowest <= key < group.above)
            elif key == group:
                total += sums
        return list(map(float, total))


def _groups_of(turns: Decisions) -> Ints:
    """[groupings, turns]: places in _GROUPS, beginning with that of ALL."""
    views = turns.views.rows
    stages = np.digitize(views["cards_left"].min(axis=1), list(STAGES.values()))
    within = views["seat"], ACTIONS.category[turns.actions], stages
    firsts = [_GROUPS.index(groups[0]) for groups in GROUPINGS.values()]
    return np.stack([np.zeros_like(stages), *map(np.add, firsts, within)])


def _first_digits(rating: float) -> _Key:
    """The bands are known only at the end, and ratings may all differ."""
    if math.isnan(rating):
        return UNRATED
    return float(_ROUNDED_DOWN.create_decimal(f"{rating:.7g}"))


def _bands(ratings: list[float]) -> list[Band]:
    """Those that hold a rating. They are 1, 2 or 5 times a power of ten wide."""
    if not ratings:
        return []
    numbers = [Decimal(repr(rating)) for rating in ratings]
    finest = max(map(abs, numbers)).adjusted() + 1 - _RATING_DIGITS
    widths = (Decimal(one).scaleb(power) for power in itertools.count(finest) for one in (1, 2, 5))
    width = next(one for one in widths if max(numbers) - min(numbers) <= one * (_MOST_BANDS - 1))
    held = sorted({math.floor(number / width) for number in numbers})
    return [Band(float(width * place), float(width * (place + 1))) for place in held]
