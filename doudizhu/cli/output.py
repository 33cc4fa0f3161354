"""What commands share: options like --json, and the two ways to print."""

import json
from collections.abc import Iterable, Sequence
from typing import Annotated, Any

import typer

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Seed = Annotated[int, typer.Option(help="The same seed gives the same result.")]
Workers = Annotated[int | None, typer.Option(help="By default one for each core.")]


def report(as_json: bool, summary: dict[str, Any], lines: Iterable[str]) -> None:
    print(json.dumps(summary) if as_json else "\n".join(lines))


def columns(rows: Sequence[Sequence[object]]) -> list[str]:
    """Rows of cells, lined up on the left."""
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, map(str, row), widths)).rstrip() for row in rows]
