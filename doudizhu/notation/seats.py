"""The names of the seats, which count from the landlord's 0 in the order of play."""

import re

from doudizhu.cards.spelling import fold
from doudizhu.errors import DoudizhuError, Message, excerpt
from doudizhu.support.memo import remembered

_NAMES = (
    "LANDLORD|地主",
    r"(?:(?:LANDLORD|PEASANT)[ _-]?)?DOWN(?:[ _-]?PEASANT)?|(?:地主)?下家",
    r"(?:(?:LANDLORD|PEASANT)[ _-]?)?UP(?:[ _-]?PEASANT)?|(?:地主)?上家",
)
_EITHER_PEASANT = ("PEASANT", "FARMER", "农民", "農民")

SEAT_COUNT = len(_NAMES)
SEAT_NAME = "|".join([*reversed(_NAMES), *_EITHER_PEASANT])
"""A regular expression for folded text, which tries 地主下家 before 地主."""


@remembered
def find_seat(name: str) -> int | None:
    """By a number or a name: `1`, `down`, `landlord_down` or `下家`."""
    plain = fold(name).strip()
    seats = (seat for seat, names in enumerate(_NAMES) if re.fullmatch(f"{seat}|{names}", plain))
    return next(seats, None)


def read_seat(name: str) -> int:
    if (seat := find_seat(name)) is None:
        raise DoudizhuError(why_no_seat(name))
    return seat


def why_no_seat(name: str) -> Message:
    if fold(name).strip() in _EITHER_PEASANT:
        return Message("which_peasant", name=excerpt(name))
    return Message("unknown_role", name=excerpt(name))
