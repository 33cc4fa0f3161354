"""From rows of cells to the fields of games, whatever kind of file the rows came from."""

import functools
import itertools
import operator
import re
from collections.abc import Iterable, Iterator
from typing import Any

from doudizhu.errors import DoudizhuError, Message
from doudizhu.game.auction import AUCTIONS
from doudizhu.game.rules import Rules
from doudizhu.records.cells import has_no_value, text_of
from doudizhu.records.faults import Fault, Found, WrittenGame
from doudizhu.records.fields import Fields, written_in
from doudizhu.records.formats.shapes import holds_cards, is_nested
from doudizhu.records.formats.table.layout import (
    HEAD_ROWS,
    Cells,
    Row,
    Table,
    Texts,
    find_table,
    is_complete,
    layout_of,
    texts_of,
)
from doudizhu.records.formats.text.games import read_text
from doudizhu.records.options import FIELDS, HANDS, ReadOptions

_SHORTEST_MOVES = 20
_COMMA_IN_THOUSANDS = re.compile(r"\s*-?[1-9]\d{0,2},\d{3}\s*")


class RowReader:
    """Reads the rows under one header."""

    def __init__(self, table: Table) -> None:
        self._layout, _, self._delimiter = table
        self._width = len(_trimmed(table.header))
        self._padding = [None] * (max(table.layout.values()) + 1)
        self._pick = operator.itemgetter(*(table.layout.get(field, -1) for field in FIELDS))
        self._cards = [table.layout[x] for x in (*HANDS, "deal", "moves") if x in table.layout]
        self._last_deal: Any = ""

    def has_cards(self, cells: Cells) -> bool:
        return any(holds_cards(str(cells[place])) for place in self._cards if place < len(cells))

    def is_commented_out(self, cells: Cells) -> bool:
        """A mark before cards makes a comment. Before anything else, it may start an id."""
        first = cells[0] if cells else None
        if not isinstance(first, str) or not first.startswith(("#", "//")):
            return False
        return holds_cards(first) and (0 in self._cards or not self.has_cards(cells))

    def game(self, file: str, line: int, cells: Cells) -> Found:
        try:
            return WrittenGame(file, line, self.fields(cells))
        except DoudizhuError as error:
            return Fault.of(file, line, error)

    def fields(self, cells: Cells) -> Fields:
        if self._delimiter and len(cells) > self._width > 0:
            cells = self._with_moves_joined(cells)
        picked = self._pick([*cells, *self._padding])
        hands, players, ratings = picked[:3], picked[3:6], picked[6:9]
        id_, time, public, landlord, bids, doubles, moves, auto, deal, rules = picked[9:]
        if "deal" not in self._layout:
            self._last_deal = list(map(written_in, hands))
        elif deal:  # a blank cell repeats the deal above
            self._last_deal = written_in(deal)
        if not any(self._last_deal):
            raise DoudizhuError(Message("row_without_deal"))
        if is_nested(moves) or is_nested(self._last_deal):
            raise DoudizhuError(Message("nested_logs"))
        if self._delimiter in (",", "|"):  # where the decimal mark is a point
            ratings = list(map(_without_thousands_comma, ratings))
        declared, auction = _rules_named(text_of(rules))
        return Fields.of_cells(
            self._last_deal,
            moves,
            public=public,
            landlord=landlord,
            players=players,
            ratings=ratings,
            bids=bids,
            doubles=doubles,
            auto=auto,
            id=id_,
            time=time,
            rules=declared,
            auction=auction,
        )

    def _with_moves_joined(self, cells: Cells) -> Cells:
        """Moves that were written without quotes spill into the cells after theirs."""
        texts, start = list(map(text_of, cells)), self._layout["moves"]
        if start >= self._width or len(texts[start]) >= _SHORTEST_MOVES:
            return cells
        end = start + 1 + max(len(_trimmed(texts)) - self._width, 0)
        return [*texts[:start], self._delimiter.join(texts[start:end]), *texts[end:]]


def read_sheet(name: str, rows: Iterator[Row], options: ReadOptions) -> Iterator[Found]:
    """Rows that are already cut into cells."""
    first = list(itertools.islice(rows, HEAD_ROWS))
    table = find_table(name, [(line, texts_of(cells)) for line, cells in first], options)
    rows = itertools.chain(first, rows)
    if isinstance(table, Table):
        yield from read_rows(name, rows, table, options)
    elif table:
        yield table
    else:  # the paper's text, pasted into cells
        texts = ((number, "\t".join(texts_of(cells))) for number, cells in rows)
        lines = ((number, line) for number, text in texts for line in text.splitlines())
        yield from read_text(name, lines, options.notation)


def read_rows(
    file: str, rows: Iterable[Row | Fault], table: Table, options: ReadOptions
) -> Iterator[Found]:
    """Each row is a game, unless it is a header, a title or a comment."""
    reader, is_above_table, titles = RowReader(table), True, []
    for row in rows:
        if isinstance(row, Fault):
            yield row
            continue
        line, cells = row
        if reader.is_commented_out(cells):
            continue
        if not reader.has_cards(cells):
            texts = texts_of(cells)
            if is_complete(layout := layout_of(texts, options.columns)):  # files may be joined
                is_above_table, reader = False, RowReader(Table(layout, texts, table.delimiter))
                continue
            if not any(map(holds_cards, texts)):
                titles += [texts] * is_above_table
                if texts in titles or _is_remark(texts):
                    continue
        is_above_table = False
        yield reader.game(file, line, cells)


def _is_remark(row: Texts) -> bool:
    """Whether a row without cards is blank, a title or a comment."""
    texts = [text for text in row if text.strip("-:=\x1a ")]
    return len(texts) <= 1 or texts[0].startswith(("# ", "//"))


def _without_thousands_comma(cell: object) -> object:
    is_grouped = isinstance(cell, str) and _COMMA_IN_THOUSANDS.fullmatch(cell)
    return str(cell).replace(",", "") if is_grouped else cell


def _trimmed(texts: Texts) -> Texts:
    return [*itertools.dropwhile(operator.not_, reversed(texts))][::-1]


@functools.lru_cache(maxsize=1 << 4)
def _rules_named(name: str) -> tuple[Rules | None, str | None]:
    """A preset, or else an auction."""
    if name.lower() in AUCTIONS:
        return None, name.lower()
    return None if has_no_value(name) else Rules.preset(name.lower()), None
