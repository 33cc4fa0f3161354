"""What commands share: options like --json, and printing a report as text or JSON."""

import json
from typing import Annotated

import typer

from doudizhu.terminal.poker.report import Report

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Seed = Annotated[int, typer.Option(help="The same seed gives the same result.")]
Workers = Annotated[int | None, typer.Option(help="By default one for each core.")]


def print_report(report: Report, as_json: bool) -> None:
    print(json.dumps(report.summary) if as_json else "\n".join(report.lines))
