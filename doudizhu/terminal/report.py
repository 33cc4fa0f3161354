"""A command's result in both of its forms, and plain-text columns."""

from collections.abc import Sequence
from typing import Any, NamedTuple


class Report(NamedTuple):
    summary: dict[str, Any]
    """What --json prints."""
    lines: list[str]


def columns(rows: Sequence[Sequence[object]]) -> list[str]:
    """A line for each row, with the columns aligned on the left."""
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, map(str, row), widths)).rstrip() for row in rows]
