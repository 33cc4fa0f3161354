"""95% confidence intervals for sampled rates and means."""

import numpy as np
from numpy.typing import ArrayLike

from doudizhu.support.sampling import Z_95

Interval = tuple[float, float]


def rate_interval(count: int, trials: int) -> Interval:
    """The Wilson score interval, which stays accurate for counts near 0."""
    centre = count + Z_95**2 / 2
    margin = Z_95 * (count * (trials - count) / trials + Z_95**2 / 4) ** 0.5
    scale = trials + Z_95**2
    return max((centre - margin) / scale, 0.0), min((centre + margin) / scale, 1.0)


def mean_interval(values: ArrayLike, counts: ArrayLike) -> Interval:
    """The normal interval for a mean, clipped to the range of `values`. `counts` are weights."""
    outcomes, weights = np.asarray(values, np.float64), np.asarray(counts, np.float64)
    mean, trials = np.average(outcomes, weights=weights), weights.sum()
    variance = np.average((outcomes - mean) ** 2, weights=weights)
    margin = Z_95 * (variance / (trials - 1)) ** 0.5 if trials > 1 else np.inf
    return float(max(mean - margin, outcomes.min())), float(min(mean + margin, outcomes.max()))
