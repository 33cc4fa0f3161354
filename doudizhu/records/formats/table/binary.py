"""Excel workbooks and Parquet files. Their libraries are imported only when one is read."""

import itertools
import struct
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from doudizhu.errors import Message
from doudizhu.records.faults import Cause, Entry, Fault
from doudizhu.records.files.lines import is_compression_bomb
from doudizhu.records.formats.table.columns import Columns
from doudizhu.records.formats.table.header import HEAD_ROWS, find_by_content, find_header
from doudizhu.records.formats.table.rows import Row, RowReader, read_rows
from doudizhu.records.formats.text.games import read_text
from doudizhu.records.typed.details import text_of

_PARQUET_MAGIC = b"PAR1"
_ROWS_PER_BATCH = 1024
_DAMAGED_WORKBOOK = (
    *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError),
    *(SyntaxError, LookupError, ValueError, OverflowError, struct.error),  # in its XML
)


def is_parquet(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_PARQUET_MAGIC)) == _PARQUET_MAGIC


def read_workbook(path: Path, columns: Columns) -> Iterator[Entry]:
    """Every sheet, each with its own header."""
    from doudizhu.records.formats.table.xlsx import read_sheets

    try:
        with zipfile.ZipFile(path) as archive:
            for title, rows in read_sheets(archive):
                name = f"{path}/{''.join(filter(str.isprintable, title))}" if title else str(path)
                yield from _read_sheet(name, rows, columns)
    except _DAMAGED_WORKBOOK:
        yield Fault(str(path), 0, Cause.UNREADABLE, Message("table_damaged", format="xlsx"))


def read_parquet(path: Path, columns: Columns) -> Iterator[Entry]:
    """A row's line is its number, as the header has none."""
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError:
        yield Fault(str(path), 0, Cause.UNSUPPORTED, Message("parquet_needs_pyarrow"))
        return
    try:
        with pyarrow.parquet.ParquetFile(path, buffer_size=1 << 16, pre_buffer=False) as table:
            groups = map(table.metadata.row_group, range(table.num_row_groups))
            unpacked = sum(group.total_byte_size for group in groups)
            if is_compression_bomb(path.stat().st_size, unpacked):
                problem = Message("compression_bomb", format="Parquet")
                yield Fault(str(path), 0, Cause.UNREADABLE, problem)
                return
            batches = table.iter_batches(_ROWS_PER_BATCH, use_threads=False)
            rows = itertools.chain.from_iterable(map(_rows_of_batch, batches))
            header = table.schema_arrow.names
            yield from _read_sheet(str(path), enumerate(itertools.chain([header], rows)), columns)
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError):
        yield Fault(str(path), 0, Cause.UNREADABLE, Message("table_damaged", format="Parquet"))


def _rows_of_batch(batch: Any) -> Iterator[tuple[object, ...]]:
    return zip(*(column.to_pylist() for column in batch.columns), strict=True)


def _read_sheet(name: str, rows: Iterator[Row], columns: Columns) -> Iterator[Entry]:
    head = list(itertools.islice(rows, HEAD_ROWS))
    found = find_header(name, head, columns) or find_by_content(name, head, columns)
    rows = itertools.chain(head, rows)
    if isinstance(found, RowReader):
        yield from read_rows(name, rows, found, columns)
    elif found:
        yield found
    else:  # the paper's text, pasted into cells
        texts = ((number, "\t".join(map(text_of, cells))) for number, cells in rows)
        lines = ((number, line) for number, text in texts for line in text.splitlines())
        yield from read_text(name, lines)
