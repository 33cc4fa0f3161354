"""The `doudizhu poker stack` command."""

from typing import Annotated

import typer

from doudizhu.cli.output import AsJson, Seed, Workers, print_report


def stack(
    players: Annotated[int, typer.Option(help="2 to 9.")] = 2,
    seat: Annotated[int, typer.Option(help="The player to win. 1 gets the first card.")] = 1,
    check: Annotated[
        str | None, typer.Option(metavar="DECK", help="Do not search: show this deck's 52 cuts.")
    ] = None,
    method: Annotated[str, typer.Option(help="anneal, or ascent (steepest).")] = "anneal",
    seconds: Annotated[float, typer.Option(help="Then settle for the best deck so far.")] = 120,
    seed: Seed = 0,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Find a Hold'em deck that wins at every cut. Exits with 1 if the deck shown does not."""
    from doudizhu.poker.notation import read_deck
    from doudizhu.poker.stacking.cuts import check_seat
    from doudizhu.poker.stacking.search import find_stacking
    from doudizhu.terminal.poker.stacking import stacking_report

    check_seat(players, seat - 1)
    if check is None:
        deck = find_stacking(
            players, seat - 1, method=method, seconds=seconds, seed=seed, workers=workers
        ).deck
    else:
        deck = read_deck(check)
    report = stacking_report(deck, players, seat - 1, is_given=check is not None)
    print_report(report, as_json)
    raise typer.Exit(0 if report.summary["optimal"] else 1)
