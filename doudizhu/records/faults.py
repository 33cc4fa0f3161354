"""What a reader reports in place of a game that it cannot accept."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import TypeVar

from doudizhu.errors import (
    CardsNotHeldError,
    DoudizhuError,
    IllegalMoveError,
    InvalidCardsError,
    InvalidMoveError,
)
from doudizhu.game.deal import Deal
from doudizhu.game.move import Move
from doudizhu.game.rules import ANY_PRESET, STANDARD, Rules
from doudizhu.game.state import ReplayError
from doudizhu.records.record import Record, UnfinishedGameError

Item = TypeVar("Item")


class Cause(StrEnum):
    UNREADABLE = "unreadable"
    UNSUPPORTED = "unsupported"
    NO_DEAL = "no deal"
    BAD_DEAL = "bad deal"
    NO_SEAT = "a move without a seat"
    NO_COMBINATION = "no such combination"
    NOT_HELD = "cards not held"
    ILLEGAL = "illegal move"
    UNFINISHED = "unfinished"
    FORFEITED = "forfeited"


@dataclass(frozen=True)
class Fault:
    file: str
    line: int
    """Counted from 1. In a store, the number of the game; 0 means the file as a whole."""
    cause: Cause
    detail: str

    @property
    def message(self) -> str:
        return f"{self.cause}: {self.detail}"

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        return f"{place}: {self.message}"


class BadGameError(DoudizhuError):
    """A fault on its way up to the code that knows the file and line."""

    def __init__(self, cause: Cause, detail: str, turn: int | None = None) -> None:
        super().__init__(detail)
        self.cause = cause
        self.turn = turn

    @classmethod
    def of_move(cls, error: DoudizhuError, turn: int) -> "BadGameError":
        if isinstance(error, BadGameError):
            return cls(error.cause, str(error), turn)
        if isinstance(error, InvalidMoveError | InvalidCardsError):
            return cls(Cause.NO_COMBINATION, str(error), turn)
        cause = Cause.NOT_HELD if isinstance(error, CardsNotHeldError) else Cause.ILLEGAL
        return cls(cause, str(error), turn)


def record_or_fault(file: str, line: int, read: Callable[[], Record]) -> Record | Fault:
    """For formats that hold one game a line and spell out passes."""
    try:
        return read()
    except BadGameError as error:
        place = "" if error.turn is None else f"turn {error.turn + 1}: "
        return Fault(file, line, error.cause, f"{place}{error}")
    except InvalidCardsError as error:
        return Fault(file, line, Cause.BAD_DEAL, str(error))
    except DoudizhuError as error:
        return Fault(file, line, Cause.UNREADABLE, str(error))


def parse_moves(items: Iterable[Item], parse: Callable[[Item], Move]) -> list[Move]:
    """Raises BadGameError, with the turn, at the first item that is no move."""
    moves = []
    for turn, item in enumerate(items):
        try:
            moves.append(parse(item))
        except DoudizhuError as error:
            raise BadGameError.of_move(error, turn) from None
    return moves


def checked_record(
    deal: Deal,
    moves: Sequence[Move],
    rules: Rules = STANDARD,
    bids: tuple[int, ...] = (),
    agents: tuple[str, ...] = (),
) -> Record:
    """The record, or BadGameError. Kickers that `rules` forbid widen its rules to allow them."""
    try:
        return Record(deal, tuple(moves), rules, bids, agents)
    except ReplayError as error:
        if isinstance(error.reason, InvalidMoveError):
            widest = replace(ANY_PRESET, springs=rules.springs)
            return checked_record(deal, moves, widest, bids, agents)
        raise BadGameError.of_move(error.reason, error.turn) from None
    except UnfinishedGameError as error:
        raise BadGameError(Cause.UNFINISHED, str(error)) from None
    except IllegalMoveError as error:
        raise BadGameError(Cause.ILLEGAL, str(error)) from None
