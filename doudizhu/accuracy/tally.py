"""Running sums of each measure by role, category and stage, and intervals over games."""

import math
from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from doudizhu.accuracy.comparison import Outcomes
from doudizhu.datasets.samples import Decisions
from doudizhu.game.packed.actions import ACTIONS, Category
from doudizhu.game.seat import Seat
from doudizhu.support.jit import Ints, Rows
from doudizhu.support.sampling import interval_of_share, student_95

ALL = "all"
STAGES = {"opening": 13, "middle": 6, "endgame": 1}
"""Each lasts while every player holds at least so many cards."""
GROUPINGS = {
    "role": [seat.role for seat in Seat],
    "category": [category.name.lower() for category in Category],
    "stage": list(STAGES),
}
_GROUPS = [ALL, *(group for groups in GROUPINGS.values() for group in groups)]
_SUMS = np.dtype([(name, float) for name in ("games", "x", "n", "xx", "xn", "nn")])
"""Over the games with a turn that counts: x is a game's total, and n its number of such turns."""


class Accuracy:
    """It takes the same memory for any number of games."""

    def __init__(self) -> None:
        self.games = 0
        self._sums = defaultdict[str, Rows](lambda: np.zeros(len(_GROUPS), _SUMS))

    def add(self, turns: Decisions, outcomes: Mapping[str, Outcomes]) -> None:
        """All turns of a game must come in one call."""
        present, games = np.unique(turns.games, return_inverse=True)
        cells, shape = games * len(_GROUPS) + _groups_of(turns), (len(present), len(_GROUPS))
        self.games += len(present)
        for measure, (values, counts) in outcomes.items():
            x, n = np.zeros((2, math.prod(shape)))
            for grouping in cells:
                np.add.at(x, grouping[counts], values[counts].astype(float))
                np.add.at(n, grouping[counts], 1.0)
            terms = n > 0, x, n, x * x, x * n, n * n
            for name, term in zip(_SUMS.names or (), terms, strict=True):
                self._sums[measure][name] += term.reshape(shape).sum(axis=0)

    def count(self, measure: str, group: str = ALL) -> int:
        """The turns to which the measure applies."""
        return int(self._sums[measure]["n"][_GROUPS.index(group)])

    def mean(self, measure: str, group: str = ALL) -> float | None:
        """None if it applies to no turn."""
        _, x, n, *_ = self._sums[measure][_GROUPS.index(group)].item()
        return x / n if n else None

    def interval(self, measure: str, group: str = ALL) -> tuple[float, float] | None:
        """Of a share, at 95%. The turns of a game are correlated, so it is games that vary.

        This is Wilson's interval, for the number of independent turns that would vary as much.
        """
        games, x, n, xx, xn, nn = self._sums[measure][_GROUPS.index(group)].item()
        if games < 2:
            return (0.0, 1.0) if games else None
        share = x / n
        spread = share * (1 - share)
        variance = games / (games - 1) * (xx - 2 * share * xn + share**2 * nn) / n**2
        # With no hits or no misses the correlation is unknown, and each game counts once.
        size = spread / max(variance, spread / n) if spread else games
        return interval_of_share(share * size, size, student_95(games - 1))


def _groups_of(turns: Decisions) -> Ints:
    """[groupings, turns]: places in _GROUPS, beginning with that of ALL."""
    views = turns.views.rows
    stages = np.digitize(views["cards_left"].min(axis=1), list(STAGES.values()))
    within = views["seat"], ACTIONS.category[turns.actions], stages
    firsts = [_GROUPS.index(groups[0]) for groups in GROUPINGS.values()]
    return np.stack([np.zeros_like(stages), *map(np.add, firsts, within)])
