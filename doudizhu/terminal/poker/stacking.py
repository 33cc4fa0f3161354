"""The report on a stacked deck."""

from typing import Any

from doudizhu.cards.card import Deck
from doudizhu.poker.notation import format_cards
from doudizhu.poker.stacking.search import Cuts
from doudizhu.terminal.report import Report, columns


def stacking_report(deck: Deck, players: int, seat: int, *, is_given: bool) -> Report:
    """The text shows the cuts of a deck that the user gave, or the cards of one that was found."""
    cuts = Cuts.of(deck, players)
    wins = cuts.wins(seat)
    optimal = wins == len(deck)
    score = f"player {seat + 1} of {players} wins {wins} of {len(deck)} cuts"
    failure = "Not optimal" if is_given else "The best deck when the search stopped"
    summary = {
        "deck": str(deck),
        "players": players,
        "seat": seat + 1,
        "optimal": optimal,
        "wins": wins,
        "cuts": _cut_summaries(cuts),
    }
    lines = _cut_lines(cuts) if is_given else [str(deck)]
    return Report(summary, [*lines, f"{'Optimal' if optimal else failure}: {score}"])


def _cut_summaries(cuts: Cuts) -> list[dict[str, Any]]:
    return [
        {
            "hands": list(map(format_cards, deal.holes)),
            "board": format_cards(deal.board),
            "categories": [rank.category.name.lower() for rank in deal.ranks],
            "winners": [seat + 1 for seat in deal.winners()],
        }
        for deal in cuts.deals
    ]


def _cut_lines(cuts: Cuts) -> list[str]:
    seats = range(len(cuts.deals[0].holes))
    rows = [("Cut", "Board", *(f"Player {seat + 1}" for seat in seats), "Winner")]
    for cut, deal in enumerate(cuts.deals):
        hands = (f"{format_cards(deal.holes[seat])} {deal.ranks[seat].name}" for seat in seats)
        winners = ", ".join(str(seat + 1) for seat in deal.winners())
        rows.append((str(cut), format_cards(deal.board, " "), *hands, winners))
    return columns(rows)
