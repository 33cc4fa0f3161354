"""Tables as spreadsheet programs save them: CSV, TSV and Excel workbooks."""

import csv
import itertools
import re
import warnings
import zipfile
import zlib
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from doudizhu.errors import Message
from doudizhu.game.packed.engine import MAX_TURNS
from doudizhu.records.faults import Cause, Fault, Found
from doudizhu.records.files.lines import Line
from doudizhu.records.formats.shapes import holds_cards
from doudizhu.records.formats.table.layout import (
    HEAD_ROWS,
    MAX_COLUMNS,
    Row,
    Table,
    find_by_content,
    find_by_header,
    texts_of,
)
from doudizhu.records.formats.table.rows import read_sheet
from doudizhu.records.options import ReadOptions

MAX_ROW_LINES = 2 * MAX_TURNS

_DELIMITERS = "\t,;|，"
_STARTS_MOVES = re.compile(r"\s*(?:game process[:：]\s*)?[012]\s*[,，、]", re.IGNORECASE)
_LAST_ROW = 1 << 20  # Excel's
_EAST_ASIAN_DATES = *range(27, 37), *range(50, 59)  # built-in formats that openpyxl does not list
_DAMAGED = (
    *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError),
    *(SyntaxError, LookupError, ValueError, TypeError, AttributeError, OverflowError),  # in its XML
)


def find_delimited(file: str, head: Sequence[Line], options: ReadOptions) -> Table | Fault | None:
    """The table that these first lines are under some delimiter."""
    # Only a header, quotes or tabs tell a table from the paper's text, with its commas.
    telling = [text for _, text in head if '"' in text or "\t" in text or _may_be_header(text)]
    heads = {
        delimiter: [
            (row[0], texts_of(row[1]))
            for row in itertools.islice(split_rows(file, head, delimiter), HEAD_ROWS)
            if not isinstance(row, Fault)
        ]
        for delimiter in _DELIMITERS
        if any(delimiter in text for text in telling)
    }
    for find, (delimiter, rows) in itertools.product(
        (find_by_header, find_by_content), heads.items()
    ):
        if found := find(file, rows, options):
            return found if isinstance(found, Fault) else found._replace(delimiter=delimiter)
    return None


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


def read_workbook(path: Path, options: ReadOptions) -> Iterator[Found]:
    """Every sheet, each with its own header. A formula gives the value that was saved with it."""
    import openpyxl  # which is slow to import

    openpyxl.styles.numbers.BUILTIN_FORMATS.update(dict.fromkeys(_EAST_ASIAN_DATES, "yyyy-mm-dd"))
    warnings.filterwarnings("ignore", module="openpyxl")  # about styles that it would not save
    try:
        with (
            path.open("rb") as file,
            closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book,
        ):
            for sheet in book.worksheets:
                title = "".join(filter(str.isprintable, sheet.title))
                name = f"{path}/{title}" if len(book.worksheets) > 1 else str(path)
                yield from read_sheet(name, _rows(sheet), options)
    except _DAMAGED:
        yield Fault(str(path), 0, Cause.UNREADABLE, Message("table_damaged", format="xlsx"))


def _rows(sheet: Any) -> Iterator[Row]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # which some programs state wrongly
    for number, cells in zip(range(1, _LAST_ROW + 1), sheet.values, strict=False):
        if any(cells):
            yield number, [unescape(x) if isinstance(x, str) else x for x in cells[:MAX_COLUMNS]]
