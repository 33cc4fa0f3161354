"""95% confidence intervals for sampled rates and means."""

import numpy as np
from numpy.typing import ArrayLike

from doudizhu.support.sampling import Z_95, interval_of_mean

Interval = tuple[float, float]


def rate_interval(count: int, trials: int) -> Interval:
    """The Wilson score interval, which stays accurate for counts near 0."""
    centre = count + Z_95**2 / 2
    margin = Z_95 * (count * (trials - count) / trials + Z_95**2 / 4) ** 0.5
    scale = trials + Z_95**2
    return max((centre - margin) / scale, 0.0), min((centre + margin) / scale, 1.0)


def mean_interval(values: ArrayLike, counts: ArrayLike) -> Interval:
    """`values` are all the possible outcomes, and `counts` how often each came."""
    outcomes, weights = np.asarray(values, np.float64), np.asarray(counts, np.float64)
    mean, least, most = map(
        float, (np.average(outcomes, weights=weights), min(outcomes), max(outcomes))
    )
    squares = float((outcomes - mean) ** 2 @ weights)
    low, high = interval_of_mean(mean, squares, int(weights.sum()), (least, most))
    return max(low, least), min(high, most)
