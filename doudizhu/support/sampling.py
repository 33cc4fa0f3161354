"""Systematic resampling, and 95% intervals of a mean or a share.

None of this is scipy's, because numba imports scipy wherever it is installed, and every command
would start a fifth slower.
"""

import math
from statistics import NormalDist
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating]

Z_95 = NormalDist().inv_cdf(0.975)


def student_95(freedom: float) -> float:
    """Student's counterpart of Z_95, for a whole number of degrees of freedom. Within 1%."""
    if freedom == 1:
        return math.tan(0.95 * math.pi / 2)
    z = Z_95
    cornish_fisher_terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return sum(term / freedom**power for power, term in enumerate(cornish_fisher_terms))


def interval_of_share(hits: float, trials: float, z: float = Z_95) -> tuple[float, float]:
    """Wilson's score interval, which stays accurate near 0 and 1. The counts need not be whole."""
    centre, scale = hits + z**2 / 2, trials + z**2
    margin = z * (hits * (trials - hits) / trials + z**2 / 4) ** 0.5
    return max((centre - margin) / scale, 0.0), min((centre + margin) / scale, 1.0)


def interval_of_mean(
    mean: float, squares: float, count: int, extremes: tuple[float, float], z: float = Z_95
) -> tuple[float, float]:
    """Of `count` values, whose squared distances from their `mean` add up to `squares`.

    A small or lopsided sample may show no spread at all. So about two values are imagined at each
    of the `extremes`, as in Agresti and Coull's interval. They fade as the sample grows.
    """
    weight, (below, above) = z**2 / 2, (extreme - mean for extreme in extremes)
    total = count + 2 * weight
    shift = weight * (below + above) / total
    variance = (squares + weight * (below**2 + above**2) - total * shift**2) / (total - 1)
    margin = z * (variance / total) ** 0.5
    return mean + min(shift - margin, 0), mean + max(shift + margin, 0)


def systematic_resample(weights: Floats, count: int, rng: np.random.Generator) -> NDArray[np.int64]:
    """Ascending indices, each as often as its share of the weight asks for, to within one."""
    bounds = weights.cumsum(dtype=np.float64)
    return np.searchsorted(bounds[:-1] / bounds[-1], (rng.random() + np.arange(count)) / count)
