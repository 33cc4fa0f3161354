"""Advice, reviews and solved puzzles, printed for people."""

import itertools
from collections.abc import Iterable
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table

from doudizhu.game.move import Move
from doudizhu.game.seat import Seat
from doudizhu.game.view import View
from doudizhu.tactics.puzzle import Puzzle
from doudizhu.tactics.solver import Solution

_NOTES = {"too_close": "too close to call", "agent_choice": "the agent's choice"}


def print_advice(view: View, advice: dict[str, Any]) -> None:
    task = f"to beat {view.to_beat}" if view.to_beat else "to lead"
    order = "expected score" if advice["objective"] == "score" else "win chance"
    print(f"The {view.seat.label} holds {view.hand}, {task}. The moves are in order of {order}.")
    played = (f"{Seat(turn % len(Seat)).role} {move}" for turn, move in enumerate(view.moves))
    for label, facts in (
        ("So far", ", ".join(played)),
        ("Public cards", str(view.public)),
        ("Bids", ", ".join(map(str, view.bids))),
        ("Doubled", ", ".join(seat.role for seat in itertools.compress(Seat, view.doubles))),
    ):
        if facts:
            print(f"{label}: {facts}.")
    Console().print(_moves_table(advice["moves"]), _holdings_table(advice["holdings"]))
    for holding in advice["holdings"]:
        if hands := [f"{hand['hand']} ({hand['chance']:.0%})" for hand in holding["hands"]]:
            print(f"Likeliest for {holding['seat']}: {', '.join(hands)}")


def print_review(number: int, review: dict[str, Any], flagged: tuple[str, ...]) -> None:
    """Turns whose grade is in `flagged` stand out, with the better move."""
    name = "The last game" if number == -1 else f"Game {number}"
    print(f"{name}: {review['deal']}. The landlord {'won' if review['score'] > 0 else 'lost'}.")
    if review["objective"] == "score":
        print("The best move is the one with the highest expected score, not win chance.")
    Console().print(_turns_table(review["turns"], flagged))


def print_solution(puzzle: Puzzle, solution: Solution, effort: int) -> None:
    position = puzzle.to_json()
    hands = (f"{seat.role} {hand}" for seat, hand in zip(Seat, puzzle.hands, strict=False))
    task = f"beat {puzzle.to_beat}, played by {position['played_by']}" if puzzle.to_beat else "lead"
    print(f"Hands: {', '.join(hands)}. The {puzzle.turn.label} is to {task}.")
    if solution.verdict == "loss":
        print(f"The {puzzle.turn.label} loses against best play, whatever it does.")
    if solution.winning_moves:
        print(f"The {puzzle.turn.label} wins with: {_listed(solution.winning_moves)}")
    if solution.undecided_moves:
        print(f"Still undecided after {effort:,} positions: {_listed(solution.undecided_moves)}")
    if solution.line:
        print("One winning line:")
    for number, move in enumerate(solution.line, puzzle.turn):
        print(f"  {Seat(number % len(puzzle.hands)).label:<14}{move}")


def _listed(moves: Iterable[Move]) -> str:
    return " ".join(map(str, moves))


def _moves_table(moves: list[dict[str, Any]]) -> Table:
    table = Table("Move", "Win chance", "Expected score", "", box=box.SIMPLE_HEAD)
    for move in moves:
        win = f"{move['win']:.0%} ± {100 * move['win_margin']:.0f}"
        score = f"{move['score']:+.2f} ± {move['score_margin']:.2f}"
        notes = ", ".join(note for key, note in _NOTES.items() if move[key])
        table.add_row(move["move"], win, score, notes)
    return table


def _holdings_table(holdings: list[dict[str, Any]]) -> Table:
    table = Table("Likely cards", *holdings[0]["ranks"], box=box.SIMPLE_HEAD, padding=0)
    for holding in holdings:
        expected = (sum(chances) for chances in holding["ranks"].values())
        label = f"{holding['seat']} ({holding['cards_left']})"
        table.add_row(label, *(f"{count:.1f}" if count else "" for count in expected))
    return table


def _turns_table(turns: list[dict[str, Any]], flagged: tuple[str, ...]) -> Table:
    table = Table("Turn", "Seat", "Move", "Win chance", "Grade", "Better", box=box.SIMPLE_HEAD)
    for number, turn in enumerate(turns, 1):
        win = better = ""
        if options := turn.get("moves"):
            played = next(one for one in options if one["move"] == turn["move"])
            win = f"{played['win']:.0%}"
            better = f"{options[0]['move']}? Too close to call" if played["too_close"] else ""
        if turn["grade"] in flagged:
            gain = f"{100 * turn['loss']:.0f} ± {100 * turn['loss_margin']:.0f}"
            better = f"{turn['moves'][0]['move']}, by {gain} points"
        style = "bold red" if turn["grade"] in flagged else None if options else "dim"
        table.add_row(
            str(number), turn["seat"], turn["move"], win, turn["grade"], better, style=style
        )
    return table
