"""What a player can do, and how people type it."""

import re
from dataclasses import dataclass
from enum import Enum
from typing import Self

from doudizhu.errors import InvalidMoveError, excerpt
from doudizhu.poker.holdem.stakes import read_chips


class ActionType(Enum):
    FOLD = "fold"
    CHECK = "check"
    CALL = "call"
    BET = "bet"
    RAISE = "raise"
    ALL_IN = "all-in"


_TYPES_BY_WORD = {kind.value: kind for kind in ActionType} | {
    "f": ActionType.FOLD,
    "k": ActionType.CHECK,
    "c": ActionType.CALL,
    "b": ActionType.BET,
    "r": ActionType.RAISE,
    "a": ActionType.ALL_IN,
    "allin": ActionType.ALL_IN,
    "all in": ActionType.ALL_IN,
}
_ACTION = re.compile(r"(all.?in|[a-z]+)(?: to)? ?([-+.0-9]\S*)?")


@dataclass(frozen=True, slots=True)
class Action:
    kind: ActionType
    amount: int | None = None
    """For a bet or raise, the player's total on this street; by default the minimum.

    A call may state its cost.
    """

    @classmethod
    def parse(cls, text: str) -> Self:
        match = _ACTION.fullmatch(" ".join(text.lower().split()))
        kind = _TYPES_BY_WORD.get(match[1]) if match else None
        takes_amount = kind in (ActionType.CALL, ActionType.BET, ActionType.RAISE)
        if not match or not kind or (match[2] and not takes_amount):
            raise InvalidMoveError(
                f"{excerpt(text.strip())} is not an action: "
                "write fold, check, call, bet N, raise N or all-in"
            )
        return cls(kind, read_chips(match[2]) if match[2] else None)

    def __str__(self) -> str:
        return str(self.kind.value) + ("" if self.amount is None else f" {self.amount}")
