"""The `doudizhu records` commands."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from doudizhu.cli.output import AsJson, Workers
from doudizhu.support.files import refuse_to_overwrite, user_path

if TYPE_CHECKING:
    from doudizhu.records.faults import Fault
    from doudizhu.records.record import Record

app = typer.Typer(help="Check, summarise, convert and generate game records.", no_args_is_help=True)

Paths = Annotated[list[str], typer.Argument(help="Files, folders or globs, in any record format.")]
RecordsOut = Annotated[
    Path, typer.Option(help="Ends in .txt (the paper's), .jsonl, either with .gz, or .ddz (store).")
]


@app.command()
def check(
    paths: Paths,
    as_json: AsJson = False,
) -> None:
    """Replay every game, and report each bad one. Exits with 1 if there are any."""
    from doudizhu.records.faults import Fault, Warned
    from doudizhu.records.reader import read_entries
    from doudizhu.support.progress import track_games

    scores, faults, warnings = [], [], []
    for game in track_games(read_entries(*paths), "Checking"):
        if isinstance(game, Fault):
            faults.append(game)
        elif isinstance(game, Warned):
            warnings.append(game.warning)
            scores.append(game.record.score)
        else:
            scores.append(game.score)
    if as_json:
        reports = {"errors": _as_json(faults), "warnings": _as_json(warnings)}
        print(json.dumps({"valid": len(scores), "scores": scores, **reports}))
    else:
        for warning in warnings:
            print(f"{warning.file}:{warning.line}: warning: {warning.detail}")
        for fault in faults:
            print(fault)
        warned = f" ({len(warnings):,} with a warning)" if warnings else ""
        print(f"{len(scores):,} valid{warned}, {len(faults):,} not")
    raise typer.Exit(1 if faults else 0)


@app.command()
def stats(paths: Paths) -> None:
    """Summarise the valid games."""
    from doudizhu.records.stats import RecordStats

    with _valid_games(paths) as records:
        print(RecordStats.of(records))


@app.command()
def convert(paths: Paths, out: RecordsOut) -> None:
    """Write the valid games to one file."""
    from doudizhu.records.writer import write_records

    with _valid_games(paths, out) as records:
        print(f"Wrote {write_records(records, out):,} games to {out}")


@app.command()
def tensors(paths: Paths, out: Annotated[Path, typer.Option(help="Ends in .npz.")]) -> None:
    """Write every turn as the networks' planes, in NumPy arrays."""
    from doudizhu.training.supervised.export import write_tensors

    with _valid_games(paths, out) as records:
        turns, kickers = write_tensors(records, user_path(out))
        print(f"Wrote {turns:,} turns and {kickers:,} kickers to {out}")


@app.command()
def generate(
    out: RecordsOut,
    agent: Annotated[str, typer.Option(help="Plays every seat; A+B+C seats three.")] = "rules",
    games: Annotated[int, typer.Option(min=1)] = 1000,
    seed: int = 0,
    workers: Workers = None,
    device: Annotated[str, typer.Option(help="Where networks run.")] = "auto",
) -> None:
    """Have an agent play against itself, and write the games."""
    from doudizhu.arena.generate import generate_games
    from doudizhu.records.writer import write_records
    from doudizhu.support.distributed import is_leader, process_group

    with process_group():
        records = generate_games(agent, games, seed, workers=workers, device=device)
        if is_leader():
            print(f"Wrote {write_records(records, out):,} games to {out}")


def _as_json(faults: list["Fault"]) -> list[dict[str, object]]:
    return [
        {"file": fault.file, "line": fault.line, "cause": fault.cause, "message": fault.message}
        for fault in faults
    ]


@contextmanager
def _valid_games(paths: list[str], out: Path | None = None) -> Iterator[Iterator["Record"]]:
    """The valid games in `paths`. Afterwards, says what was skipped."""
    from doudizhu.records.reader import Skipped, find_files, read_records
    from doudizhu.support.progress import console, track_games

    files = find_files(paths)
    refuse_to_overwrite(files, out)
    skipped = Skipped()
    yield skipped.valid(track_games(read_records(*files), "Reading"))
    if skipped.first:
        console.print(str(skipped))
