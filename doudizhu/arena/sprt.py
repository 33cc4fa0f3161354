"""A generalised sequential probability ratio test (GSPRT) of a match's WP.

A deal's two games are correlated, so the deal is the unit: the agent wins none, one or both of its
games. A hypothesis fixes only the WP, and is given the likeliest chances of those three outcomes.
"""

import math
from typing import Any

import numpy as np

from doudizhu.arena.match import MIN_DEALS
from doudizhu.support.jit import Ints
from doudizhu.support.sampling import Floats

ERROR_RATE = 0.05
LLR_BOUND = math.log((1 - ERROR_RATE) / ERROR_RATE)
"""Wald's: the test stops when the log-likelihood ratio is this far from zero."""
BETTER, NOT_BETTER, UNDECIDED = "better", "not better", "undecided"


class Sprt:
    """Tests a WP of `wp0` against one of `wp1`.

    It looks after every deal, so where it stops does not depend on how the deals are batched.
    """

    def __init__(self, wp0: float, wp1: float, max_deals: int) -> None:
        self.wp0, self.wp1, self.max_deals = wp0, wp1, max_deals
        self.verdict = UNDECIDED
        self._counts = np.zeros(3, np.int64)  # of the deals with 0, 1 and 2 games won
        self._llrs: list[Floats] = [np.zeros(1)]

    @property
    def deals(self) -> int:
        return int(self._counts.sum())

    @property
    def llr(self) -> float:
        return float(self._llrs[-1][-1])

    def llr_by_deal(self) -> Floats:
        """[deals + 1]: before the first deal, and after each."""
        return np.concatenate(self._llrs)

    def add(self, wins: Ints) -> None:
        """Take the number of games won in each of the next deals, as far as a verdict."""
        counts = self._counts[:, None] + (wins == np.arange(3)[:, None]).cumsum(axis=1)
        llrs = _log_likelihood(counts, self.wp1) - _log_likelihood(counts, self.wp0)
        (stops,) = np.nonzero((np.abs(llrs) >= LLR_BOUND) & (counts.sum(axis=0) >= MIN_DEALS))
        if len(stops):
            llrs = llrs[: stops[0] + 1]
            self.verdict = BETTER if llrs[-1] > 0 else NOT_BETTER
        self._counts = counts[:, len(llrs) - 1]
        self._llrs.append(llrs)

    def summary(self) -> dict[str, Any]:
        """The figures of `result.json`."""
        return {
            "verdict": self.verdict,
            "wp0": self.wp0,
            "wp1": self.wp1,
            "error_rate": ERROR_RATE,
            "llr": self.llr,
            "llr_bounds": [-LLR_BOUND, LLR_BOUND],
            "max_deals": self.max_deals,
            "estimates_are_biased": True,
        }


def _log_likelihood(counts: Ints, wp: float) -> Floats:
    """Of each column of `counts` [3, n], at the likeliest chances that give this WP.

    The WP fixes `edge`, the chance of winning both games less that of losing both. The likeliest
    sum of the two, `decisive`, is the larger root of a quadratic. An outcome that was never seen
    still gets the chance that the WP needs, so a match with no variance has a finite ratio.
    """
    lost, split, won = counts.astype(np.float64)
    deals, edge = lost + split + won, 2 * wp - 1
    skew = (won - lost) * edge
    middle = (won + lost + skew) / (2 * deals)
    decisive = middle + np.sqrt(np.maximum(middle**2 + (split * edge**2 - skew) / deals, 0))
    chances = np.array([(decisive - edge) / 2, 1 - decisive, (decisive + edge) / 2])
    # Only an outcome with a count of 0 can have no chance, and it adds nothing.
    total: Floats = (counts * np.log(np.maximum(chances, np.finfo(float).tiny))).sum(axis=0)
    return total
