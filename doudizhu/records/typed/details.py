"""The cells of any kind of table as text, ratings and times."""

import functools
import re
import unicodedata
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal

from doudizhu.errors import DoudizhuError, Message, excerpt
from doudizhu.game.packed.engine import DEALT_CARDS

_NO_VALUE = frozenset({"", "-", "—", "NA", "N/A", "#N/A", "<NA>", "NAN", "NONE", "NULL", "\\N"})
_RANK = re.compile(r"[1-9]|[TJQKA](?![a-z])")
_NO_RANKS = re.compile(r"\d+[-/:.]\d+(?:[-/:.]\d+)+|[A-Z]*[EFGILMNOUVWY][A-Z]*")  # dates, words
_SCORE_OR_COMMENT = re.compile(r"\[[^\[\]]{0,40}-\d[^\[\]]{0,40}\]|\s#.*")
_SPACE_IN_NUMBER = re.compile(r"(?<=\d)[' \u2019](?=\d{3})")
_GROUPED = re.compile(r"-?[1-9]\d{0,2}(?:(?:,\d{3})+(?:\.\d*)?|(?:\.\d{3})+,\d+)")
_SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]")
_DATE = re.compile(r"(?:\d+|[A-Za-z]+)[\s/.年-]+(?:\d+|[A-Za-z]+)[\s/.,月-]+\d+日?")
_CLOCK = re.compile(
    r"[\sT,]*([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d)(\.\d+)?)?\s*([AP]M)?\s*(Z|[+-]\d\d:?\d\d)?",
    re.IGNORECASE,
)
_DATE_GAP = re.compile(r"[\s/.,年月日-]+")
_DATE_ORDERS = "%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %b %Y", "%b %d %Y", "%d %B %Y", "%B %d %Y"


def text_of(cell: object) -> str:
    """Spreadsheets and data frames turn 1001 into 1001.0, and an empty cell into NaN.

    Some databases write Parquet with texts as bytes, and whole numbers as decimals.
    """
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, bytes):
        return cell.decode(errors="replace").strip()
    if isinstance(cell, float | Decimal) and float(cell).is_integer():
        return str(int(cell))
    return "" if cell is None or cell != cell else str(cell)


def has_no_value(text: str) -> bool:
    return text.upper() in _NO_VALUE


def holds_cards(cell: object, fewest: int = DEALT_CARDS) -> bool:
    """Whether it is dense with ranks, as cards in any notation are and titles are not."""
    text = text_of(cell)[:400]
    if len(text) < fewest:
        return False
    ranks = len(_RANK.findall(_NO_RANKS.sub("", text)))
    return ranks >= max(fewest, len(text) / 8)


def without_score(moves: str) -> str:
    """Some writers end the moves with a score like `[12 -6 -6]`, or with a comment."""
    return _SCORE_OR_COMMENT.sub("", moves) if "-" in moves or "#" in moves else moves


def read_rating(cell: object) -> float | None:
    """
    >>> read_rating("2,140"), read_rating("1480,5"), read_rating("#N/A")
    (2140, 1480.5, None)
    """
    if type(cell) is int:
        return cell
    return _rating_in(cell if isinstance(cell, str) else text_of(cell))


@functools.lru_cache(maxsize=1 << 13)
def _rating_in(text: str) -> float | None:
    if has_no_value(text := text.strip()) or _SPREADSHEET_ERROR.fullmatch(text):
        return None
    plain = _SPACE_IN_NUMBER.sub("", unicodedata.normalize("NFKC", text).replace("−", "-"))
    if _GROUPED.fullmatch(plain):  # the first mark parts the thousands
        plain = plain.replace(plain.lstrip("-0123456789")[0], "")
    try:
        rating = float(plain.replace(",", "."))
    except ValueError:
        raise DoudizhuError(Message("not_a_rating", text=excerpt(text))) from None
    return int(rating) if rating.is_integer() else rating


def read_time(cell: object) -> str:
    """In ISO 8601 if the cell can mean only one time, and else as it was typed.

    >>> read_time("2026/3/1 20:15"), read_time("1/3/2026")
    ('2026-03-01T20:15:00', '1/3/2026')
    """
    if isinstance(cell, date):
        return cell.isoformat()
    text = text_of(cell)
    cut = _DATE.match(text)
    day = cut and _iso_date(cut[0])
    clock = _iso_clock(text[cut.end() :]) if cut and day else None
    if clock is None:
        return "" if has_no_value(text) else text
    return f"{day}{clock}"


@functools.lru_cache(maxsize=1 << 12)
def _iso_date(text: str) -> str | None:
    dates = set()
    for order in _DATE_ORDERS:
        with suppress(ValueError):
            dates.add(datetime.strptime(_DATE_GAP.sub(" ", text).strip(), order).date())
    return dates.pop().isoformat() if len(dates) == 1 else None


@functools.lru_cache(maxsize=1 << 12)
def _iso_clock(text: str) -> str | None:
    if not (match := _CLOCK.fullmatch(text)):
        return "" if not text else None
    hour, minute, second, fraction, half, zone = match.groups("")
    hours = int(hour) % 12 + 12 * (half.upper() == "PM") if half else int(hour)
    return f"T{hours:02}:{minute}:{second or '00'}{fraction}{zone}"
