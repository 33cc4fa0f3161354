"""What a reader reports about a game that it refuses, or accepts with a warning."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple, TypeAlias, TypeVar

from doudizhu.errors import (
    CardsNotHeldError,
    DoudizhuError,
    IllegalMoveError,
    InvalidCardsError,
    InvalidMoveError,
    Message,
    message_of,
)
from doudizhu.game.deal import Deal
from doudizhu.game.move import Move
from doudizhu.game.rules import ANY_PRESET, POINTS, ROB
from doudizhu.game.state import ReplayError
from doudizhu.records.record import Record, UnfinishedGameError
from doudizhu.records.unchecked import UncheckedGame

Item = TypeVar("Item")

ALL_PASSED = (0, 0, 0)
"""Bids after which a deal is not played. Older files have them for played games."""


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
    """Counted from 1. In a store or a JSON document, the game's number. 0 is the whole file."""
    cause: Cause
    detail: str

    @property
    def message(self) -> str:
        return f"{self.cause}: {self.detail}"

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.line else str(self.file)

    @property
    def message_with_place(self) -> Message:
        fault = Message("fault", cause=self.cause, detail=self.detail)
        if self.line:
            return Message("fault_at_line", file=self.file, line=self.line, fault=fault)
        return Message("fault_in_file", file=self.file, fault=fault)

    def __str__(self) -> str:
        return str(self.message_with_place)


@dataclass(frozen=True)
class UnplayedDeal(Fault):
    """No game, but a good deal, as in the paper's Table 8."""

    deal: Deal


class Warned(NamedTuple):
    """A valid game that had to be corrected, and what was wrong with it."""

    record: Record
    warning: Fault


Entry: TypeAlias = Record | Warned | Fault
"""What the reader of a format yields for each game."""


class BadGameError(DoudizhuError):
    """Why a game is refused. The code that knows the file and line turns it into a Fault."""

    def __init__(self, cause: Cause, detail: str, turn: int | None = None) -> None:
        super().__init__(detail)
        self.cause = cause
        self.detail = detail
        self.turn = turn

    @classmethod
    def of_move(cls, error: DoudizhuError, turn: int) -> "BadGameError":
        if isinstance(error, BadGameError):
            return cls(error.cause, error.detail, turn)
        if isinstance(error, InvalidMoveError | InvalidCardsError):
            return cls(Cause.NO_COMBINATION, message_of(error), turn)
        cause = Cause.NOT_HELD if isinstance(error, CardsNotHeldError) else Cause.ILLEGAL
        return cls(cause, message_of(error), turn)

    @classmethod
    def of_typed_game(cls, error: DoudizhuError) -> "BadGameError":
        """For a refusal by `read_typed_game`, whose message already names the move."""
        detail = message_of(error)
        if not isinstance(detail, Message) or detail.code != "move_in_list":
            is_deal = isinstance(error, InvalidCardsError)
            return cls(Cause.BAD_DEAL if is_deal else Cause.UNREADABLE, detail)
        is_cards = isinstance(error, InvalidMoveError | InvalidCardsError)
        return cls(Cause.NO_COMBINATION if is_cards else Cause.NO_SEAT, detail)


def read_entry(file: str, line: int, read: Callable[[], UncheckedGame]) -> Entry:
    """Replay the game that `read` gives, and turn a refusal by either into a Fault at this line."""
    try:
        game = read()
        if game.bids == ALL_PASSED and game.rules.auction in (POINTS, ROB):
            return Warned(checked_record(game._replace(bids=())), all_passed_warning(file, line))
        return checked_record(game)
    except BadGameError as error:
        detail = error.detail
        if error.turn is not None:
            detail = Message("at_turn", number=error.turn + 1, reason=detail)
        return Fault(file, line, error.cause, detail)
    except InvalidCardsError as error:
        return Fault(file, line, Cause.BAD_DEAL, message_of(error))
    except DoudizhuError as error:
        return Fault(file, line, Cause.UNREADABLE, message_of(error))


def all_passed_warning(file: str, line: int) -> Fault:
    return Fault(file, line, Cause.ILLEGAL, Message("played_after_passes"))


def parse_moves(items: Iterable[Item], parse: Callable[[Item], Move]) -> list[Move]:
    """Raises BadGameError, with the turn, at the first item that is no move."""
    moves = []
    for turn, item in enumerate(items):
        try:
            moves.append(parse(item))
        except DoudizhuError as error:
            raise BadGameError.of_move(error, turn) from None
    return moves


def checked_record(game: UncheckedGame) -> Record:
    """Raises BadGameError. A game with kickers that its rules forbid gets rules that allow them."""
    deal, moves, rules, bids, agents, doubles, ratings, id_, time = game
    try:
        return Record(
            deal,
            tuple(moves),
            rules,
            bids,
            agents,
            doubles=doubles,
            ratings=ratings,
            id=id_,
            time=time,
        )
    except ReplayError as error:
        if isinstance(error.reason, InvalidMoveError):
            widest = replace(ANY_PRESET, springs=rules.springs, auction=rules.auction)
            return checked_record(game._replace(rules=widest))
        raise BadGameError.of_move(error.reason, error.turn) from None
    except UnfinishedGameError as error:
        raise BadGameError(Cause.UNFINISHED, message_of(error)) from None
    except IllegalMoveError as error:
        raise BadGameError(Cause.ILLEGAL, message_of(error)) from None
