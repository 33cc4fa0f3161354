import pytest

from doudizhu.poker.intervals import mean_interval, rate_interval


def test_intervals_match_textbook_values():
    assert rate_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert rate_interval(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)
    assert mean_interval([1, 3], [50, 50]) == pytest.approx((1.803, 2.197), abs=1e-3)
    assert mean_interval([1, 2, 3], [0, 1, 0]) == (1, 3)
