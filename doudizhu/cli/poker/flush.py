"""The `doudizhu poker flush` command."""

from typing import Annotated

import typer

from doudizhu.cli.output import AsJson, Seed, Workers, print_report
from doudizhu.errors import DoudizhuError


def flush(
    games: Annotated[int, typer.Option(help="One game is shown; more are counted.")] = 1,
    players: Annotated[
        str, typer.Option(help="Two of random, heuristic, lowest and python:FILE.py:NAME.")
    ] = "random,heuristic",
    seed: Seed = 0,
    deck: Annotated[str | None, typer.Option(help="Play one game from these 52 cards.")] = None,
    hand: Annotated[
        list[str] | None, typer.Option(help="Do not play: analyse these three cards. Up to twice.")
    ] = None,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Three Card Flush: show a game, count many, or analyse a hand."""
    from doudizhu.poker.flush.game import FlushGame, read_hands
    from doudizhu.poker.flush.players import Players
    from doudizhu.poker.flush.stats import FlushStats
    from doudizhu.poker.notation import read_deck
    from doudizhu.terminal.poker.flush import game_report, hands_report, stats_report

    if (games != 1) + (deck is not None) + bool(hand) > 1:
        raise DoudizhuError("give only one of --games, --deck and --hand")
    pair = Players(players)
    if hand:
        report = hands_report(read_hands(hand))
    elif games == 1:
        cards = None if deck is None else read_deck(deck)
        report = game_report(FlushGame.play(pair, seed, cards))
    else:
        report = stats_report(FlushStats.simulate(pair, games, seed, workers))
    print_report(report, as_json)
