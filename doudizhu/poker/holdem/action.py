"""What a player can do, and how people type it."""

import re
from dataclasses import dataclass
from enum import Enum
from typing import Self

from doudizhu.errors import InvalidMoveError, excerpt
from doudizhu.poker.holdem.stakes import read_chips


class Verb(Enum):
    FOLD = "fold"
    CHECK = "check"
    CALL = "call"
    BET = "bet"
    RAISE = "raise"
    ALL_IN = "all-in"


_VERBS = {verb.value: verb for verb in Verb} | {
    "f": Verb.FOLD,
    "k": Verb.CHECK,
    "c": Verb.CALL,
    "b": Verb.BET,
    "r": Verb.RAISE,
    "a": Verb.ALL_IN,
    "allin": Verb.ALL_IN,
    "all in": Verb.ALL_IN,
}
_ACTION = re.compile(r"(all.?in|[a-z]+)(?: to)? ?([-+.0-9]\S*)?")


@dataclass(frozen=True, slots=True)
class Action:
    verb: Verb
    amount: int | None = None
    """What a bet or raise brings the player's chips on this street up to, by default the least.

    A call may state its cost.
    """

    @classmethod
    def parse(cls, text: str) -> Self:
        match = _ACTION.fullmatch(" ".join(text.lower().split()))
        verb = _VERBS.get(match[1]) if match else None
        if not match or not verb or (match[2] and verb not in (Verb.CALL, Verb.BET, Verb.RAISE)):
            raise InvalidMoveError(
                f"{excerpt(text.strip())} is not an action: "
                "write fold, check, call, bet N, raise N or all-in"
            )
        return cls(verb, read_chips(match[2]) if match[2] else None)

    def __str__(self) -> str:
        return str(self.verb.value) + ("" if self.amount is None else f" {self.amount}")
