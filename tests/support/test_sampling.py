import pytest

from doudizhu.support.sampling import interval_of_share, student_95


def test_wilsons_interval_matches_textbook_values():
    assert interval_of_share(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert interval_of_share(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)


def test_students_t_matches_its_table():
    table = {1: 12.706, 2: 4.303, 3: 3.182, 4: 2.776, 10: 2.228, 30: 2.042, 1000: 1.962}
    assert {freedom: student_95(freedom) for freedom in table} == pytest.approx(table, rel=0.01)
