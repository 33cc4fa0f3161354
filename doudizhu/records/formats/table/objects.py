"""JSON objects as the rows of a table: their keys are the headers."""

from typing import Any

from doudizhu.errors import DoudizhuError, Message
from doudizhu.records.formats.table.columns import Columns
from doudizhu.records.formats.table.layout import (
    check_mapped,
    guess_layout,
    is_complete,
    layout_of,
    unknown_header,
)
from doudizhu.records.formats.table.rows import RowReader
from doudizhu.records.unchecked import UncheckedGame

_MAX_READERS = 64


class ObjectReader:
    """For the objects of one file, whose keys may differ from row to row."""

    def __init__(self, columns: Columns) -> None:
        self._columns = columns
        self._readers: dict[tuple[str, ...], RowReader | None] = {}
        self._widest: tuple[str, ...] = ()

    def game(self, row: dict[str, Any]) -> UncheckedGame | None:
        """None if the keys do not name the cards."""
        if (keys := tuple(row)) not in self._readers:
            if len(self._readers) == _MAX_READERS:
                self._readers.clear()
            layout = layout_of(keys, self._columns)
            self._readers[keys] = RowReader(layout) if is_complete(layout) else None
            if is_complete(layout):
                self._widest = max(self._widest, keys, key=len)
        reader = self._readers[keys]
        return reader.game(list(row.values())) if reader else None

    def refusal(self, row: dict[str, Any]) -> DoudizhuError:
        """For an object that is a game of no format."""
        keys, guess = list(row), guess_layout(list(row.values()))
        if not guess:
            return DoudizhuError(Message("json_not_a_game"))
        check_mapped(keys, self._columns)
        return DoudizhuError(unknown_header(keys, guess, layout_of(keys, self._columns)))

    def check_mapped(self) -> None:
        """At the end, since any one row may leave out a key."""
        if self._widest:
            check_mapped(self._widest, self._columns)
