import pytest

from doudizhu import Seat
from doudizhu.table.history import Outcome
from doudizhu.table.suggestion import suggested_level

LEVELS = [f"level{number}" for number in range(1, 9)]
RATINGS = {level: 100 * place for place, level in enumerate(LEVELS)} | {"search": 700}


def games(level, wins, losses, seat=Seat.LANDLORD, friends=0):
    results = [1] * wins + [-1] * losses
    return [Outcome("", "", seat, level, friends, points, None, None, None) for points in results]


@pytest.mark.parametrize(
    ("played", "expected"),
    [
        (games("level4", 20, 20), "level4"),
        (games("level4", 30, 10), "level6"),  # 75% is a lead of 191 Elo points
        (games("level2", 26, 14), "level3"),  # 65% is 108
        (games("level2", 26, 14, Seat.UP), "level4"),  # and twice that, made by half of the side
        (games("search", 4, 36), "level4"),  # 10% is 382 behind
        (games("level1", 0, 40), "level1"),
        (games("level8", 40, 0), "level8"),
        (games("level1", 0, 100) + games("level6", 20, 20), "level6"),
        (games("level4", 2, 2), None),
        (games("level4", 9, 9, friends=1) + games("runs/mine", 9, 9), None),
    ],
)
def test_the_suggestion_follows_elos_formula(played, expected):
    assert suggested_level(played, RATINGS, LEVELS) == expected
