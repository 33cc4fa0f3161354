"""The 95% interval of a mean, from how often each outcome came."""

import numpy as np
from numpy.typing import ArrayLike

from doudizhu.support.sampling import interval_of_mean

Interval = tuple[float, float]


def mean_interval(values: ArrayLike, counts: ArrayLike) -> Interval:
    """`values` are all the possible outcomes, and `counts` how often each came."""
    outcomes, weights = np.asarray(values, np.float64), np.asarray(counts, np.float64)
    mean, least, most = map(
        float, (np.average(outcomes, weights=weights), min(outcomes), max(outcomes))
    )
    squares = float((outcomes - mean) ** 2 @ weights)
    low, high = interval_of_mean(mean, squares, int(weights.sum()), (least, most))
    return max(low, least), min(high, most)
