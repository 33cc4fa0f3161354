"""The fields of a table, and the headers that stand for them."""

import re
from collections.abc import Mapping
from typing import TypeAlias

from doudizhu.errors import DoudizhuError, Message, excerpt

Columns: TypeAlias = Mapping[str, str]
"""From a field to the header of its column."""

HANDS = ("hand0", "hand1", "hand2")
PLAYERS = ("player0", "player1", "player2")
RATINGS = ("rating0", "rating1", "rating2")
FIELDS = (
    *("id", "time", *PLAYERS, *RATINGS, *HANDS),
    *("public", "landlord", "bids", "doubles", "moves", "deal", "rules"),
)

_NEXT_PAIR = re.compile(r"[,，](?=[^,，=]*=)")  # so that a header may hold a comma


def parse_columns(text: str) -> dict[str, str]:
    """Read `FIELD=HEADER,...`."""
    columns = {}
    for pair in _NEXT_PAIR.split(text.strip(" ,，")) if text.strip() else ():
        field, _, header = map(str.strip, pair.partition("="))
        if not header or field.lower() in columns:
            raise DoudizhuError(Message("columns_syntax", text=excerpt(pair)))
        columns[field.lower()] = header
    return checked_columns(columns)


def checked_columns(columns: Columns | None) -> dict[str, str]:
    for field in columns or ():
        if field not in FIELDS:
            choices = ", ".join(FIELDS)
            raise DoudizhuError(Message("unknown_field", name=excerpt(field), choices=choices))
    return {field: str(header) for field, header in (columns or {}).items()}
