"""CSV in which users' text stays text."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from doudizhu.support.files import write_bytes


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    """Text that does not start with a letter gets an apostrophe before it.

    A spreadsheet would run =A1 as a formula, and read 007 or 3-1 as a number or a date.
    """
    lines = io.StringIO()
    csv.writer(lines, lineterminator="\n").writerows(map(_cell, row) for row in rows)
    return lines.getvalue()


def write_csv(path: Path, rows: Iterable[Sequence[object]]) -> None:
    """With the mark without which Excel would not read it as UTF-8."""
    write_bytes(path, csv_text(rows).encode("utf-8-sig", "backslashreplace"))


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = value.replace("\r", " ")  # which the writer leaves unquoted
    return text if text[:1].isalpha() or not text else f"'{text}"
