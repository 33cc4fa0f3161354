"""The `doudizhu poker flush` command."""

from typing import Annotated

import typer

from doudizhu.cli.output import AsJson, Seed, Workers, report
from doudizhu.errors import DoudizhuError


def flush(
    games: Annotated[int, typer.Option(help="One game is shown; more are counted.")] = 1,
    players: Annotated[
        str, typer.Option(help="Two of random, heuristic and lowest.")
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
    from doudizhu.poker.flush.game import FlushGame, analyse, read_strategies
    from doudizhu.poker.flush.stats import FlushStats
    from doudizhu.poker.notation import read_deck, spell

    if (games != 1) + (deck is not None) + bool(hand) > 1:
        raise DoudizhuError("give only one of --games, --deck and --hand")
    strategies = read_strategies(players)
    if hand:
        _analyse_hands(hand, as_json)
    elif games == 1:
        game = FlushGame.play(strategies, seed, None if deck is None else read_deck(deck))
        summary = {
            **FlushStats.of(game).summary(),
            "transcript": [list(map(spell, hands)) for hands in game.turns],
            "analyses": list(map(analyse, game.turns[-1])),
        }
        report(as_json, summary, [str(game)])
    else:
        stats = FlushStats.simulate(strategies, games, seed, workers)
        report(as_json, stats.summary(), [str(stats)])


def _analyse_hands(texts: list[str], as_json: bool) -> None:
    from doudizhu.poker.flush.game import analyse, display, read_hands, winner_of

    hands = read_hands(texts)
    lines = [f"{display(hand)}  {analyse(hand)}" for hand in hands]
    winner = winner_of(hands)
    if len(hands) > 1:
        lines.append("Nobody wins yet" if winner is None else f"Player {winner + 1} wins")
    winners = [] if winner is None else [winner + 1]
    report(as_json, {"analyses": list(map(analyse, hands)), "winners": winners}, lines)
