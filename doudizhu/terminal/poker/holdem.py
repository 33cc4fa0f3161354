"""Reports on a round of Hold'em, and on a search through its states."""

from typing import Any

from doudizhu.poker.holdem.round import Round
from doudizhu.poker.holdem.search import SearchResult
from doudizhu.poker.notation import format_cards, pluralise
from doudizhu.terminal.poker.report import Report
from doudizhu.terminal.poker.transcript import outline, transcript


def round_report(end: Round) -> Report:
    lines = [str(end.betting.stakes), *transcript(end)]
    return Report(_deal_summary(end) | _outcome_summary(end), lines)


def search_report(start: Round, result: SearchResult, max_solutions: int) -> Report:
    holes = ", ".join(map(format_cards, start.deal.holes))
    lines = [f"{start.betting.stakes}. Hands {holes}, board {format_cards(start.deal.board)}"]
    for number, end in enumerate(result.solutions, 1):
        lines += [f"\nSolution {number}", *outline(end)]
    limit = "--solutions" if len(result.solutions) == max_solutions else "--max-states"
    extent = "the search is complete" if result.complete else f"stopped at {limit}"
    found = pluralise(len(result.solutions), "solution")
    lines.append(f"\n{found} in {pluralise(result.states, 'state')} ({extent})")
    summary = {
        **_deal_summary(start),
        "solutions": list(map(_outcome_summary, result.solutions)),
        "states": result.states,
        "complete": result.complete,
    }
    return Report(summary, lines)


def _deal_summary(state: Round) -> dict[str, Any]:
    return {
        "hands": list(map(format_cards, state.deal.holes)),
        "board": format_cards(state.deal.board),
    }


def _outcome_summary(state: Round) -> dict[str, Any]:
    """The actions and the result of a finished round."""
    settlement = state.settle()
    return {
        "actions": [
            {"street": before.street.name.lower(), "player": before.seat + 1, "action": str(action)}
            for before, action in state.steps
        ],
        "showdown": state.is_showdown,
        "winners": [seat + 1 for seat in settlement.winners],
        "pot": settlement.pot,
        "pots": [
            {"chips": pot.chips, "winners": [seat + 1 for seat in pot.winners]}
            for pot in settlement.pots
        ],
        "stacks": settlement.stacks,
    }
