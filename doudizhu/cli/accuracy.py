"""The `accuracy` command."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from doudizhu.cli.output import AsJson, EncodingOption, JokersOption, NumbersOption, Seed, Workers
from doudizhu.cli.records import (
    ColumnsOption,
    MaxRatingOption,
    MinRatingOption,
    Paths,
    PlayerOption,
    SqlOption,
    read_options,
    valid_games,
)
from doudizhu.errors import DoudizhuError

if TYPE_CHECKING:
    from doudizhu.records.record import Record


def accuracy(
    paths: Paths = None,
    agent: Annotated[
        str, typer.Option(help="Who is measured: a bundled agent, a run's folder or weights.")
    ] = "selfplay",
    unseen_by: Annotated[
        str | None,
        typer.Option(metavar="RUN", help="Also leave out the deals that this run learned from."),
    ] = None,
    sql: SqlOption = None,
    columns: ColumnsOption = "",
    jokers: JokersOption = None,
    numbers: NumbersOption = None,
    encoding: EncodingOption = None,
    player: PlayerOption = None,
    min_rating: MinRatingOption = None,
    max_rating: MaxRatingOption = None,
    seed: Seed = 0,
    workers: Workers = None,
    device: Annotated[str, typer.Option(help="Where networks run.")] = "auto",
    as_json: AsJson = False,
) -> None:
    """Measure how often an agent makes the recorded move."""
    from doudizhu.accuracy import report
    from doudizhu.accuracy.measure import accuracy_on_records
    from doudizhu.records.players import PlayerFilter
    from doudizhu.roster.loading import agent_of
    from doudizhu.roster.specs import AgentSpec
    from doudizhu.support.progress import console
    from doudizhu.training.run.unseen import Unseen

    options = read_options(paths, sql, columns, jokers, numbers, encoding)
    spec, players = AgentSpec.parse(agent), PlayerFilter(player, min_rating, max_rating)
    unseen = Unseen([spec, AgentSpec.parse(unseen_by)] if unseen_by else [spec])
    with valid_games(paths, options, title="Measuring") as records:
        games = _under_botzone_rules(records) if spec.runs_a_program else records
        games = unseen.games(players.games(games))
        measured = accuracy_on_records(agent_of(spec, device), games, players, seed, workers)
    if unseen.left_out:
        console.print(f"Left out {unseen.left_out:,} game(s) of deals that the run learned from.")
    if as_json:
        print(
            json.dumps(
                {"agent": str(spec), "learned_games": unseen.left_out, **report.summary(measured)}
            )
        )
    else:
        report.print_accuracy(str(spec), measured)


def _under_botzone_rules(records: Iterable["Record"]) -> Iterator["Record"]:
    """A Botzone program knows no others. The games lose their bids, which may be of any auction."""
    from doudizhu.game.rules import PRESETS
    from doudizhu.support.progress import console

    rules, left_out = PRESETS["botzone"], 0
    for game in records:
        try:
            if game.rules != rules:
                game = replace(game, rules=rules, bids=(), doubles=())
        except DoudizhuError:
            left_out += 1
        else:
            yield game
    if left_out:
        console.print(f"Left out {left_out:,} game(s) with kickers that Botzone forbids.")
