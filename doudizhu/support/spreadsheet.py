"""CSV in which users' text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from doudizhu.support.files import write_bytes

_WORD_THAT_IS_A_VALUE = re.compile(
    r"true|false|(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?"
    r"|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)[-/., ]*\d[-/., \d]*",
    re.IGNORECASE,
)
_FORMULA_AFTER_SEPARATOR = re.compile(r"(?<=[;\t\n])(?=[ \"]*[-=+@])")  # some split lines there


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    """Text that a spreadsheet could take for something else gets an apostrophe before it.

    It would run =A1 as a formula, and read 007, 3-1, May1990 or TRUE as a value.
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
    text = _FORMULA_AFTER_SEPARATOR.sub("'", text)
    stays_text = text[:1].isalpha() and not _WORD_THAT_IS_A_VALUE.fullmatch(text)
    return text if stays_text or not text else f"'{text}"
