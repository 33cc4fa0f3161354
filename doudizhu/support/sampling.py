"""Systematic resampling, and 95% intervals of a mean."""

from statistics import NormalDist
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating]

Z_95 = NormalDist().inv_cdf(0.975)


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
