"""The paper's text format: a deal, then `seat,cards` moves with the passes left out."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from doudizhu.errors import DoudizhuError, Message, excerpt
from doudizhu.game.deal import Deal
from doudizhu.game.move import Move
from doudizhu.game.packed.engine import DEALT_CARDS, MAX_HAND, MAX_TURNS, NUM_SEATS
from doudizhu.game.rules import ANY_PRESET
from doudizhu.game.seat import Seat
from doudizhu.game.state import State
from doudizhu.records.faults import BadGameError, Cause, Fault, UnplayedDeal, checked_record
from doudizhu.records.files.lines import Line
from doudizhu.records.formats.text.cards import (
    PLAIN_CLUES,
    parse_deal,
    parse_turns,
    seat_and_count,
    split_tokens,
)
from doudizhu.records.formats.text.syntax import TextLine, split_line
from doudizhu.records.record import Record
from doudizhu.records.unchecked import UncheckedGame

_NO_DEAL = BadGameError(Cause.NO_DEAL, Message("moves_without_deal"))


def format_text(record: Record) -> str:
    moves = ";".join(
        f"{turn % NUM_SEATS},{move}" for turn, move in enumerate(record.moves) if not move.is_pass
    )
    return f"Cards: {record.deal}\nGame process: {moves}\n\n"


def read_text(file: str, lines: Iterable[Line | Fault]) -> Iterator[Record | Fault]:
    games = _GamesOfDeal(file, None)
    for item in lines:
        if isinstance(item, Fault):
            yield from games.finish()
            yield item
            games = _GamesOfDeal(file, None)
        elif line := split_line(*item):
            if line.deal:
                yield from games.finish()
                games = _GamesOfDeal(file, line)
            if line.moves or not line.deal:
                games.add(line)
            if len(games.lines) > 2 * MAX_TURNS:  # enough to see this game's end and the next's
                yield games.take_game()
    yield from games.finish()


class _GamesOfDeal:
    """The lines of moves that follow one deal, cut into games."""

    def __init__(self, file: str, deal_line: TextLine | None) -> None:
        self.file = file
        self.deal_line = deal_line
        self.lines: list[TextLine] = []
        self.deal: Deal | BadGameError = _NO_DEAL
        self.clues = PLAIN_CLUES
        if deal_line:
            try:
                self.deal, self.clues = parse_deal(deal_line.deal)
            except BadGameError as error:
                self.deal = error

    def add(self, line: TextLine) -> None:
        if self.lines or not line.is_doubtful:
            self.lines.append(line)

    def finish(self) -> Iterator[Record | Fault]:
        if self.deal_line and not self.lines:
            place = self.file, self.deal_line.number
            if isinstance(self.deal, BadGameError):
                yield Fault(*place, self.deal.cause, self.deal.detail)
            else:
                detail = Message("deal_without_moves")
                yield UnplayedDeal(*place, Cause.UNFINISHED, detail, self.deal)
        while self.lines:
            yield self.take_game()

    def take_game(self) -> Record | Fault:
        end = self._end_of_game(0)
        game = self._read(0, end)
        if isinstance(game, Fault):
            # An unfinished game may have taken in the next game's lines: cut where that starts.
            for start in range(1, end):
                if self._starts_valid_game(start):
                    end, game = start, self._read(0, start)
                    break
        del self.lines[:end]
        while self.lines and self.lines[0].is_doubtful:
            del self.lines[0]
        return game

    def _starts_valid_game(self, start: int) -> bool:
        if not isinstance(self.deal, Deal) or not self.lines[start].moves.startswith("0,"):
            return False
        try:
            _replay(
                self.deal, self._tokens(self.lines[start : self._end_of_game(start)]), self.clues
            )
        except BadGameError:
            return False
        return True

    def _tokens(self, lines: list[TextLine]) -> list[str]:
        return split_tokens(";".join([line.moves for line in lines]))

    def _end_of_game(self, start: int) -> int:
        """Found by counting cards, so that it is right for a game with an illegal move too."""
        cards_left = [MAX_HAND, DEALT_CARDS, DEALT_CARDS]
        for end in range(start + 1, len(self.lines)):
            if self.lines[end].opens_game or self.lines[end - 1].closes_game:
                return end
            for token in split_tokens(self.lines[end - 1].moves):
                with suppress(BadGameError):
                    seat, count = seat_and_count(token, self.clues)
                    cards_left[seat] -= count
            if min(cards_left) <= 0:
                return end
        return len(self.lines)

    def _read(self, start: int, end: int) -> Record | Fault:
        lines = self.lines[start:end]
        if isinstance(self.deal, BadGameError):
            line_at_fault = self.deal_line or lines[0]
            return Fault(self.file, line_at_fault.number, self.deal.cause, self.deal.detail)
        tokens = self._tokens(lines)
        try:
            return _replay(self.deal, tokens, self.clues)
        except BadGameError as error:
            if error.turn is None:
                return Fault(self.file, lines[-1].number, error.cause, error.detail)
            written = [(line.number, token) for line in lines for token in split_tokens(line.moves)]
            number, token = written[error.turn]
            detail = Message(
                "move_in_list", number=error.turn + 1, text=excerpt(token), reason=error.detail
            )
            detail = _with_order_hint(detail, self.deal, tokens, self.clues)
            return Fault(self.file, number, error.cause, detail)


def _replay(deal: Deal, tokens: list[str], clues: int) -> Record:
    """The record, or the first fault, whose `turn` is then an index into `tokens`."""
    moves: list[Move] = []
    misread = None
    try:
        for index, token in enumerate(tokens[: MAX_TURNS + 1]):  # noqa: B007
            moves += parse_turns(token, len(moves) % NUM_SEATS, clues)
    except DoudizhuError as error:
        misread = BadGameError.of_move(error, index)
    while moves and moves[-1].is_pass:  # some writers let the others pass after the last card
        moves.pop()
    try:
        record = checked_record(UncheckedGame(deal, moves))
    except BadGameError as error:
        if error.turn is None:
            raise (misread or error) from None
        index, turns = -1, 0
        while turns <= error.turn:
            index += 1
            turns += len(parse_turns(tokens[index], turns % NUM_SEATS, clues))
        detail = error.detail
        at_implied_pass = error.turn < turns - 1
        if at_implied_pass and not State(deal, moves[: error.turn], ANY_PRESET).is_over:
            detail = Message("out_of_turn", seat=Seat(error.turn % NUM_SEATS))
        raise BadGameError(error.cause, detail, index) from None
    if misread:
        raise misread
    return record


def _with_order_hint(detail: Message, deal: Deal, tokens: list[str], clues: int) -> Message:
    """If the moves are legal with another hand as the landlord's, say which."""
    for landlord in range(1, NUM_SEATS) if deal.public else ():
        with suppress(BadGameError):
            _replay(deal.rotated(landlord), tokens, clues)
            return Message("hands_out_of_order", reason=detail, number=landlord + 1)
    return detail
