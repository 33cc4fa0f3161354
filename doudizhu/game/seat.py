"""The three seats, which count from the landlord in the order of play.

Players, unlike seats, are numbered in the order of bidding.
"""

import re
from enum import IntEnum
from typing import TypeVar

from doudizhu.cards.spelling import fold
from doudizhu.errors import DoudizhuError, Message, excerpt, term
from doudizhu.support.jit import Ints

Number = TypeVar("Number", int, Ints)

_NAMES = (
    "LANDLORD|地主",
    r"(?:LANDLORD|PEASANT)?[ _-]?DOWN(?:[ _-]?PEASANT)?|(?:地主)?下家",
    r"(?:LANDLORD|PEASANT)?[ _-]?UP(?:[ _-]?PEASANT)?|(?:地主)?上家",
)
_EITHER_PEASANT = ("PEASANT", "FARMER", "农民", "農民")
SEAT_NAME = "|".join([*reversed(_NAMES), *_EITHER_PEASANT])
"""A regular expression for folded text, which tries 地主下家 before 地主."""


class Seat(IntEnum):
    LANDLORD = 0
    DOWN = 1
    UP = 2

    @classmethod
    def parse(cls, name: str) -> "Seat":
        """Read a number or a name: `1`, `down`, `landlord_down` or `下家`."""
        plain = fold(name).strip()
        for seat, names in zip(cls, _NAMES, strict=True):
            if re.fullmatch(f"{seat.value}|{names}", plain):
                return seat
        if plain in _EITHER_PEASANT:
            raise DoudizhuError(Message("which_peasant", name=excerpt(name)))
        raise DoudizhuError(Message("unknown_role", name=excerpt(name)))

    @property
    def role(self) -> str:
        """Its name in commands and JSON."""
        return self.name.lower()

    @property
    def label(self) -> str:
        return term(self)


def seat_of(player: Number, landlord: Number) -> Number:
    return (player - landlord) % len(Seat)


def player_at(seat: Number, landlord: Number) -> Number:
    return (landlord + seat) % len(Seat)
