"""Reports on given cards: their rank, a comparison, their properties and their equity."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from doudizhu.cards.card import Rank
from doudizhu.poker.hands.card_sets import CardSet, higher_sets
from doudizhu.poker.hands.equity import UNKNOWN_HAND, Equity
from doudizhu.poker.hands.lookup import NUM_STRENGTHS
from doudizhu.poker.hands.ranking import Comparison, HandRank
from doudizhu.poker.notation import Cards, format_cards, pluralise
from doudizhu.terminal.report import Report, columns


def rank_report(best: HandRank) -> Report:
    lines = [
        f"{str(best).capitalize()}: {format_cards(best.cards, ' ')}",
        f"Strength {best.strength:,} of {NUM_STRENGTHS:,}",
    ]
    return Report(_rank_summary(best), lines)


def comparison_report(comparison: Comparison) -> Report:
    rows = [
        (f"Player {number}", format_cards(hand, " "), f"{best} ({format_cards(best.cards, ' ')})")
        for number, (hand, best) in enumerate(
            zip(comparison.hands, comparison.ranks, strict=True), 1
        )
    ]
    summary = {
        "winners": [index + 1 for index in comparison.winners],
        "reason": comparison.reason,
        "hands": list(map(_rank_summary, comparison.ranks)),
    }
    verdict = f"{_verdict(comparison.winners)}: {comparison.reason}"
    return Report(summary, [*columns(rows), verdict])


def card_sets_report(sets: list[CardSet]) -> Report:
    winners = higher_sets(sets)
    facts = list(map(_set_summary, sets))
    lines = columns(
        [(key.replace("_", " "), *(_cell_text(f[key]) for f in facts)) for key in facts[0]]
    )
    if len(sets) > 1:
        lines.append(f"{_verdict(winners)} on high cards")
    return Report({"sets": facts, "winners": [index + 1 for index in winners]}, lines)


def equity_report(holes: Sequence[Cards], result: Equity) -> Report:
    names = [format_cards(hole) or UNKNOWN_HAND for hole in holes]
    rows = [("Hand", "Equity", "Wins", "Ties", "" if result.exact else "95% interval")]
    for name, share, wins, ties, (low, high) in zip(
        names, result.equities, result.wins, result.ties, result.intervals, strict=True
    ):
        interval = "" if result.exact else f"{low:.2%} to {high:.2%}"
        rows.append((name, f"{share:.2%}", f"{wins:,}", f"{ties:,}", interval))
    basis = f"{'Exact' if result.exact else 'Sampled'}, over {pluralise(result.boards, 'board')}"
    return Report({"hands": names, **asdict(result)}, [*columns(rows), basis])


def _verdict(winners: list[int]) -> str:
    *others, last = (str(index + 1) for index in winners)
    return f"Players {', '.join(others)} and {last} tie" if others else f"Player {last} wins"


def _rank_summary(best: HandRank) -> dict[str, Any]:
    return {
        "category": best.category.name.lower(),
        "name": best.name,
        "rank": best.category + best.is_royal,
        "description": str(best),
        "best_five": best.best_five,
        "strength": best.strength,
    }


def _set_summary(held: CardSet) -> dict[str, Any]:
    return {
        "cards": format_cards(held.cards),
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


def _cell_text(fact: object) -> str:
    if isinstance(fact, bool):
        return "yes" if fact else "no"
    return (",".join(map(str, fact)) if isinstance(fact, list) else str(fact or "")) or "none"
