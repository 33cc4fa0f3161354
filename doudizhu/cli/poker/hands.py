"""The poker commands that evaluate given cards."""

from typing import Annotated

import typer

from doudizhu.cli.output import AsJson, Seed, print_report

Board = Annotated[str, typer.Option(help="Three to five shared cards.")]


def rank(
    cards: Annotated[list[str], typer.Argument(help="Like Th5d, 10H,5D or 'T♥ 5♦'.")],
    as_json: AsJson = False,
) -> None:
    """Name the best hand in five to seven cards."""
    from doudizhu.poker.hands.ranking import HandRank
    from doudizhu.terminal.poker.hands import rank_report

    best = HandRank.parse(" ".join(cards))
    print_report(rank_report(best), as_json)


def compare(
    hands: Annotated[
        list[str], typer.Argument(help="Five to seven cards each, or two with --board.")
    ],
    board: Board = "",
    as_json: AsJson = False,
) -> None:
    """Say which of two or more hands wins, and why."""
    from doudizhu.poker.hands.ranking import Comparison
    from doudizhu.terminal.poker.hands import comparison_report

    comparison = Comparison.parse(hands, board)
    print_report(comparison_report(comparison), as_json)


def cards(
    sets: Annotated[list[str], typer.Argument(help="Each is cards, or ids like 1,14,27.")],
    as_json: AsJson = False,
) -> None:
    """Show the ids and properties of any cards. Several sets are compared by high cards."""
    from doudizhu.poker.hands.card_sets import CardSet
    from doudizhu.terminal.poker.hands import card_sets_report

    parsed = [CardSet.parse(text, f"set {number}") for number, text in enumerate(sets, 1)]
    print_report(card_sets_report(parsed), as_json)


def equity(
    hands: Annotated[list[str], typer.Argument(help="Two to nine: two cards each, or random.")],
    board: Board = "",
    samples: Annotated[
        int | None, typer.Option(help="Sample this many deals, up to 100 million.")
    ] = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Each Hold'em hand's share of the pot. Exact, unless a hand is random or with --samples."""
    from doudizhu.poker.hands.equity import hand_equities, read_hands
    from doudizhu.terminal.poker.hands import equity_report

    result = hand_equities(hands, board, samples=samples, seed=seed)
    print_report(equity_report(read_hands(hands), result), as_json)
