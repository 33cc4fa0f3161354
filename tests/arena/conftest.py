import numpy as np
import pytest

from doudizhu import MatchResult


@pytest.fixture(scope="session")
def swapped_sides():
    """The result of a match without an auction."""
    return lambda points: MatchResult(points, np.tile([True, False], (len(points), 1)))
