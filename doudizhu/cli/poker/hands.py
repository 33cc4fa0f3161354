"""The poker commands that judge given cards."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from doudizhu.cli.output import AsJson, Seed, columns, report

if TYPE_CHECKING:
    from doudizhu.poker.hands.card_sets import CardSet
    from doudizhu.poker.hands.ranking import HandRank

Board = Annotated[str, typer.Option(help="Three to five shared cards.")]


def rank(
    cards: Annotated[list[str], typer.Argument(help="Like Th5d, 10H,5D or 'T♥ 5♦'.")],
    as_json: AsJson = False,
) -> None:
    """Name the best hand in five to seven cards."""
    from doudizhu.poker.hands.lookup import NUM_STRENGTHS
    from doudizhu.poker.hands.ranking import HandRank
    from doudizhu.poker.notation import spell

    best = HandRank.parse(" ".join(cards))
    lines = [
        f"{str(best).capitalize()}: {spell(best.cards, ' ')}",
        f"Strength {best.strength:,} of {NUM_STRENGTHS:,}",
    ]
    report(as_json, _rank_summary(best), lines)


def compare(
    hands: Annotated[
        list[str], typer.Argument(help="Five to seven cards each, or two with --board.")
    ],
    board: Board = "",
    as_json: AsJson = False,
) -> None:
    """Say which of two or more hands wins, and why."""
    from doudizhu.poker.hands.ranking import Comparison
    from doudizhu.poker.notation import spell

    comparison = Comparison.parse(hands, board)
    rows = [
        (f"Player {number}", spell(hand, " "), f"{best} ({spell(best.cards, ' ')})")
        for number, (hand, best) in enumerate(
            zip(comparison.hands, comparison.ranks, strict=True), 1
        )
    ]
    summary = {
        "winners": [place + 1 for place in comparison.winners],
        "reason": comparison.reason,
        "hands": list(map(_rank_summary, comparison.ranks)),
    }
    verdict = f"{_verdict(comparison.winners)}: {comparison.reason}"
    report(as_json, summary, [*columns(rows), verdict])


def cards(
    sets: Annotated[list[str], typer.Argument(help="Each is cards, or ids like 1,14,27.")],
    as_json: AsJson = False,
) -> None:
    """Show the ids and properties of any cards. Several sets are compared by high cards."""
    from doudizhu.poker.hands.card_sets import CardSet, higher_sets

    parsed = [CardSet.parse(text, f"set {number}") for number, text in enumerate(sets, 1)]
    winners = higher_sets(parsed)
    facts = list(map(_set_summary, parsed))
    lines = columns([(key.replace("_", " "), *(_word(f[key]) for f in facts)) for key in facts[0]])
    if len(sets) > 1:
        lines.append(f"{_verdict(winners)} on high cards")
    report(as_json, {"sets": facts, "winners": [place + 1 for place in winners]}, lines)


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
    from doudizhu.poker.hands.equity import UNKNOWN_HAND, hand_equities, read_hands
    from doudizhu.poker.notation import counted, spell

    result = hand_equities(hands, board, samples=samples, seed=seed)
    names = [spell(hole) or UNKNOWN_HAND for hole in read_hands(hands)]
    rows = [("Hand", "Equity", "Wins", "Ties", "" if result.exact else "95% interval")]
    for name, share, wins, ties, (low, high) in zip(
        names, result.equities, result.wins, result.ties, result.intervals, strict=True
    ):
        interval = "" if result.exact else f"{low:.2%} to {high:.2%}"
        rows.append((name, f"{share:.2%}", f"{wins:,}", f"{ties:,}", interval))
    basis = f"{'Exact' if result.exact else 'Sampled'}, over {counted(result.boards, 'board')}"
    report(as_json, {"hands": names, **asdict(result)}, [*columns(rows), basis])


def _verdict(winners: list[int]) -> str:
    from doudizhu.poker.notation import player_names

    return f"{player_names(winners).capitalize()} {'tie' if winners[1:] else 'wins'}"


def _rank_summary(best: "HandRank") -> dict[str, Any]:
    return {
        "category": best.category.name.lower(),
        "name": best.name,
        "rank": best.category + best.is_royal,
        "description": str(best),
        "best_five": best.best_five,
        "strength": best.strength,
    }


def _set_summary(held: "CardSet") -> dict[str, Any]:
    from doudizhu.cards.card import Rank
    from doudizhu.poker.notation import spell

    return {
        "cards": spell(held.cards),
        "ids": held.ids,
        "pair": held.has_of_a_kind(2),
        "trips": held.has_of_a_kind(3),
        "quads": held.has_of_a_kind(4),
        "flush": held.is_flush,
        "straight": held.is_straight,
        "ace": held.has(Rank.ACE),
        "king": held.has(Rank.KING),
        "high_card": held.high_card and str(held.high_card),
    }


def _word(fact: object) -> str:
    if isinstance(fact, bool):
        return "yes" if fact else "no"
    return (",".join(map(str, fact)) if isinstance(fact, list) else str(fact or "")) or "none"
