"""Systematic resampling, and the width of a 95% interval."""

from statistics import NormalDist
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating]

Z_95 = NormalDist().inv_cdf(0.975)


def systematic_resample(weights: Floats, count: int, rng: np.random.Generator) -> NDArray[np.int64]:
    """Ascending indices, each as often as its share of the weight asks for, to within one."""
    bounds = weights.cumsum(dtype=np.float64)
    return np.searchsorted(bounds[:-1] / bounds[-1], (rng.random() + np.arange(count)) / count)
