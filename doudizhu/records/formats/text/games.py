"""Cutting the lines of a text into games, and writing a game as text."""

from collections.abc import Iterable, Iterator

from doudizhu.errors import Message
from doudizhu.game.packed.engine import DEALT_CARDS, MAX_HAND, MAX_TURNS, NUM_SEATS, PUBLIC_CARDS
from doudizhu.notation.cards import Notation
from doudizhu.notation.moves import SCORE
from doudizhu.notation.seats import find_seat
from doudizhu.records.faults import Cause, Fault, Found, WrittenGame
from doudizhu.records.fields import Fields
from doudizhu.records.files.lines import Line
from doudizhu.records.formats.shapes import moves_in
from doudizhu.records.formats.text.lines import PUBLIC, Moves, Part, split_line
from doudizhu.records.record import Record


def format_text(record: Record) -> str:
    moves = ";".join(
        f"{turn % NUM_SEATS},{move}" for turn, move in enumerate(record.moves) if not move.is_pass
    )
    return f"Cards: {record.deal}\nGame process: {moves}\n\n"


def read_text(file: str, lines: Iterable[Line | Fault], notation: Notation) -> Iterator[Found]:
    games = _GamesOfDeal(file, 0, notation)
    for item in lines:
        if isinstance(item, Fault):
            yield from games.finish()
            yield item
            games = _GamesOfDeal(file, 0, notation)
            continue
        parts, moves = split_line(*item, notation)
        if parts:
            if not games.takes(parts):
                yield from games.finish()
                games = _GamesOfDeal(file, item[0], notation)
            games.add_parts(parts)
        if moves:
            games.add_moves(moves)
            if len(games.lines) > 2 * MAX_TURNS:  # enough to see this game's end and the next's
                yield games.take_game()
    yield from games.finish()


class _GamesOfDeal:
    """One deal, and the lines of moves that follow it."""

    def __init__(self, file: str, number: int, notation: Notation) -> None:
        self._file, self._number, self._notation = file, number, notation
        self._parts = ["", "", "", ""]
        self._has_moves = False
        self.lines: list[Moves] = []

    def takes(self, parts: list[Part]) -> bool:
        """Whether they are more of this deal, which may have a line for each part."""
        if self._has_moves or not self._number:
            return False
        if len(parts) > 1:
            return not any(self._parts)  # after a label on a line of its own
        place, _ = parts[0]
        return "" in self._parts[:PUBLIC] if place is None else not self._parts[place]

    def add_parts(self, parts: list[Part]) -> None:
        for place, cards in parts:
            self._parts[self._parts.index("") if place is None else place] = cards

    def add_moves(self, line: Moves) -> None:
        if line.is_sure or self.lines:
            self.lines.append(line)
            self._has_moves = True
        elif self.takes([(PUBLIC, "")]) and self._notation.card_count(line.text) == PUBLIC_CARDS:
            self._parts[PUBLIC] = line.text

    def finish(self) -> list[Found]:
        games: list[Found] = []
        if self._number and not self._has_moves:
            games.append(WrittenGame(self._file, self._number, Fields(self._parts, "")))
        while self.lines:
            games.append(self.take_game())
        return games

    def take_game(self) -> Found:
        """From the first of the lines."""
        first, numbers = self.lines[0], []
        if len(self.lines) == 1:
            last, moves, self.lines = first, first.text, []
        else:
            *earlier, last = self._take_lines()
            numbers = [x.number for x in earlier for _ in moves_in(x.text, self._notation).who]
            moves = "\n".join(line.text for line in (*earlier, last))
        if not self._number:
            return Fault(self._file, first.number, Cause.NO_DEAL, Message("moves_without_deal"))
        number = self._number if moves else first.number
        return WrittenGame(self._file, number, Fields(self._parts, moves), [*numbers, last.number])

    def _take_lines(self) -> list[Moves]:
        """Those of the first game, without the titles after it."""
        end = self._end_of_game(0)
        if not self._is_out(self.lines[:end]):  # it may have taken in the next game's lines
            end = next(filter(self._starts_whole_game, range(1, end)), end)
        lines, self.lines = self.lines[:end], self.lines[end:]
        while not lines[-1].is_sure and not self._is_out(lines):
            lines.pop()
        while self.lines and not self.lines[0].is_sure:
            del self.lines[0]
        return lines

    def _starts_whole_game(self, start: int) -> bool:
        line = self.lines[start]
        leaders = moves_in(line.text, self._notation).who[:1] if line.is_sure else ()
        is_led = list(map(find_seat, leaders)) == [0]
        return is_led and self._is_out(self.lines[start : self._end_of_game(start)])

    def _end_of_game(self, start: int) -> int:
        """Found by counting cards, so that it is right for a game with an illegal move too."""
        lines = self.lines[start:]
        steps = zip(lines, lines[1:], self._fewest_left(lines), strict=False)
        for end, (line, after, fewest) in enumerate(steps, start + 1):
            if fewest <= 0 or after.opens_game or SCORE.search(line.text):
                return end
        return len(self.lines)

    def _is_out(self, lines: list[Moves]) -> bool:
        return [*self._fewest_left(lines)][-1] == 0

    def _fewest_left(self, lines: list[Moves]) -> Iterator[int]:
        """The cards in the shortest hand after each line."""
        left, seat = [MAX_HAND, DEALT_CARDS, DEALT_CARDS], -1
        for line in lines:
            for who, cards, _ in zip(*moves_in(line.text, self._notation), strict=True):
                named, count = find_seat(who), self._notation.card_count(cards)
                seat = (seat + 1) % NUM_SEATS if named is None else named
                if count is None and who:  # a typo
                    count = len(cards.split() if " " in cards else cards)
                left[seat] -= count or 0
            yield min(left)
