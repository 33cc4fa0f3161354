"""The `compare` command."""

import json
from pathlib import Path
from typing import Annotated

import typer

from doudizhu.cli.output import AsJson, Force
from doudizhu.errors import DoudizhuError
from doudizhu.support.files import refuse_to_overwrite, user_path


def compare(
    runs: Annotated[list[str], typer.Argument(help="Folders of runs, of matches or of sweeps.")],
    as_json: AsJson = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER",
            file_okay=False,
            help="Also write CSV, JSON and the learning curves here.",
        ),
    ] = None,
    force: Force = False,
) -> None:
    """Set runs or matches side by side, with intervals over their seeds."""
    from doudizhu.support.spreadsheet import csv_text
    from doudizhu.terminal import comparison
    from doudizhu.training import experiments

    if as_json and as_csv:
        raise DoudizhuError("choose one of --json and --csv; --out FOLDER writes both")
    for path in [out / name for name in comparison.FILES] if out else []:
        refuse_to_overwrite(path, force=force)
    groups = experiments.compare(map(user_path, runs))
    if as_json:
        print(json.dumps(comparison.summary(groups)))
    elif as_csv:
        print(csv_text(comparison.csv_rows(groups)), end="")
    else:
        comparison.print_groups(groups)
    if out:
        comparison.write_comparison(groups, user_path(out))
