"""What a format yields for each game, and what the reader makes of that: a record or a fault."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, TypeAlias

from doudizhu.errors import (
    CardsNotHeldError,
    DoudizhuError,
    IllegalMoveError,
    InvalidCardsError,
    InvalidMoveError,
    Message,
    message_of,
    printable,
)
from doudizhu.game.deal import Deal
from doudizhu.notation.cards import Notation
from doudizhu.records.fields import Fields, read_deal, read_fields
from doudizhu.records.record import Record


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


_CAUSE_OF_CODE = {
    **dict.fromkeys(("not_a_deal", "row_without_deal"), Cause.NO_DEAL),
    **dict.fromkeys(("record_version", "shuttle"), Cause.UNSUPPORTED),
    "no_one_out": Cause.UNFINISHED,
    "player_forfeited": Cause.FORFEITED,
}


@dataclass(frozen=True)
class Fault:
    file: str
    line: int
    """Counted from 1. In a store or a JSON document, the game's number. 0 is the whole file."""
    cause: Cause
    detail: str

    @classmethod
    def of(cls, file: str, line: int, error: DoudizhuError) -> "Fault":
        return cls(file, line, _cause_of(error), message_of(error))

    @property
    def kind(self) -> tuple[Cause, str]:
        """What went wrong, without the move or the turn at which it did."""
        reasons = _reasons(self.detail)
        return self.cause, reasons[-1].code if reasons else ""

    @property
    def message(self) -> str:
        return f"{self.cause}: {self.detail}"

    @property
    def place(self) -> str:
        return printable(f"{self.file}:{self.line}" if self.line else self.file)

    @property
    def message_with_place(self) -> Message:
        fault = Message("fault", cause=self.cause, detail=self.detail)
        if self.line:
            return Message("fault_at_line", file=self.file, line=self.line, fault=fault)
        return Message("fault_in_file", file=self.file, fault=fault)

    def __str__(self) -> str:
        return printable(self.message_with_place)


@dataclass(frozen=True)
class UnplayedDeal(Fault):
    """No game, but a good deal, as in the paper's Table 8."""

    deal: Deal


class Warned(NamedTuple):
    """A valid game that had to be corrected, and what was wrong with it."""

    record: Record
    warning: Fault


class WrittenGame(NamedTuple):
    file: str
    line: int
    fields: Fields
    move_lines: Sequence[int] = ()
    """The line of each move, if they are not on `line`. The last stands for all later moves."""


Entry: TypeAlias = Record | Warned | Fault
Found: TypeAlias = WrittenGame | Fault
"""What a format yields for each game."""


def entry_of(found: Found, notation: Notation) -> Entry:
    if isinstance(found, Fault):
        return found
    file, line, fields, move_lines = found
    warnings: list[Message] = []
    try:
        if not fields.moves:
            deal = read_deal(fields, notation)
            return UnplayedDeal(file, line, Cause.UNFINISHED, Message("deal_without_moves"), deal)
        record = read_fields(fields, notation, Record, warnings.append)
    except DoudizhuError as error:
        if move_lines and _cause_of(error) not in (Cause.BAD_DEAL, Cause.NO_DEAL):
            line = move_lines[: _move_number(error)][-1]
        return Fault.of(file, line, error)
    return warned(record, file, line, warnings)


def warned(record: Record, file: str, line: int, warnings: list[Message]) -> Record | Warned:
    return Warned(record, Fault(file, line, Cause.ILLEGAL, warnings[0])) if warnings else record


def _reasons(detail: object) -> list[Message]:
    """A message, the reason within it, and so on."""
    return [detail, *_reasons(detail.fields.get("reason"))] if isinstance(detail, Message) else []


def _move_number(error: DoudizhuError) -> int | None:
    at_moves = (x for x in _reasons(message_of(error)) if x.code in ("move_in_list", "at_turn"))
    return next((int(str(message.fields["number"])) for message in at_moves), None)


def _cause_of(error: DoudizhuError) -> Cause:
    for reason in _reasons(message_of(error)):
        if reason.code in _CAUSE_OF_CODE:
            return _CAUSE_OF_CODE[reason.code]
    if isinstance(error, IllegalMoveError):
        return Cause.NOT_HELD if isinstance(error, CardsNotHeldError) else Cause.ILLEGAL
    is_cards = isinstance(error, InvalidCardsError | InvalidMoveError)
    if _move_number(error):
        return Cause.NO_COMBINATION if is_cards else Cause.NO_SEAT
    return Cause.BAD_DEAL if is_cards else Cause.UNREADABLE
