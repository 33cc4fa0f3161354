"""The `accuracy` command."""

import json
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from doudizhu.cli.output import AsJson, Seed, Workers
from doudizhu.cli.records import Paths
from doudizhu.errors import DoudizhuError

if TYPE_CHECKING:
    from doudizhu.records.record import Record

ColumnsOption = Annotated[str, typer.Option(help="A table's headers, as FIELD=HEADER,...")]
PlayerOption = Annotated[str | None, typer.Option(help="Only the turns of this player.")]
MinRatingOption = Annotated[float | None, typer.Option(help="Only players rated this or higher.")]


def accuracy(
    paths: Paths,
    agent: Annotated[
        str, typer.Option(help="Who is measured: a bundled agent, a run's folder or weights.")
    ] = "selfplay",
    columns: ColumnsOption = "",
    player: PlayerOption = None,
    min_rating: MinRatingOption = None,
    seed: Seed = 0,
    workers: Workers = None,
    device: Annotated[str, typer.Option(help="Where networks run.")] = "auto",
    as_json: AsJson = False,
) -> None:
    """Measure how often an agent makes the recorded move."""
    from doudizhu.records.formats.table.columns import parse_columns
    from doudizhu.records.players import PlayerFilter
    from doudizhu.records.reader import Skipped, read_records
    from doudizhu.roster.loading import agent_of
    from doudizhu.roster.specs import AgentSpec
    from doudizhu.support.progress import console, track_games
    from doudizhu.training.supervised.accuracy import report
    from doudizhu.training.supervised.accuracy.measure import accuracy_on_records

    spec, skipped = AgentSpec.parse(agent), Skipped()
    games = read_records(*paths, columns=parse_columns(columns))
    records = skipped.valid(track_games(games, "Measuring"))
    if spec.runs_a_program:
        records = _under_botzone_rules(records)
    players = PlayerFilter(player, min_rating)
    measured = accuracy_on_records(agent_of(spec, device), records, players, seed, workers)
    if skipped.first:
        console.print(str(skipped))
    if as_json:
        print(json.dumps({"agent": str(spec), **report.summary(measured)}))
    else:
        report.print_accuracy(str(spec), measured)


def _under_botzone_rules(records: Iterable["Record"]) -> Iterator["Record"]:
    """A Botzone program knows no others. The games lose their bids, which may be of any auction."""
    from doudizhu.game.rules import PRESETS
    from doudizhu.records.record import Record
    from doudizhu.support.progress import console

    rules, left_out = PRESETS["botzone"], 0
    for game in records:
        try:
            if game.rules != rules:
                game = Record(game.deal, game.moves, rules, (), game.agents, ratings=game.ratings)
        except DoudizhuError:
            left_out += 1
        else:
            yield game
    if left_out:
        console.print(f"Left out {left_out:,} game(s) with kickers that Botzone forbids.")
