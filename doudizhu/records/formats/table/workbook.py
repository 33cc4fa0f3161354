"""Excel workbooks."""

import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from doudizhu.errors import Message
from doudizhu.records.faults import Cause, Fault, Found
from doudizhu.records.formats.table.layout import MAX_COLUMNS, Row
from doudizhu.records.formats.table.rows import read_sheet
from doudizhu.records.options import ReadOptions

_LAST_ROW = 1 << 20  # Excel's
_EAST_ASIAN_DATES = *range(27, 37), *range(50, 59)  # built-in formats that openpyxl does not list
_DAMAGED = (
    *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError),
    *(SyntaxError, LookupError, ValueError, TypeError, AttributeError, OverflowError),  # in its XML
)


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
