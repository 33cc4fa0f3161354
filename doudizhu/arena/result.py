"""The statistics of a duplicate match. Intervals are over deals, whose games are correlated."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from doudizhu.errors import DoudizhuError, excerpt
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.support.jit import Ints, Rows
from doudizhu.support.sampling import Z_95

MATCH_STAKE = 3
"""The stake of the paper's match score."""


class Estimate(NamedTuple):
    """A value with its 95% interval."""

    value: float
    low: float
    high: float


def _ratio_estimate(totals: ArrayLike, counts: ArrayLike) -> Estimate:
    """The mean of a game, from each deal's total and number of games; NaN if there were none."""
    totals, counts = np.broadcast_arrays(np.asarray(totals, np.float64), counts)
    if not counts.any():
        return Estimate(math.nan, math.nan, math.nan)
    mean = float(totals.sum() / counts.sum())
    error = (totals - mean * counts).std(ddof=1) / counts.mean() / len(totals) ** 0.5
    return Estimate(mean, mean - Z_95 * float(error), mean + Z_95 * float(error))


@dataclass(frozen=True, eq=False)
class MatchResult:
    """The agent's side of a match. `role` is "landlord", "peasants", or None for both."""

    points: Ints
    """[deals, 2]: what it won as landlord and as peasants. With an auction: [deals, 3], by seat."""
    as_landlord: NDArray[np.bool_]
    """Shaped like `points`."""

    @classmethod
    def of(cls, outcomes: Rows) -> Self:
        return cls(outcomes["points"], outcomes["as_landlord"])

    @property
    def deals(self) -> int:
        return len(self.points)

    @property
    def has_auction(self) -> bool:
        return bool(self.points.shape[1] == NUM_SEATS)

    def wp(self, role: str | None = None) -> Estimate:
        """The share of games won."""
        played = self._games(role) & (self.points != 0)
        value, low, high = _ratio_estimate((played & (self.points > 0)).sum(1), played.sum(1))
        return Estimate(value, max(low, 0.0), min(high, 1.0))

    def adp(self, role: str | None = None) -> Estimate:
        """The average points of a game."""
        games = self._games(role)
        return _ratio_estimate((self.points * games).sum(axis=1), games.sum(axis=1))

    def match_score(self) -> tuple[int, int]:
        """The paper's score: the landlord total at stake 3 of the agent, and of the opponent."""
        if self.has_auction:
            raise DoudizhuError("the paper's match score is for matches without an auction")
        as_landlord, as_peasants = MATCH_STAKE * self.points.sum(axis=0)
        return int(as_landlord), -int(as_peasants)

    def match_lead(self) -> Estimate:
        """The agent's match score less the opponent's."""
        return _ratio_estimate(MATCH_STAKE * self.deals * self.points.sum(axis=1), 1)

    def summary(self) -> dict[str, Any]:
        """The figures of `result.json`."""

        def figures(role: str | None) -> dict[str, Any] | None:
            wp, adp = self.wp(role), self.adp(role)
            if math.isnan(adp.value):
                return None
            wins = {"wp": wp.value, "wp_ci": wp[1:]}
            if math.isnan(wp.value):
                wins = dict.fromkeys(wins)
            return {**wins, "adp": adp.value, "adp_ci": adp[1:]}

        roles = {role: figures(role) for role in ("landlord", "peasants")}
        summary = {"deals": self.deals, **(figures(None) or {}), **roles}
        if self.has_auction:
            return summary
        ours, theirs = self.match_score()
        lead = {"lead": ours - theirs, "lead_ci": self.match_lead()[1:]}
        return summary | {"match_score": {"agent": ours, "opponent": theirs, **lead}}

    def _games(self, role: str | None) -> NDArray[np.bool_]:
        """A deal that all three pass counts as a game of no points, but in neither role."""
        if role is None:
            return np.ones_like(self.as_landlord)
        if role not in ("landlord", "peasants"):
            raise DoudizhuError(f"unknown role {excerpt(role)}; choose from landlord, peasants")
        games: NDArray[np.bool_] = (self.as_landlord == (role == "landlord")) & (self.points != 0)
        return games
