"""Bradley-Terry ratings from a round robin, on the Elo scale and with a mean of zero."""

import math
from collections.abc import Mapping

import numpy as np

from doudizhu.arena.result import Estimate, MatchResult
from doudizhu.support.jit import Ints
from doudizhu.support.sampling import Floats

_ELO_PER_LOGIT = 400 / math.log(10)
_DRAWS = _MOST_BLOCKS = 2000
_IMAGINED_DEALS = 0.25
_LEAST_SHARE = 1e-6
_MOST_NEWTON_STEPS, _NEGLIGIBLE_STEP = 30, 1e-9


def ratings(results: Mapping[tuple[int, int], MatchResult]) -> list[Estimate]:
    """For agents 0, 1, ..., from the result of each pair on the same deals.

    The intervals come from refitting to the deals under random weights: a Bayesian bootstrap.
    """
    wins = np.array([(result.points > 0).sum(axis=1) for result in results.values()])
    # Half a game for either side keeps an agent that never lost at a finite rating.
    measured = (wins.sum(axis=1) + 0.5) / (2 * wins.shape[1] + 1)
    shares = np.vstack([measured, _drawn_shares(wins)])

    signs = np.zeros((len(results), max(map(max, results)) + 1))
    for row, pair in zip(signs, results, strict=True):
        row[list(pair)] = 1, -1
    fitted = _ELO_PER_LOGIT * _fit(shares, signs)
    low, high = np.quantile(fitted[1:], [0.025, 0.975], axis=0)
    return [Estimate(*map(float, values)) for values in zip(fitted[0], low, high, strict=True)]


def _drawn_shares(wins: Ints) -> Floats:
    """[draws, pairs], from [pairs, deals]. All pairs share a deal's weight, as they do its luck."""
    rng, deals = np.random.default_rng(0), wins.shape[1]
    starts = np.linspace(0, deals, min(deals, _MOST_BLOCKS), endpoint=False).astype(np.int64)
    weights = rng.exponential(size=(_DRAWS, len(starts)))
    # An imagined win and loss for each pair, which a small or lopsided match may not have shown.
    won, lost = rng.gamma(_IMAGINED_DEALS, size=(2, _DRAWS, len(wins)))
    won += weights @ np.add.reduceat(wins, starts, axis=1).T / 2
    lost += weights @ np.add.reduceat(2 - wins, starts, axis=1).T / 2
    shares: Floats = (won / (won + lost)).clip(_LEAST_SHARE, 1 - _LEAST_SHARE)
    return shares


def _fit(shares: Floats, signs: Floats) -> Floats:
    """For each row of `shares`, the strengths whose differences are the likeliest log-odds."""
    strengths = np.zeros((len(shares), signs.shape[1]))
    for _ in range(_MOST_NEWTON_STEPS):
        expected = 1 / (1 + np.exp(-strengths @ signs.T))
        slope = (shares - expected) @ signs
        # Adding 1 everywhere pins the mean, which the games leave free.
        curvature = signs.T * (expected * (1 - expected))[:, None] @ signs + 1
        step = np.linalg.solve(curvature, slope[..., None])[..., 0]
        strengths += step
        if np.abs(step).max() < _NEGLIGIBLE_STEP:
            break
    return strengths
