"""The three seats, which count from the landlord in the order of play.

Players, unlike seats, are numbered in the order of bidding.
"""

from enum import IntEnum
from typing import TypeVar

from doudizhu.errors import term
from doudizhu.notation.seats import read_seat
from doudizhu.support.jit import Ints

Number = TypeVar("Number", int, Ints)


class Seat(IntEnum):
    LANDLORD = 0
    DOWN = 1
    UP = 2

    @classmethod
    def parse(cls, name: str) -> "Seat":
        """Read a number or a name: `1`, `down`, `landlord_down` or `下家`."""
        return cls(read_seat(name))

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
