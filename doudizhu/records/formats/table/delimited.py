"""CSV and TSV."""

import csv
import itertools
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence

from doudizhu.errors import Message
from doudizhu.game.packed.engine import MAX_TURNS
from doudizhu.records.faults import Cause, Fault
from doudizhu.records.files.lines import Line
from doudizhu.records.formats.table.columns import Columns
from doudizhu.records.formats.table.header import HEAD_ROWS, find_by_content, find_header
from doudizhu.records.formats.table.rows import Row, RowReader
from doudizhu.records.typed.details import holds_cards

MAX_ROW_LINES = 2 * MAX_TURNS
MAX_COLUMNS = 1000
"""Those after so many are not searched for a field."""

_DELIMITERS = "\t,;|，"
_STARTS_MOVES = re.compile(r"\s*(?:game process[:：]\s*)?[012]\s*[,，、]", re.IGNORECASE)


def find_table(
    file: str, head: Sequence[Line], columns: Columns
) -> tuple[str, RowReader | Fault] | None:
    """The delimiter under which these first lines are a table of games, and its reader."""
    # Only a header, quotes or tabs tell a table from the paper's text, with its commas.
    telling = [text for _, text in head if '"' in text or "\t" in text or _may_be_header(text)]
    heads = {
        delimiter: [
            (row[0], row[1][:MAX_COLUMNS])
            for row in itertools.islice(split_rows(file, head, delimiter), HEAD_ROWS)
            if not isinstance(row, Fault)
        ]
        for delimiter in _DELIMITERS
        if any(delimiter in text for text in telling)
    }
    findings = itertools.chain(
        ((one, find_header(file, rows, columns, one)) for one, rows in heads.items()),
        ((one, find_by_content(file, rows, columns, one)) for one, rows in heads.items()),
    )
    return next(((delimiter, found) for delimiter, found in findings if found), None)


def _may_be_header(line: str) -> bool:
    return not _STARTS_MOVES.match(line) and not holds_cards(line)


def split_rows(file: str, lines: Iterable[Line | Fault], delimiter: str) -> Iterator[Row | Fault]:
    """A quote that is never closed spoils its own line only."""
    source = _LineSource(lines)
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        source.taken.clear()
        row: Row | Fault | None = None
        try:
            if (cells := next(reader, None)) is not None:
                row = source.taken[0][0], cells
        except csv.Error:
            row = _row_of_one_line(file, source.taken[0], delimiter)
            source.again.extendleft(reversed(source.taken[1:]))
        while source.faults:
            yield source.faults.popleft()
        if row is None:
            return
        yield row


def _row_of_one_line(file: str, line: Line, delimiter: str) -> Row | Fault:
    number, text = line
    try:
        return number, next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        problem = Message("cell_too_long", most=csv.field_size_limit())
        return Fault(file, number, Cause.UNREADABLE, problem)


class _LineSource:
    """Feeds the CSV parser, and remembers the lines of the row that it is reading."""

    def __init__(self, lines: Iterable[Line | Fault]) -> None:
        self._lines = iter(lines)
        self.taken: list[Line] = []
        self.again: deque[Line] = deque()
        self.faults: deque[Fault] = deque()

    def __iter__(self) -> Iterator[str]:
        return self

    def __next__(self) -> str:
        if len(self.taken) >= MAX_ROW_LINES:
            raise csv.Error
        line = self.again.popleft() if self.again else next(self._lines)
        while isinstance(line, Fault):
            self.faults.append(line)
            line = next(self._lines)
        self.taken.append(line)
        return line[1] + "\n"
