"""Bradley-Terry ratings from a round robin, on the Elo scale and with a mean of zero."""

import math
from collections.abc import Mapping

import numpy as np

from doudizhu.arena.result import Estimate, MatchResult
from doudizhu.support.sampling import Floats

_ELO_PER_LOGIT = 400 / math.log(10)
_DRAWS = 2000
_NEWTON_STEPS = 30


def ratings(results: Mapping[tuple[int, int], MatchResult]) -> list[Estimate]:
    """For agents 0, 1, ..., from the result of each pair on the same deals.

    The intervals come from refitting to WPs drawn from their joint sampling distribution.
    """
    wins = np.array([(result.points > 0).mean(axis=1) for result in results.values()])
    deals = wins.shape[1]
    covariance = np.atleast_2d(np.cov(wins)) / deals
    draws = np.random.default_rng(0).multivariate_normal(wins.mean(axis=1), covariance, _DRAWS)
    # Half a game for either side keeps an agent that never lost at a finite rating.
    shares = (np.vstack([wins.mean(axis=1), draws]).clip(0, 1) * 2 * deals + 0.5) / (2 * deals + 1)

    signs = np.zeros((len(results), max(map(max, results)) + 1))
    for row, pair in zip(signs, results, strict=True):
        row[list(pair)] = 1, -1
    fitted = _ELO_PER_LOGIT * _fit(shares, signs)
    low, high = np.quantile(fitted[1:], [0.025, 0.975], axis=0)
    return [Estimate(*map(float, values)) for values in zip(fitted[0], low, high, strict=True)]


def _fit(shares: Floats, signs: Floats) -> Floats:
    """For each row of `shares`, the strengths whose differences are the likeliest log-odds."""
    strengths = np.zeros((len(shares), signs.shape[1]))
    for _ in range(_NEWTON_STEPS):
        expected = 1 / (1 + np.exp(-strengths @ signs.T))
        slope = (shares - expected) @ signs
        # Adding 1 everywhere pins the mean, which the games leave free.
        curvature = signs.T * (expected * (1 - expected))[:, None] @ signs + 1
        strengths += np.linalg.solve(curvature, slope[..., None])[..., 0]
    return strengths
