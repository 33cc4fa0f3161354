"""The `advise`, `review` and `solve` commands."""

import json
import re
from pathlib import Path
from typing import Annotated, Any

import typer
from rich import box
from rich.console import Console
from rich.table import Table

from doudizhu.cli.output import AsJson
from doudizhu.support.files import refuse_to_overwrite, user_path, write_bytes

app = typer.Typer()

Preset = Annotated[str, typer.Option(help="standard, douzero or botzone.")]
Searcher = Annotated[str, typer.Option(help="Who judges: search[:win|score][:EFFORT][:WEIGHTS].")]


@app.command()
def advise(
    seat: Annotated[str, typer.Option(help="Yours: landlord, down or up.")],
    hand: Annotated[str, typer.Option(help="What you hold now, like 339TJ2.")],
    moves: Annotated[str, typer.Option(help='So far, like "0,33;1,55". 0 is the landlord.')] = "",
    public: Annotated[str, typer.Option(help="The three public cards, if known.")] = "",
    rules: Preset = "standard",
    agent: Searcher = "search",
    as_json: AsJson = False,
) -> None:
    """Show the best moves in a position, and the likely hidden cards."""
    from doudizhu.analysis import advice
    from doudizhu.analysis.evaluation import load_analyst
    from doudizhu.game.rules import Rules

    view = advice.typed_view(seat, hand, moves, public, Rules.preset(rules))
    result = advice.advise(view, load_analyst(agent))
    if as_json:
        print(json.dumps(result))
        return
    task = f"to beat {view.to_beat}" if view.to_beat else "to lead"
    print(f"The {view.seat.label} holds {view.hand}, {task}.")
    Console().print(_moves_table(result["moves"]), _holdings_table(result["holdings"]))
    for holding in result["holdings"]:
        if hands := [f"{hand['hand']} ({hand['chance']:.0%})" for hand in holding["hands"]]:
            print(f"Likeliest for {holding['seat']}: {', '.join(hands)}")


@app.command()
def review(
    file: Annotated[str, typer.Argument(help="Game records, in any format.")],
    game: Annotated[int, typer.Option(help="Which game of the file; -1 is the last.")] = 1,
    html: Annotated[Path | None, typer.Option(help="Also write one self-contained page.")] = None,
    agent: Searcher = "search",
    as_json: AsJson = False,
) -> None:
    """Grade every decision of a game, on what its player could know."""
    from doudizhu.analysis.evaluation import load_analyst
    from doudizhu.analysis.review import FLAGGED, Review, pick_game
    from doudizhu.records.reader import find_files, read_records
    from doudizhu.support.progress import console, progress_bar
    from doudizhu.web.review_page import review_page

    files = find_files([file])
    refuse_to_overwrite(files, html)
    record = pick_game(read_records(*files), game)
    work = Review(record, load_analyst(agent))
    with progress_bar("Reviewing", 1.0) as update:
        for share in work.steps():
            update(share, "")
    result = work.summary()
    if html:
        write_bytes(user_path(html), review_page(result).encode())
        console.print(f"Wrote {html}")
    if as_json:
        print(json.dumps(result))
        return
    print(f"Game {game}: {result['deal']}. The landlord {'won' if record.score > 0 else 'lost'}.")
    Console().print(_turns_table(result["turns"], FLAGGED))


@app.command()
def solve(
    hands: Annotated[str, typer.Option(help="Two or three, the landlord's first: 3345,22,KA.")],
    turn: Annotated[str, typer.Option(help="Who moves: landlord, down or up.")] = "landlord",
    to_beat: Annotated[str, typer.Option(help="The move to beat; by default a lead.")] = "",
    played_by: Annotated[str, typer.Option(help="Who played it; by default the seat before.")] = "",
    rules: Preset = "standard",
    effort: Annotated[int, typer.Option(help="Positions to look at, at most.")] = 20_000_000,
    as_json: AsJson = False,
) -> None:
    """Solve an endgame puzzle with open hands."""
    from doudizhu.game.hand import Hand
    from doudizhu.game.move import Move
    from doudizhu.game.rules import ANY_PRESET, Rules
    from doudizhu.game.seat import Seat
    from doudizhu.tactics import solver

    puzzle = solver.Puzzle(
        hands=tuple(map(Hand.parse, re.split("[,;，；]", hands))),
        turn=Seat.parse(turn),
        to_beat=Move.parse(to_beat, ANY_PRESET) if to_beat.strip() else None,
        played_by=Seat.parse(played_by) if played_by else None,
        rules=Rules.preset(rules),
    )
    solution = solver.solve(puzzle, effort)
    moves = {name: list(map(str, moves)) for name, moves in vars(solution).items()}
    if as_json:
        print(json.dumps({"verdict": solution.verdict, **moves}))
        return
    if solution.verdict == "loss":
        print(f"The {puzzle.turn.label} loses against best play, whatever it does.")
    if solution.winning_moves:
        print(f"The {puzzle.turn.label} wins with: {' '.join(moves['winning_moves'])}")
    if solution.undecided_moves:
        print(f"Still undecided after {effort:,} positions: {' '.join(moves['undecided_moves'])}")
    if solution.line:
        print("One winning line:")
    for number, move in enumerate(solution.line, puzzle.turn):
        print(f"  {Seat(number % len(puzzle.hands)).label:<14}{move}")


def _moves_table(moves: list[dict[str, Any]]) -> Table:
    table = Table("Move", "Win chance", "Expected score", box=box.SIMPLE_HEAD)
    for move in moves:
        win = f"{move['win']:.0%} ± {100 * move['win_margin']:.0f}"
        table.add_row(move["move"], win, f"{move['score']:+.2f} ± {move['score_margin']:.2f}")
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
            win = next(f"{one['win']:.0%}" for one in options if one["move"] == turn["move"])
        if turn["grade"] in flagged:
            gain = f"{100 * turn['loss']:.0f} ± {100 * turn['loss_margin']:.0f}"
            better = f"{turn['moves'][0]['move']}, by {gain} points"
        style = "bold red" if better else None if options else "dim"
        table.add_row(
            str(number), turn["seat"], turn["move"], win, turn["grade"], better, style=style
        )
    return table
