"""The `advise`, `review` and `solve` commands."""

import json
from pathlib import Path
from typing import Annotated

import typer

from doudizhu.cli.output import AsJson, EncodingOption, Force, JokersOption, NumbersOption
from doudizhu.support.files import link_target, refuse_to_overwrite, user_path, write_bytes

app = typer.Typer()

Preset = Annotated[str, typer.Option(help="standard, douzero or botzone.")]
Searcher = Annotated[str, typer.Option(help="Who judges: search[:win|score][:EFFORT][:WEIGHTS].")]


@app.command()
def advise(
    seat: Annotated[str, typer.Option(help="Yours: landlord, down or up.")],
    hand: Annotated[str, typer.Option(help="What you hold now, like 339TJ2.")],
    moves: Annotated[str, typer.Option(help='So far, like "0,33;1,55". 0 is the landlord.')] = "",
    public: Annotated[str, typer.Option(help="The three public cards, if known.")] = "",
    bids: Annotated[str, typer.Option(help="The whole auction, like 1,0,3. 0 is a pass.")] = "",
    auction: Annotated[
        str | None, typer.Option(help="Of those bids: points or rob. By default, what they show.")
    ] = None,
    doubles: Annotated[str, typer.Option(help="Of landlord, down and up, like 0,1,0.")] = "",
    rules: Preset = "standard",
    jokers: JokersOption = None,
    numbers: NumbersOption = None,
    agent: Searcher = "search",
    as_json: AsJson = False,
) -> None:
    """Show the best moves in a position, and the likely hidden cards."""
    from doudizhu.analysis import advice
    from doudizhu.analysis.evaluation import load_analyst
    from doudizhu.game.auction import logged_auction
    from doudizhu.game.rules import Rules
    from doudizhu.game.view import View
    from doudizhu.terminal.analysis import print_advice

    spoken, game_rules = logged_auction(bids, Rules.preset(rules), auction)
    view = View.of(
        seat,
        hand,
        moves,
        public=public,
        rules=game_rules,
        bids=spoken,
        doubles=doubles,
        jokers=jokers,
        numbers=numbers,
    )
    result = advice.advise(view, load_analyst(agent))
    if as_json:
        print(json.dumps(result))
    else:
        print_advice(view, result)


@app.command()
def review(
    file: Annotated[str, typer.Argument(help="Game records, in any format.")],
    game: Annotated[int, typer.Option(help="Which game of the file; -1 is the last.")] = 1,
    html: Annotated[Path | None, typer.Option(help="Also write one self-contained page.")] = None,
    force: Force = False,
    jokers: JokersOption = None,
    numbers: NumbersOption = None,
    encoding: EncodingOption = None,
    agent: Searcher = "search",
    as_json: AsJson = False,
) -> None:
    """Grade every decision of a game, on what its player could know."""
    from doudizhu.analysis.evaluation import load_analyst
    from doudizhu.analysis.review import FLAGGED, Review, pick_game
    from doudizhu.records.reader import find_files, read_records
    from doudizhu.server.table.review_page import review_page
    from doudizhu.support.progress import console, progress_bar
    from doudizhu.terminal.analysis import print_review

    files = find_files([file])
    if html:
        refuse_to_overwrite(html, files, force=force)
    games = read_records(*files, jokers=jokers, numbers=numbers, encoding=encoding)
    record = pick_game(games, game)
    work = Review(record, load_analyst(agent))
    if game == 1 and next(games, None) is not None:
        console.print("This is the first of several games; --game N picks one, and -1 the last.")
    with progress_bar("Reviewing", 1.0) as update:
        for share in work.steps():
            update(share, "")
    result = work.summary()
    if html:
        write_bytes(link_target(user_path(html)), review_page(record, result).encode())
        console.print(f"Wrote {html}")
    if as_json:
        print(json.dumps(result))
    else:
        print_review(game, result, FLAGGED)


@app.command()
def solve(
    hands: Annotated[str, typer.Option(help="Two or three, the landlord's first: 3345,22,KA.")],
    turn: Annotated[str, typer.Option(help="Who moves: landlord, down or up.")] = "landlord",
    to_beat: Annotated[str, typer.Option(help="The move to beat; by default a lead.")] = "",
    played_by: Annotated[str, typer.Option(help="Who played it; by default the seat before.")] = "",
    rules: Preset = "standard",
    ban: Annotated[
        list[str] | None,
        typer.Option(
            metavar="CATEGORY,...", help="Moves that nobody may play, like trio_with_solo."
        ),
    ] = None,
    effort: Annotated[int, typer.Option(help="Positions to look at, at most.")] = 20_000_000,
    jokers: JokersOption = None,
    numbers: NumbersOption = None,
    as_json: AsJson = False,
) -> None:
    """Solve an endgame puzzle with open hands."""
    from doudizhu.game.rules import Rules
    from doudizhu.notation.cards import Notation
    from doudizhu.tactics import solver
    from doudizhu.tactics.puzzle import Puzzle
    from doudizhu.terminal.analysis import print_solution

    banned, notation = ",".join(ban or ()), Notation.of(jokers, numbers)
    puzzle = Puzzle.parse(hands, turn, to_beat, played_by, Rules.preset(rules), banned, notation)
    solution = solver.solve(puzzle, effort)
    if as_json:
        moves = {name: list(map(str, moves)) for name, moves in vars(solution).items()}
        print(json.dumps({"verdict": solution.verdict, **moves, "position": puzzle.to_json()}))
    else:
        print_solution(puzzle, solution, effort)
