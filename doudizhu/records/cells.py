"""The cells of any kind of table as text, ratings and times."""

import functools
import re
import unicodedata
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from decimal import Decimal

from doudizhu.errors import DoudizhuError, Message, excerpt

_NO_VALUE = frozenset({"", "-", "—", "NA", "N/A", "#N/A", "<NA>", "NAN", "NONE", "NULL", "\\N"})
_SPACE_IN_NUMBER = re.compile(r"(?<=\d)[' \u2019](?=\d{3})")
_THOUSANDS_OR_DECIMAL = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?:(?:,\d{3})+(?:\.\d*)?|(?:\.\d{3})+(?:,\d*)?)")
_SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]")

_LONGEST_TIME = 64
_NUMBERS_IN_A_DATE = 3
_YEAR = re.compile(r"(?<![\d.:+])\d{4}(?!\d)|(?<=\d\.\d\.)\d{4}|(?<=\.\d\d\.)\d{4}")
_CHINESE_DATE = str.maketrans("年月日", "-- ")
_NAME_BEFORE_OFFSET = re.compile(r"(?:GMT|UTC)\s*(?=[+-])", re.I)  # dateutil would reverse the sign
_CLOCK = re.compile(r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?\s*(?:[AP]M)?\s*(?:[+-]\d\d?:?\d*)?", re.I)
_DEFAULTS = datetime(2000, 1, 1), datetime(2004, 3, 2, 1)


def text_of(cell: object) -> str:
    """Spreadsheets and data frames turn 1001 into 1001.0, and an empty cell into NaN.

    Some databases write Parquet with texts as bytes, and whole numbers as decimals.
    """
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, bytes):
        try:
            return cell.decode().strip()
        except UnicodeDecodeError:
            raise DoudizhuError(Message("cell_not_text", text=excerpt(cell))) from None
    if isinstance(cell, float | Decimal) and float(cell).is_integer():
        return str(int(cell))
    return "" if cell is None or cell != cell else str(cell)


def has_no_value(text: str) -> bool:
    return len(text) <= len("#N/A") and text.upper() in _NO_VALUE


def read_rating(cell: object) -> float | None:
    """
    >>> read_rating("2,140.5"), read_rating("1480,5"), read_rating("#N/A")
    (2140.5, 1480.5, None)
    """
    if type(cell) is int:
        return cell
    if isinstance(cell, float | Decimal) and cell == cell:
        return _whole_if_possible(float(cell))
    return _rating_in(text_of(cell))


@functools.lru_cache(maxsize=1 << 13)
def _rating_in(text: str) -> float | None:
    if has_no_value(text) or _SPREADSHEET_ERROR.fullmatch(text):
        return None
    plain = _SPACE_IN_NUMBER.sub("", unicodedata.normalize("NFKC", text).replace("−", "-"))
    if _THOUSANDS_OR_DECIMAL.fullmatch(plain):
        whole, decimal = re.sub("[.,]", "", plain), f"{float(plain.replace(',', '.')):g}"
        decimal += "0" * bool(_THOUSANDS_OR_DECIMAL.fullmatch(decimal))
        problem = Message("ambiguous_number", text=excerpt(text), whole=whole, decimal=decimal)
        raise DoudizhuError(problem)
    if _GROUPED.fullmatch(plain):  # the first mark parts the thousands
        plain = plain.replace(plain.lstrip("-+0123456789")[0], "")
    try:
        return _whole_if_possible(float(plain.replace(",", ".")))
    except ValueError:
        raise DoudizhuError(Message("not_a_rating", text=excerpt(text))) from None


def _whole_if_possible(number: float) -> float:
    return int(number) if number.is_integer() else number


def read_time(cell: object) -> str:
    """In ISO 8601 if the cell can mean only one time, and else as it was typed.

    >>> read_time("2026/3/1 20:15"), read_time("1/3/2026")
    ('2026-03-01T20:15:00', '1/3/2026')
    """
    if isinstance(cell, date):
        return cell.isoformat()
    text = text_of(cell)
    if has_no_value(text):
        return ""
    return (len(text) <= _LONGEST_TIME and _YEAR.search(text) and _iso_time(text)) or text


@functools.lru_cache(maxsize=1 << 12)
def _iso_time(text: str) -> str | None:
    """What is read the same with either order of day and month, and with any default, is sure."""
    from dateutil import parser  # which plain text has no use for

    text = _NAME_BEFORE_OFFSET.sub("", text.translate(_CHINESE_DATE))
    if len(re.findall(r"\d+", _CLOCK.sub(" ", text, 1))) > _NUMBERS_IN_A_DATE:
        return None  # dateutil would take the 15 in 20-15-00 for a time zone
    day_first = not text[:4].isdecimal()
    try:
        one = parser.parse(text, default=_DEFAULTS[0], tzinfos=_zone)
        other = parser.parse(text, default=_DEFAULTS[1], tzinfos=_zone, dayfirst=day_first)
        if one.date() != other.date():
            return None
        return (one if one == other else one.date()).isoformat()
    except (ValueError, ArithmeticError):
        return None


def _zone(name: str | None, offset: int | None) -> tzinfo | None:
    if offset is None and name:
        raise ValueError(name)  # CST is in China, and in America
    if offset is None:
        return None
    return timezone(timedelta(seconds=offset)) if offset else UTC
