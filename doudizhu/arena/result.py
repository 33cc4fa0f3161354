"""The statistics of a duplicate match. Intervals are over deals, whose games are correlated."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from doudizhu.errors import DoudizhuError, excerpt
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.support.jit import Ints, Rows
from doudizhu.support.sampling import Z_95, Floats, interval_of_mean

MATCH_STAKE = 3
"""The stake of the paper's match score."""
ROLES = "landlord", "peasants"
_ONE_BOMB = 4


class Estimate(NamedTuple):
    """A value with its 95% interval."""

    value: float
    low: float
    high: float

    def within(self, least: float, most: float) -> Self:
        return self._replace(low=max(self.low, least), high=min(self.high, most))


class _Mean(NamedTuple):
    """The mean of a game, and each deal's share of its error, by the delta method."""

    value: float
    residuals: Floats
    deals: int
    """Those that had a game."""

    @classmethod
    def of(cls, totals: ArrayLike, counts: ArrayLike) -> Self:
        """From each deal's total and number of games; NaN if there were none."""
        totals, counts = np.broadcast_arrays(np.asarray(totals, np.float64), counts)
        if not counts.any():
            return cls(math.nan, np.full(len(totals), math.nan), 0)
        value = float(totals.sum() / counts.sum())
        return cls(value, (totals - value * counts) / counts.mean(), int(np.count_nonzero(counts)))

    def less(self, other: "_Mean") -> "_Mean":
        """On the same deals, so the luck that the two share cancels."""
        deals = min(self.deals, other.deals)
        return _Mean(self.value - other.value, self.residuals - other.residuals, deals)

    def between(self, least: float, most: float, z: float = Z_95) -> Estimate:
        """With imagined deals at those two values."""
        bounds = interval_of_mean(self.value, self._squares, self.deals, (least, most), z)
        return Estimate(self.value, *bounds)

    def of_points(self, *, has_auction: bool, z: float = Z_95) -> Estimate:
        """An imagined deal is a usual one with a bomb more, and after an auction a stake more."""
        usual = (self.value**2 + self._squares / max(self.deals, 1)) ** 0.5
        swing = max((4 if has_auction else 2) * usual, _ONE_BOMB)
        return self.between(-swing, swing, z)

    @property
    def _squares(self) -> float:
        return float(np.square(self.residuals * self.deals / len(self.residuals)).sum())


class Block(NamedTuple):
    """Consecutive deals: the match score and WP as landlord of the agent, and of the opponent."""

    deals: int
    scores: tuple[int, int]
    wps: tuple[float, float]

    def summary(self) -> dict[str, Any]:
        sides = zip(("agent", "opponent"), self.scores, self.wps, strict=True)
        return {"deals": self.deals} | {name: {"score": s, "wp": wp} for name, s, wp in sides}


@dataclass(frozen=True, eq=False)
class MatchResult:
    """The agent's side of a match. `role` is "landlord", "peasants", or None for both."""

    points: Ints
    """[deals, 2]: what it won as landlord and as peasants. With an auction: [deals, 3], by seat."""
    as_landlord: NDArray[np.bool_]
    """Shaped like `points`."""
    is_sequential: bool = False
    """Whether its results decided when it stopped. Its intervals then hold at any length."""

    @classmethod
    def of(cls, outcomes: Rows, *, is_sequential: bool = False) -> Self:
        return cls(outcomes["points"], outcomes["as_landlord"], is_sequential)

    @property
    def deals(self) -> int:
        return len(self.points)

    @property
    def has_auction(self) -> bool:
        return bool(self.points.shape[1] == NUM_SEATS)

    def wp(self, role: str | None = None) -> Estimate:
        """The share of games won."""
        return self._wins(role).between(0.0, 1.0, self._z).within(0.0, 1.0)

    def adp(self, role: str | None = None) -> Estimate:
        """The average points of a game."""
        return self._points(role).of_points(has_auction=self.has_auction, z=self._z)

    def match_score(self) -> tuple[int, int]:
        """The paper's score: the landlord total at stake 3 of the agent, and of the opponent."""
        if self.has_auction:
            raise DoudizhuError("the paper's match score is for matches without an auction")
        as_landlord, as_peasants = MATCH_STAKE * self.points.sum(axis=0)
        return int(as_landlord), -int(as_peasants)

    def match_lead(self) -> Estimate:
        """The agent's match score less the opponent's."""
        return Estimate(*(MATCH_STAKE * self.points.size * figure for figure in self.adp()))

    def blocks(self, count: int) -> list[Block]:
        """The deals in `count` nearly equal blocks, or one by one if there are fewer."""
        blocks = []
        for deals in np.array_split(np.arange(self.deals), min(count, self.deals)):
            part = MatchResult(self.points[deals], self.as_landlord[deals])
            wps = float((part.points[:, 0] > 0).mean()), float((part.points[:, 1] < 0).mean())
            blocks.append(Block(part.deals, part.match_score(), wps))
        return blocks

    def summary(self) -> dict[str, Any]:
        """The figures of `result.json`."""
        summary = {"deals": self.deals, **_figures_by_role(self)}
        if self.has_auction:
            return summary
        ours, theirs = self.match_score()
        lead = {"lead": ours - theirs, "lead_ci": self.match_lead()[1:]}
        return summary | {"match_score": {"agent": ours, "opponent": theirs, **lead}}

    @property
    def _z(self) -> float:
        """For a sequential test, Robbins's normal mixture, which is narrowest near 800 deals."""
        growth = 1 + self.deals / 100
        boundary = math.sqrt(growth / (growth - 1) * math.log(growth / 0.05**2))
        return boundary if self.is_sequential else Z_95

    def _wins(self, role: str | None) -> _Mean:
        played = self._games(role) & (self.points != 0)
        return _Mean.of((played & (self.points > 0)).sum(axis=1), played.sum(axis=1))

    def _points(self, role: str | None) -> _Mean:
        games = self._games(role)
        return _Mean.of((self.points * games).sum(axis=1), games.sum(axis=1))

    def _games(self, role: str | None) -> NDArray[np.bool_]:
        """A deal that all three pass counts as a game of no points, but in neither role."""
        if role is None:
            return np.ones_like(self.as_landlord)
        if role not in ROLES:
            raise DoudizhuError(f"unknown role {excerpt(role)}; choose from landlord, peasants")
        games: NDArray[np.bool_] = (self.as_landlord == (role == "landlord")) & (self.points != 0)
        return games


@dataclass(frozen=True, eq=False)
class Difference:
    """The agent's figures less the baseline's, from their matches on the same deals."""

    agent: MatchResult
    baseline: MatchResult

    def wp(self, role: str | None = None) -> Estimate:
        one_game = 1.0 if role else 0.5
        gain = self.agent._wins(role).less(self.baseline._wins(role))
        return gain.between(-one_game, one_game).within(-1.0, 1.0)

    def adp(self, role: str | None = None) -> Estimate:
        gain = self.agent._points(role).less(self.baseline._points(role))
        return gain.of_points(has_auction=self.agent.has_auction)

    def summary(self) -> dict[str, Any]:
        """The figures of `result.json`."""
        return _figures_by_role(self)


def _figures_by_role(source: MatchResult | Difference) -> dict[str, Any]:
    def figures(role: str | None) -> dict[str, Any] | None:
        wp, adp = source.wp(role), source.adp(role)
        if math.isnan(adp.value):
            return None
        wins = {"wp": wp.value, "wp_ci": wp[1:]}
        if math.isnan(wp.value):
            wins = dict.fromkeys(wins)
        return {**wins, "adp": adp.value, "adp_ci": adp[1:]}

    return {**(figures(None) or {}), **{role: figures(role) for role in ROLES}}
