"""The three seats, which count from the landlord in the order of play.

Players, unlike seats, are numbered in the order of bidding.
"""

from enum import IntEnum
from typing import TypeVar

from doudizhu.errors import DoudizhuError, Message, excerpt, term
from doudizhu.support.jit import Ints

Number = TypeVar("Number", int, Ints)


class Seat(IntEnum):
    LANDLORD = 0
    DOWN = 1
    UP = 2

    @classmethod
    def parse(cls, name: str) -> "Seat":
        if name in ("0", "1", "2"):
            return cls(int(name))
        if name.upper() not in cls.__members__:
            raise DoudizhuError(Message("unknown_role", name=excerpt(name)))
        return cls[name.upper()]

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
