import pytest

from doudizhu.poker.intervals import mean_interval
from tests.reference import padded_interval  # noqa: TID251


def test_intervals_match_textbook_values():
    assert mean_interval([1, 3], [50, 50]) == pytest.approx(
        padded_interval([1, 3] * 50, 1, 3), abs=1e-4
    )
    assert mean_interval([0, 1], [0, 8])[0] < 0.75  # which gives eight wins one time in ten
