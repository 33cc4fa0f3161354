"""What commands share: options like --json, and printing a report as text or JSON."""

import json
from typing import Annotated

import typer

from doudizhu.terminal.report import Report

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Force = Annotated[bool, typer.Option("--force", help="Replace the output file if it exists.")]
Seed = Annotated[int, typer.Option(help="The same seed gives the same result.")]
Workers = Annotated[int | None, typer.Option(help="By default one for each core.")]
JokersOption = Annotated[
    str | None,
    typer.Option(metavar="SMALL,BIG", help="How the jokers are spelled, if that is in doubt."),
]
NumbersOption = Annotated[
    str | None,
    typer.Option(metavar="KIND", help="What card numbers are: douzero, ranks, ids or ids13."),
]
EncodingOption = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Of the files' text. UTF-8, -16, -32 and GBK are found."),
]


def print_report(report: Report, as_json: bool) -> None:
    print(json.dumps(report.summary) if as_json else "\n".join(report.lines))
