import pytest

from doudizhu.poker.intervals import mean_interval, rate_interval
from tests.reference import padded_interval  # noqa: TID251


def test_intervals_match_textbook_values():
    assert rate_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert rate_interval(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)
    assert mean_interval([1, 3], [50, 50]) == pytest.approx(
        padded_interval([1, 3] * 50, 1, 3), abs=1e-4
    )
    assert mean_interval([0, 1], [0, 8])[0] < 0.75  # which gives eight wins one time in ten
