"""How to read records: what a user says of their files, and the fields that a table may have."""

import codecs
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self, TypeAlias

from doudizhu.errors import DoudizhuError, Message, excerpt
from doudizhu.notation.cards import UNTOLD, Jokers, Notation
from doudizhu.support.files import user_path

Columns: TypeAlias = Mapping[str, str]
"""From a field to the header of its column."""

HANDS = ("hand0", "hand1", "hand2")
PLAYERS = ("player0", "player1", "player2")
RATINGS = ("rating0", "rating1", "rating2")
FIELDS = (
    *(*HANDS, *PLAYERS, *RATINGS, "id", "time"),
    *("public", "landlord", "bids", "doubles", "moves", "auto", "deal", "rules"),
)

_NEXT_PAIR = re.compile(r"[,，](?=[^,，=]*=)")  # so that a header may hold a comma


@dataclass(frozen=True)
class ReadOptions:
    sql: Path | None = None
    """A query, whose rows are read after any files."""
    columns: Columns = field(default_factory=dict)
    notation: Notation = UNTOLD
    encoding: str | None = None

    @classmethod
    def of(
        cls,
        *,
        sql: str | os.PathLike[str] | None = None,
        columns: Columns | str | None = None,
        jokers: Jokers = None,
        numbers: str | None = None,
        encoding: str | None = None,
    ) -> Self:
        """From the options as they were given. Raises DoudizhuError for a wrong one."""
        return cls(
            None if sql is None else user_path(sql),
            parse_columns(columns) if isinstance(columns, str) else _checked_columns(columns or {}),
            Notation.of(jokers, numbers),
            _checked_encoding(encoding) if encoding else None,
        )


def parse_columns(text: str) -> dict[str, str]:
    """Read `FIELD=HEADER,...`."""
    columns = {}
    for pair in _NEXT_PAIR.split(text.strip(" ,，")) if text.strip() else ():
        name, _, header = map(str.strip, pair.partition("="))
        if not header or name.lower() in columns:
            raise DoudizhuError(Message("columns_syntax", text=excerpt(pair)))
        columns[name.lower()] = header
    return _checked_columns(columns)


def _checked_columns(columns: Columns) -> dict[str, str]:
    for name in columns:
        if name not in FIELDS:
            choices = ", ".join(FIELDS)
            raise DoudizhuError(Message("unknown_field", name=excerpt(name), choices=choices))
    return {name: str(header) for name, header in columns.items()}


def _checked_encoding(name: str) -> str:
    try:
        bytes(4).decode(name, "backslashreplace")  # which refuses codecs like zlib and idna too
    except (LookupError, ValueError):
        raise DoudizhuError(Message("unknown_encoding", name=excerpt(name))) from None
    return codecs.lookup(name).name
