"""The statistics of a duplicate match. Intervals are over deals, whose two games are correlated."""

from dataclasses import dataclass
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from doudizhu.jit import Ints

MATCH_STAKE = 3
"""The stake of the paper's match score."""
Z_95 = NormalDist().inv_cdf(0.975)


class Estimate(NamedTuple):
    """A value with its 95% interval."""

    value: float
    low: float
    high: float


def mean_estimate(samples: ArrayLike, bounds: tuple[float, float] = (-np.inf, np.inf)) -> Estimate:
    values = np.asarray(samples, np.float64)
    mean = float(values.mean())
    margin = Z_95 * float(values.std(ddof=1)) / len(values) ** 0.5
    return Estimate(mean, max(mean - margin, bounds[0]), min(mean + margin, bounds[1]))


@dataclass(frozen=True, eq=False)
class MatchResult:
    """The agent's side of a match. `role` is "landlord", "peasants", or None for both."""

    points: Ints
    """[deals, 2]: what the agent's side won at stake 1, as landlord and as peasants."""

    @property
    def deals(self) -> int:
        return len(self.points)

    def wp(self, role: str | None = None) -> Estimate:
        """The share of games won."""
        return mean_estimate((self._games(role) > 0).mean(axis=1), bounds=(0.0, 1.0))

    def adp(self, role: str | None = None) -> Estimate:
        """The average points of a game."""
        return mean_estimate(self._games(role).mean(axis=1))

    def match_score(self) -> tuple[int, int]:
        """The paper's score: the landlord total at stake 3 of the agent, and of the opponent."""
        as_landlord, as_peasants = MATCH_STAKE * self.points.sum(axis=0)
        return int(as_landlord), -int(as_peasants)

    def match_lead(self) -> Estimate:
        """The agent's match score less the opponent's."""
        return mean_estimate(MATCH_STAKE * self.deals * self.points.sum(axis=1))

    def summary(self) -> dict[str, Any]:
        """The figures of `result.json`."""

        def figures(role: str | None) -> dict[str, Any]:
            wp, adp = self.wp(role), self.adp(role)
            return {"wp": wp.value, "wp_ci": wp[1:], "adp": adp.value, "adp_ci": adp[1:]}

        ours, theirs = self.match_score()
        lead = {"lead": ours - theirs, "lead_ci": self.match_lead()[1:]}
        return {
            "deals": self.deals,
            **figures(None),
            "landlord": figures("landlord"),
            "peasants": figures("peasants"),
            "match_score": {"agent": ours, "opponent": theirs, **lead},
        }

    def _games(self, role: str | None) -> Ints:
        return self.points[:, {None: [0, 1], "landlord": [0], "peasants": [1]}[role]]
