"""Advice, reviews and solved puzzles, printed for people."""

import itertools
from collections.abc import Iterable
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table

from doudizhu.game.episode import Double
from doudizhu.game.move import Move
from doudizhu.game.rules import ROB
from doudizhu.game.seat import Seat
from doudizhu.tactics.puzzle import Puzzle
from doudizhu.tactics.solver import Solution

_NOTES = {"too_close": "too close to call", "agent_choice": "the agent's choice"}
_FLAGGED = "mistake", "blunder"
_NO_REASON = {
    True: "No simple reason speaks for it; it just does best in the sampled deals.",
    False: "No simple reason was found against it.",
}


def print_advice(advice: dict[str, Any]) -> None:
    position, seat = advice["position"], Seat.parse(advice["seat"])
    order = "expected score" if advice["objective"] == "score" else "win chance"
    print(
        f"The {seat.label} holds {position['hand']}, {_task(advice)}."
        f" The moves are in order of {order}."
    )
    for label, facts in (
        ("So far", _with_seats(position["moves"], Seat.LANDLORD)),
        ("Public cards", position["public"]),
        ("Bids", ", ".join(map(str, position["bids"]))),
        ("Doubled", ", ".join(one.role for one in itertools.compress(Seat, position["doubles"]))),
    ):
        if facts:
            print(f"{label}: {facts}.")
    Console().print(_moves_table(advice["moves"]))
    if weighed := advice["weighed"]:
        print(f"Your {weighed['move']}: {_verdict(weighed, advice['moves'])}\n")
    for option in advice["moves"]:
        _print_option(option, seat, is_best=option is advice["moves"][0])
    Console().print(_holdings_table(advice["holdings"]))
    for holding in advice["holdings"]:
        if hands := [f"{hand['hand']} ({hand['chance']:.0%})" for hand in holding["hands"]]:
            print(f"Likeliest for {holding['seat']}: {', '.join(hands)}")


def print_bid_advice(advice: dict[str, Any]) -> None:
    position = advice["position"]
    auction, bids = position["auction"], position["bids"]
    earlier = ", ".join(_bid_name(bid, auction, bids[:turn]) for turn, bid in enumerate(bids))
    print(f"You hold {position['hand']}, and speak {f'after {earlier}' if bids else 'first'}.")
    _print_choices({_bid_name(one["bid"], auction, bids): one for one in advice["bids"]})


def print_double_advice(advice: dict[str, Any]) -> None:
    print(f"The {Seat.parse(advice['seat']).label} holds {advice['position']['hand']}.")
    _print_choices({str(Double(one["double"])): one for one in advice["doubles"]})


def print_review(number: int, review: dict[str, Any]) -> None:
    name = "The last game" if number == -1 else f"Game {number}"
    results = {"landlord": "The landlord won", "peasants": "The landlord lost"}
    result = results.get(review["winner"], "It is unfinished")
    if len(review["seats"]) == 1:
        seat = Seat.parse(review["seats"][0])
        print(
            f"{name}: the {seat.label} starts with {review['turns'][0]['hands'][seat]}. {result}."
        )
        print(f"Only the {seat.label} is graded.")
    else:
        print(f"{name}: {review['deal']}. {result}.")
    if review["objective"] == "score":
        print("The best move is the one with the highest expected score, not win chance.")
    if review["auction"]:
        Console().print(_auction_table(review["auction"]))
    Console().print(_turns_table(review["turns"]))
    for turn_number, turn in enumerate(review["turns"], 1):
        if turn["grade"] in _FLAGGED:
            seat, options = Seat.parse(turn["seat"]), turn["moves"]
            hand = turn["hands"][seat]
            print(f"Turn {turn_number}: the {seat.label} holds {hand}, {_task(turn)}.")
            print(f"{turn['move']}: {_verdict(turn, options)}")
            _print_option(_option_of(turn), seat, is_best=False)
            _print_option(options[0], seat, is_best=True)
            print()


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
        notes = ", ".join(note for key, note in _NOTES.items() if move[key])
        table.add_row(move["move"], win, _score(move), notes)
    return table


def _holdings_table(holdings: list[dict[str, Any]]) -> Table:
    table = Table("Likely cards", *holdings[0]["ranks"], box=box.SIMPLE_HEAD, padding=0)
    for holding in holdings:
        expected = (sum(chances) for chances in holding["ranks"].values())
        label = f"{holding['seat']} ({holding['cards_left']})"
        table.add_row(label, *(f"{count:.1f}" if count else "" for count in expected))
    return table


def _turns_table(turns: list[dict[str, Any]]) -> Table:
    table = Table("Turn", "Seat", "Move", "Win chance", "Grade", "Better", box=box.SIMPLE_HEAD)
    for number, turn in enumerate(turns, 1):
        win = better = ""
        if options := turn.get("moves"):
            played = _option_of(turn)
            win = f"{played['win']:.0%}"
            better = f"{options[0]['move']}? Too close to call" if played["too_close"] else ""
        if turn["grade"] in _FLAGGED:
            better = f"{turn['moves'][0]['move']}, by {_win_loss(turn)} points"
        cells = str(number), turn["seat"], turn["move"], win, _grade(turn), better
        table.add_row(*cells, style=_style(turn))
    return table


def _auction_table(choices: list[dict[str, Any]]) -> Table:
    table = Table("Seat", "Choice", "Expected score", "Grade", "Better", box=box.SIMPLE_HEAD)
    for choice in choices:
        key = "bid" if "bid" in choice else "double"
        options, better = choice.get(f"{key}s", []), ""
        score = "".join(_score(one) for one in options if one[key] == choice[key])
        if choice["grade"] in _FLAGGED:
            gain = f"{choice['loss']:.2f} ± {choice['loss_margin']:.2f}"
            better = f"{_choice_name(choice | options[0])}, by {gain}"
        cells = choice["seat"], _choice_name(choice), score, _grade(choice), better
        table.add_row(*cells, style=_style(choice))
    return table


def _print_choices(choices: dict[str, dict[str, Any]]) -> None:
    table = Table("Choice", "Expected score", "", box=box.SIMPLE_HEAD)
    for name, choice in choices.items():
        table.add_row(name, _score(choice), _NOTES["too_close"] * choice["too_close"])
    Console().print(table)
    (name, first), *others = choices.items()
    is_declined = not first.get("bid", first.get("double"))
    is_tied = is_declined and any(choice["too_close"] for _, choice in others)
    print(f"Advice: {name}." + " Nothing else is clearly worth more." * is_tied)


def _print_option(option: dict[str, Any], seat: Seat, *, is_best: bool) -> None:
    plays = f"{option['plays_left']} play" + "s" * (option["plays_left"] != 1)
    print(
        f"  {option['move']} leaves",
        f"{option['leaves']} ({plays})." if option["leaves"] else "no cards.",
    )
    for reason in [reason["text"] for reason in option["reasons"]] or [_NO_REASON[is_best]]:
        print(f"    {reason}")
    print(f"    A likely line: {_with_seats(option['line'], seat)}.")


def _verdict(graded: dict[str, Any], options: list[dict[str, Any]]) -> str:
    if graded["grade"] == "best":
        return "best."
    return f"{graded['grade']}. {options[0]['move']} is ahead by {_win_loss(graded)} points."


def _task(position: dict[str, Any]) -> str:
    if position["to_beat"] is None:
        return "to lead"
    return f"to beat the {Seat.parse(position['played_by']).label}'s {position['to_beat']}"


def _with_seats(moves: list[str], first: Seat) -> str:
    turns = enumerate(moves, first)
    return ", ".join(f"{Seat(turn % len(Seat)).role} {move}" for turn, move in turns)


def _option_of(turn: dict[str, Any]) -> dict[str, Any]:
    options: list[dict[str, Any]] = turn["moves"]
    return next(option for option in options if option["move"] == turn["move"])


def _choice_name(choice: dict[str, Any]) -> str:
    if "double" in choice:
        return str(Double(choice["double"]))
    return _bid_name(choice["bid"], choice["auction"], choice["after"])


def _bid_name(bid: int, auction: str, earlier: Iterable[int]) -> str:
    if bid and auction == ROB:
        return "rob" if any(earlier) else "call"
    return f"bid {bid}" if bid else "pass"


def _score(option: dict[str, Any]) -> str:
    return f"{option['score']:+.2f} ± {option['score_margin']:.2f}"


def _win_loss(graded: dict[str, Any]) -> str:
    return f"{100 * graded['loss']:.0f} ± {100 * graded['loss_margin']:.0f}"


def _grade(graded: dict[str, Any]) -> str:
    return "" if graded["grade"] == "unknown" else str(graded["grade"])


def _style(graded: dict[str, Any]) -> str | None:
    return "bold red" if graded["grade"] in _FLAGGED else None if "loss" in graded else "dim"
