"""From rows of cells to games, whatever kind of file the rows came from."""

import functools
import itertools
import operator
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeAlias, cast

from doudizhu.errors import DoudizhuError, Message, excerpt
from doudizhu.game.auction import AUCTIONS
from doudizhu.game.notation import read_hands
from doudizhu.game.rules import STANDARD, Rules
from doudizhu.records.faults import (
    BadGameError,
    Cause,
    Entry,
    Fault,
    UnplayedDeal,
    read_entry,
)
from doudizhu.records.files.lines import Line
from doudizhu.records.formats.table.columns import FIELDS, Columns
from doudizhu.records.formats.table.layout import (
    Cells,
    Layout,
    is_complete,
    layout_of,
)
from doudizhu.records.formats.text.games import read_text
from doudizhu.records.typed.details import has_no_value, holds_cards, text_of, without_score
from doudizhu.records.typed.game import deal_parts, read_typed_game, seated_deal
from doudizhu.records.unchecked import UncheckedGame

Row: TypeAlias = tuple[int, Cells]
"""With the number of its first line."""

_SHORTEST_MOVES = 20
_THOUSANDS_OR_DECIMAL = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")


class RowReader:
    """Reads the rows under one header."""

    def __init__(self, layout: Layout, header: Cells = (), delimiter: str = "") -> None:
        self._layout, self.delimiter = layout, delimiter
        self._width = len(_trimmed(list(map(text_of, header))))
        self._padding = [None] * (max(layout.values()) + 1)
        self._pick = operator.itemgetter(*(layout.get(field, -1) for field in FIELDS))
        self._has_deal = "deal" in layout
        self._last_deal: Any = ""

    def entry(self, file: str, line: int, cells: Cells) -> Entry:
        entry = read_entry(file, line, functools.partial(self.game, cells))
        if isinstance(entry, Fault) and entry.detail == Message("deal_without_moves"):
            with suppress(DoudizhuError):
                deal = seated_deal(read_hands(*map(text_of, deal_parts(self._last_deal))), 0)
                return UnplayedDeal(file, line, entry.cause, entry.detail, deal)
        return entry

    def game(self, cells: Cells) -> UncheckedGame:
        if self.delimiter and len(cells) > self._width > 0:
            cells = self._with_moves_joined(cells)
        fields = self._pick([*cells, *self._padding])
        players, ratings, hands = fields[2:5], fields[5:8], fields[8:11]
        id_, time, public, landlord, bids, doubles, moves, deal, rules = fields[:2] + fields[11:]
        if self.delimiter in (";", "\t", ""):
            _refuse_ambiguous_numbers(ratings)
        if not self._has_deal:
            self._last_deal = list(map(_cards, hands))
        elif deal:  # a blank cell repeats the deal above
            self._last_deal = _cards(deal)
        if not self._last_deal or not any(self._last_deal):
            raise BadGameError(Cause.NO_DEAL, Message("row_without_deal"))
        if not (moves := _cards(moves)):
            raise BadGameError(Cause.UNFINISHED, Message("deal_without_moves"))
        try:
            return read_typed_game(
                self._last_deal,
                without_score(moves) if isinstance(moves, str) else moves,
                public=_cards(public),
                landlord=landlord,
                bids=bids,
                doubles=doubles,
                players=players,
                ratings=ratings,
                id=id_,
                time=time,
                rules=_rules_named(text_of(rules)) if rules else STANDARD,
            )
        except DoudizhuError as error:
            raise BadGameError.of_typed_game(error) from None

    def as_text(self, cells: Cells) -> str:
        """The line of a row that may be the paper's text, joined to a table of deals; else ""."""
        texts, delimiter = _trimmed(list(map(text_of, cells))), self.delimiter
        if not delimiter or not self._has_deal:
            return ""
        if len(texts) > 1 and (delimiter == "\t" or any(delimiter in text for text in texts)):
            return ""
        is_game_without_cards = len(texts) == self._width > 2 and any(map(has_no_value, texts))
        return "" if is_game_without_cards else delimiter.join(texts)

    def _with_moves_joined(self, cells: Cells) -> Cells:
        """Moves that were written without quotes spill into the cells after theirs."""
        texts, start = list(map(text_of, cells)), self._layout["moves"]
        if start >= self._width or len(texts[start]) >= _SHORTEST_MOVES:
            return cells
        end = start + 1 + len(_trimmed(texts)) - self._width
        return [*texts[:start], self.delimiter.join(texts[start:end]), *texts[end:]]


def read_rows(
    file: str, rows: Iterable[Row | Fault], reader: RowReader, columns: Columns
) -> Iterator[Entry]:
    """Each row is a game, a header, a title or a comment, or else a Fault."""
    items = _entries_and_text(file, rows, reader, columns)
    for is_text, run in itertools.groupby(items, lambda item: type(item) is tuple):
        lines_or_entries = cast(Any, run)
        yield from read_text(file, lines_or_entries) if is_text else lines_or_entries


def _entries_and_text(
    file: str, rows: Iterable[Row | Fault], reader: RowReader, columns: Columns
) -> Iterator[Entry | Line]:
    is_above_table, titles = True, []
    for row in rows:
        if isinstance(row, Fault):
            yield row
            continue
        line, cells = row
        entry = reader.entry(file, line, cells)
        if not isinstance(entry, Fault):
            is_above_table = False
            yield entry
        elif is_complete(layout := layout_of(cells, columns)):  # files may have been joined
            is_above_table, reader = False, RowReader(layout, cells, reader.delimiter)
        elif text := reader.as_text(cells):
            yield line, text
        elif is_above_table and not any(map(holds_cards, cells)):
            titles.append(cells)
        elif cells not in titles and not _is_remark(cells):
            is_above_table = False
            yield entry


def _is_remark(cells: Cells) -> bool:
    """Whether a row that is no game is blank, a title or a comment."""
    texts = [text for text in map(text_of, cells) if text.strip("-:=\x1a ")]
    if any(map(holds_cards, texts)):  # there, a first cell like "# 2" may be an id
        return texts[0].startswith(("#", "//")) and holds_cards(texts[0])
    return len(texts) <= 1 or texts[0].startswith(("# ", "//"))


def _refuse_ambiguous_numbers(cells: Cells) -> None:
    """Text between semicolons or tabs, or in a typed file, may follow either convention."""
    for text in cells:
        if not isinstance(text, str) or not _THOUSANDS_OR_DECIMAL.fullmatch(text):
            continue
        whole, decimal = re.sub("[.,]", "", text), f"{float(text.replace(',', '.')):g}"
        decimal += "0" * bool(_THOUSANDS_OR_DECIMAL.fullmatch(decimal))
        problem = Message("ambiguous_number", text=excerpt(text), whole=whole, decimal=decimal)
        raise BadGameError(Cause.UNREADABLE, problem)


def _trimmed(texts: list[str]) -> Sequence[str]:
    return [*itertools.dropwhile(operator.not_, reversed(texts))][::-1]


def _cards(cell: object) -> Any:
    if isinstance(cell, list):
        return cell
    text = cell.strip() if isinstance(cell, str) else text_of(cell)
    return "" if len(text) <= len("#N/A") and has_no_value(text) else text


@functools.lru_cache(maxsize=1 << 4)
def _rules_named(name: str) -> Rules:
    if name.lower() in AUCTIONS:
        return replace(STANDARD, auction=name.lower())
    return STANDARD if has_no_value(name) else Rules.preset(name.lower())
