"""The `doudizhu records` commands."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from doudizhu.cli.output import AsJson, EncodingOption, Force, JokersOption, NumbersOption, Workers
from doudizhu.cli.serve import Bidder
from doudizhu.errors import DoudizhuError, printable
from doudizhu.records.options import ReadOptions
from doudizhu.support.files import refuse_to_overwrite, user_path

if TYPE_CHECKING:
    from doudizhu.records.record import Record

app = typer.Typer(help="Check, summarise, convert and generate game records.", no_args_is_help=True)

Paths = Annotated[
    list[str] | None, typer.Argument(help="Files, folders or globs, in any record format.")
]
SqlOption = Annotated[
    str | None, typer.Option(metavar="FILE", help="A DuckDB query that gives one row a game.")
]
RecordsOut = Annotated[
    Path, typer.Option(help="Ends in .txt (the paper's), .jsonl, either with .gz, or .ddz (store).")
]
ColumnsOption = Annotated[
    str,
    typer.Option(
        metavar="FIELD=HEADER,...",
        help="A table's headers for hand0-2, public, landlord, moves, auto, bids, doubles, "
        "player0-2, rating0-2, id and time.",
    ),
]
PlayerOption = Annotated[str | None, typer.Option(metavar="NAME", help="Only this player.")]
MinRatingOption = Annotated[
    float | None, typer.Option(metavar="N", help="Only players rated at least this.")
]
MaxRatingOption = Annotated[
    float | None, typer.Option(metavar="N", help="Only players rated at most this.")
]


@app.command()
def check(
    paths: Paths = None,
    as_json: AsJson = False,
    sql: SqlOption = None,
    columns: ColumnsOption = "",
    jokers: JokersOption = None,
    numbers: NumbersOption = None,
    encoding: EncodingOption = None,
    player: PlayerOption = None,
    min_rating: MinRatingOption = None,
    max_rating: MaxRatingOption = None,
) -> None:
    """Replay every game, and report the bad ones. Exits with 1 if there are any."""
    from doudizhu.records.check import Check
    from doudizhu.records.players import PlayerFilter
    from doudizhu.records.reader import read_entries
    from doudizhu.support.progress import track_games

    options = read_options(paths, sql, columns, jokers, numbers, encoding)
    entries = track_games(read_entries(paths or [], options, with_copies=True), "Checking")
    result = Check(entries, PlayerFilter(player, min_rating, max_rating), keep_all=as_json)
    print(json.dumps(result.to_json()) if as_json else result)
    raise typer.Exit(1 if result.faults.total else 0)


@app.command()
def stats(
    paths: Paths = None,
    as_json: AsJson = False,
    sql: SqlOption = None,
    columns: ColumnsOption = "",
    jokers: JokersOption = None,
    numbers: NumbersOption = None,
    encoding: EncodingOption = None,
    player: PlayerOption = None,
    min_rating: MinRatingOption = None,
    max_rating: MaxRatingOption = None,
) -> None:
    """Summarise the valid games."""
    from doudizhu.records.players import PlayerFilter
    from doudizhu.records.stats import RecordStats

    options = read_options(paths, sql, columns, jokers, numbers, encoding)
    with valid_games(paths, options) as records:
        summary = RecordStats.of(records, PlayerFilter(player, min_rating, max_rating))
        print(json.dumps(summary.to_json()) if as_json else summary)


@app.command()
def players(
    paths: Paths = None,
    sort: Annotated[
        str, typer.Option(help="skill, games, win_rate, score, agreement, rating or name.")
    ] = "skill",
    min_games: Annotated[int, typer.Option(min=1, help="Leave out those with fewer.")] = 1,
    as_json: AsJson = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER", file_okay=False, help="Also write CSV, JSON and a chart here."
        ),
    ] = None,
    sql: SqlOption = None,
    columns: ColumnsOption = "",
    jokers: JokersOption = None,
    numbers: NumbersOption = None,
    encoding: EncodingOption = None,
    player: PlayerOption = None,
    min_rating: MinRatingOption = None,
    max_rating: MaxRatingOption = None,
    workers: Workers = None,
    device: Annotated[str, typer.Option(help="Where networks run.")] = "auto",
    force: Force = False,
) -> None:
    """List the players, with their results and their skill."""
    from doudizhu.records.players import PlayerFilter
    from doudizhu.support.spreadsheet import csv_text
    from doudizhu.terminal import players as report

    report.check_order(sort)
    if as_json and as_csv:
        raise DoudizhuError("choose one of --json and --csv; --out FOLDER writes both")
    options = read_options(paths, sql, columns, jokers, numbers, encoding)
    written = [out / name for name in report.FILES] if out else []
    with valid_games(paths, options, *written, force=force, title="Measuring") as records:
        from doudizhu.analysis.players import measure_players
        from doudizhu.analysis.skill import SkillMeter
        from doudizhu.roster.loading import load_selfplay
        from doudizhu.roster.specs import Weights

        meter = SkillMeter(load_selfplay(Weights("selfplay"), device))
        chosen = PlayerFilter(player, min_rating, max_rating)
        everyone = measure_players(meter, records, chosen, workers)
    listed = report.in_order([one for one in everyone if one["games"] >= min_games], sort)
    if as_json:
        print(json.dumps({"players": listed}))
    elif as_csv:
        print(csv_text(report.csv_rows(listed)), end="")
    elif listed:
        report.print_players(listed, sort)
    else:
        most = max((one["games"] for one in everyone), default=0)
        print(f"No player has {min_games:,} games. The most is {most:,}.")
    if out:
        report.write_players(listed, user_path(out))


@app.command()
def convert(
    out: RecordsOut,
    paths: Paths = None,
    sql: SqlOption = None,
    columns: ColumnsOption = "",
    jokers: JokersOption = None,
    numbers: NumbersOption = None,
    encoding: EncodingOption = None,
    player: PlayerOption = None,
    min_rating: MinRatingOption = None,
    max_rating: MaxRatingOption = None,
    force: Force = False,
) -> None:
    """Write the valid games to one file."""
    from doudizhu.records.players import PlayerFilter

    options = read_options(paths, sql, columns, jokers, numbers, encoding)
    with valid_games(paths, options, out, force=force) as records:
        _write_games(PlayerFilter(player, min_rating, max_rating).games(records), out)


@app.command()
def tensors(
    out: Annotated[Path, typer.Option(help="Ends in .npz.")],
    paths: Paths = None,
    sql: SqlOption = None,
    columns: ColumnsOption = "",
    jokers: JokersOption = None,
    numbers: NumbersOption = None,
    encoding: EncodingOption = None,
    player: PlayerOption = None,
    min_rating: MinRatingOption = None,
    max_rating: MaxRatingOption = None,
    force: Force = False,
) -> None:
    """Write every turn as the networks' planes, in NumPy arrays."""
    from doudizhu.datasets.export import write_tensors
    from doudizhu.records.players import PlayerFilter

    options = read_options(paths, sql, columns, jokers, numbers, encoding)
    with valid_games(paths, options, out, force=force) as records:
        players = PlayerFilter(player, min_rating, max_rating)
        turns, kickers = write_tensors(players.games(records), user_path(out), players)
        print(f"Wrote {turns:,} turns and {kickers:,} kickers to {printable(out)}")


@app.command()
def generate(
    out: RecordsOut,
    agent: Annotated[str, typer.Option(help="Plays every seat; A+B+C seats three.")] = "rules",
    games: Annotated[int, typer.Option(min=1)] = 1000,
    seed: int = 0,
    auction: Annotated[
        str | None, typer.Option(help="Bid for the landlord: points, or rob with doubling.")
    ] = None,
    bidder: Bidder = "auto",
    workers: Workers = None,
    device: Annotated[str, typer.Option(help="Where networks run.")] = "auto",
    force: Force = False,
) -> None:
    """Have an agent play against itself, and write the games."""
    from doudizhu.arena.generate import generate_games
    from doudizhu.support.distributed import is_leader, process_group

    refuse_to_overwrite(out, force=force)
    with process_group():
        auction = "points" if auction is None and bidder != "auto" else auction
        records = generate_games(
            agent, games, seed, auction=auction, bidder=bidder, workers=workers, device=device
        )
        if is_leader():
            _write_games(records, out)


def _write_games(records: Iterable["Record"], out: Path) -> None:
    from doudizhu.records.copies import is_text_name
    from doudizhu.records.writer import write_records

    count = write_records(_noting_lost_details(records) if is_text_name(out) else records, out)
    print(f"Wrote {count:,} games to {printable(out)}")


def _noting_lost_details(records: Iterable["Record"]) -> Iterator["Record"]:
    from doudizhu.support.progress import console

    has_details = False
    for game in records:
        has_details |= any((game.id, game.time, game.agents, game.ratings, game.auto))
        has_details |= any((game.bids, game.doubles))
        yield game
    if has_details:
        console.print("The paper's text holds only deals and moves; .jsonl and .ddz keep the rest.")


def read_options(
    paths: list[str] | None,
    sql: str | None,
    columns: str,
    jokers: str | None,
    numbers: str | None,
    encoding: str | None,
) -> ReadOptions:
    if not paths and sql is None:
        raise DoudizhuError("name the files or folders of records, or a query with --sql")
    return ReadOptions.of(
        sql=sql, columns=columns, jokers=jokers, numbers=numbers, encoding=encoding
    )


@contextmanager
def valid_games(
    paths: list[str] | None,
    options: ReadOptions,
    *outs: Path,
    force: bool = False,
    title: str = "Reading",
) -> Iterator[Iterator["Record"]]:
    """The valid games in `paths` and of any query. Afterwards, says what was skipped."""
    from doudizhu.records.reader import Skipped, find_files, read_games
    from doudizhu.support.progress import console, track_games

    files, skipped = find_files(paths or []), Skipped()
    games = read_games(files, options)
    for out in outs:
        refuse_to_overwrite(out, [*files, *filter(None, [options.sql])], force=force)
    yield skipped.valid(track_games(games, title))
    if skipped.first:
        console.print(str(skipped))
