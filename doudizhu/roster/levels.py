"""The agents `level1` to `level8`. `docs/results.md` has their ratings, which rise evenly."""

from typing import NamedTuple


class Handicap(NamedTuple):
    """See `CasualAgent`."""

    temperature: float
    forgetfulness: float


HANDICAPS = {
    "level1": Handicap(55.0, 1.0),
    "level2": Handicap(15.4, 1.0),
    "level3": Handicap(8.5, 1.0),
    "level4": Handicap(5.4, 0.85),
    "level5": Handicap(3.5, 0.65),
    "level6": Handicap(2.0, 0.45),
}
FULL_POLICY, FULL_SEARCH = "level7", "level8"
LEVELS = (*HANDICAPS, FULL_POLICY, FULL_SEARCH)

_LEVEL_RATINGS = dict(zip(LEVELS, (-116, -76, -38, -2, 31, 67, 112, 145), strict=True))
RATINGS = _LEVEL_RATINGS | {
    "greedy": -404,
    "rules": 23,
    "deeprocket": 90,
    "selfplay": _LEVEL_RATINGS[FULL_POLICY],
    "search": _LEVEL_RATINGS[FULL_SEARCH],
}
"""Elo points of duplicate matches, of which only the differences matter."""

SKILLS = dict(zip(LEVELS[:-1], (-0.22, -0.18, -0.16, -0.11, -0.08, -0.047, 0.0), strict=True))
"""What `records players` says of each at mixed tables. It cannot tell a level above `selfplay`."""
