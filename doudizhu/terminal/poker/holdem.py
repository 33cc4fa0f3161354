"""Reports on Hold'em: a round step by step, and a search through its states."""

import itertools
from collections.abc import Collection, Iterator
from typing import Any

from doudizhu.poker.holdem.action import ActionType
from doudizhu.poker.holdem.betting import Street, blind_seats
from doudizhu.poker.holdem.round import BOARD_SIZES, Round, Settlement, Step
from doudizhu.poker.holdem.search import SearchResult
from doudizhu.poker.notation import format_cards, pluralise
from doudizhu.terminal.report import Report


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


def transcript(
    state: Round, names: list[str] | None = None, shown: Collection[int] | None = None
) -> Iterator[str]:
    """The round so far, with the hole cards of the seats in `shown`, by default of all.

    A later state's transcript begins with the same lines.
    """
    names = names or _numbered(state)
    small, big = blind_seats(len(names))
    for seat, name in enumerate(names):
        roles = {"button": len(names) - 1, "small blind": small, "big blind": big}
        role = ", ".join(role for role, holder in roles.items() if holder == seat)
        hole = (
            format_cards(state.deal.holes[seat], " ") if shown is None or seat in shown else "?? ??"
        )
        yield f"{name:<16}{hole}  {state.starting_stacks[seat]:>6} chips  {role}".rstrip()
    for street in Street:
        if street > state.betting.street:
            break
        steps = [step for step in state.steps if step.before.street is street]
        board = format_cards(state.deal.board[: BOARD_SIZES[street]], " ")
        opening = steps[0].before if steps else state.betting
        pot = opening.matched_pot if opening.is_over else opening.pot
        yield f"{street.name.title():<8}{board:<16}pot {pot}"
        for step in steps:
            yield f"  {names[step.before.seat]} {_describe(step)}"
    if state.is_over:
        yield from _ending(state, names)


def outline(state: Round) -> Iterator[str]:
    """A finished round in brief: a line for each street's actions, and the pots."""
    for street, steps in itertools.groupby(state.steps, lambda step: step.before.street):
        actions = ", ".join(f"P{step.before.seat + 1} {_describe(step)}" for step in steps)
        yield f"  {street.name.title():<9}{actions}"
    for line in _payouts(state.settle(), _numbered(state)):
        yield f"  {line}"


def _numbered(state: Round) -> list[str]:
    return [f"Player {seat + 1}" for seat in range(len(state.deal.holes))]


def _describe(step: Step) -> str:
    betting, action = step
    player = betting.players[betting.seat]
    if action.amount:
        text = f"{'bets' if action.kind is ActionType.BET else 'raises to'} {action.amount}"
        chips = action.amount - player.bet
    elif action.kind is ActionType.CALL:
        text, chips = f"calls {betting.to_call}", betting.to_call
    else:
        text, chips = f"{action}s", 0
    return text + (", all-in" if chips == player.stack else "")


def _ending(state: Round, names: list[str]) -> Iterator[str]:
    settlement = state.settle()
    if state.is_showdown:
        yield "Showdown"
        for seat in state.betting.live_seats:
            hole, rank = format_cards(state.deal.holes[seat], " "), state.deal.ranks[seat]
            yield f"  {names[seat]} shows {hole}: {rank} ({format_cards(rank.cards, ' ')})"
    for name, chips in zip(names, settlement.returned, strict=True):
        if chips:
            yield f"{name} takes back {chips} uncalled"
    yield from _payouts(settlement, names)
    stacks = (f"{name} {stack}" for name, stack in zip(names, settlement.stacks, strict=True))
    yield f"Stacks: {', '.join(stacks)}"


def _payouts(settlement: Settlement, names: list[str]) -> Iterator[str]:
    for number, pot in enumerate(settlement.pots):
        title = f"side pot {number}" if number else "the main pot"
        title = title if settlement.pots[1:] else "the pot"
        if len(pot.winners) == 1:
            yield f"{names[pot.winners[0]]} wins {title} of {pot.chips}"
        else:
            shares = ", ".join(f"{names[seat]} {chips}" for seat, chips in pot.shares.items())
            yield f"{title.capitalize()} of {pot.chips} is split: {shares}"
