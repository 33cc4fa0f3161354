"""Reports on Three Card Flush: given hands, one game, or the counts of many."""

from collections.abc import Sequence
from typing import Any

from doudizhu.poker.flush.game import FlushGame, analyse, winner_of
from doudizhu.poker.flush.stats import FlushStats
from doudizhu.poker.notation import Cards, format_cards
from doudizhu.support.sampling import interval_of_share
from doudizhu.terminal.report import Report


def hands_report(hands: Sequence[Cards]) -> Report:
    lines = [f"{display(hand)}  {analyse(hand)}" for hand in hands]
    winner = winner_of(hands)
    if len(hands) > 1:
        lines.append("Nobody wins yet" if winner is None else f"Player {winner + 1} wins")
    winners = [] if winner is None else [winner + 1]
    return Report({"analyses": list(map(analyse, hands)), "winners": winners}, lines)


def game_report(game: FlushGame) -> Report:
    summary = {
        **_stats_summary(FlushStats.of(game)),
        "transcript": [list(map(format_cards, hands)) for hands in game.turns],
        "analyses": list(map(analyse, game.turns[-1])),
    }
    lines = ["    ".join(map(display, hands)) for hands in game.turns]
    return Report(summary, [*lines, _verdict(game.turns[-1])])


def stats_report(stats: FlushStats) -> Report:
    return Report(_stats_summary(stats), _stats_lines(stats))


def display(hand: Cards) -> str:
    """In this game's own notation: capitals, and X for a ten."""
    return format_cards(hand, " ").upper().replace("T", "X")


def _verdict(hands: Sequence[Cards]) -> str:
    if (winner := winner_of(hands)) is None:
        return "A draw: the deck ran out without a flush"
    result = f"Player {winner + 1} wins with {analyse(hands[winner])}"
    loser = analyse(hands[1 - winner])
    return result if loser == "BUST" else f"{result} over {loser}"


def _stats_summary(stats: FlushStats) -> dict[str, Any]:
    return {
        "games": stats.games,
        "turns": stats.turns,
        "wins": stats.wins,
        "draws": stats.draws,
        "both_flush": stats.both_flush,
        "turns_ci": stats.turns_interval,
        "wins_ci": [interval_of_share(wins, stats.games) for wins in stats.wins],
        "draws_ci": interval_of_share(stats.draws, stats.games),
        "both_flush_ci": interval_of_share(stats.both_flush, stats.games),
    }


def _stats_lines(stats: FlushStats) -> list[str]:
    lines = [
        f"{'Games':<14}{stats.games:>15,}{'A game':>11}   95% interval",
        f"{'Turns':<14}{stats.turns:>15,}{stats.turns / stats.games:>11.3f}   "
        + "{:.3f} to {:.3f}".format(*stats.turns_interval),
    ]
    names = ("Player 1 wins", "Player 2 wins", "Draws", "Both flush")
    for name, count in zip(names, (*stats.wins, stats.draws, stats.both_flush), strict=True):
        low, high = interval_of_share(count, stats.games)
        lines.append(
            f"{name:<14}{count:>15,}{count / stats.games:>11.3%}   {low:.3%} to {high:.3%}"
        )
    return lines
