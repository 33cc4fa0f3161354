"""The `advise`, `review` and `solve` commands."""

import json
from pathlib import Path
from typing import Annotated

import typer

from doudizhu.cli.output import AsJson, EncodingOption, Force, JokersOption, NumbersOption
from doudizhu.errors import DoudizhuError
from doudizhu.support.files import link_target, refuse_to_overwrite, user_path, write_bytes

app = typer.Typer()

Preset = Annotated[str, typer.Option(help="standard, douzero or botzone.")]
Searcher = Annotated[str, typer.Option(help="Who judges: search[:win|score][:EFFORT][:WEIGHTS].")]
Moves = Annotated[str, typer.Option(help='So far, like "0,33;1,55". 0 is the landlord.')]
Public = Annotated[str, typer.Option(help="The three public cards, if known.")]
Bids = Annotated[str, typer.Option(help="In the order spoken, like 1,0,3. 0 is a pass.")]
AuctionKind = Annotated[
    str | None, typer.Option(help="Of those bids: points or rob. By default, what they show.")
]
Doubles = Annotated[str, typer.Option(help="Of landlord, down and up, like 0,1,0.")]


@app.command()
def advise(
    hand: Annotated[str, typer.Option(help="What you hold now, like 339TJ2.")],
    seat: Annotated[str, typer.Option(help="Yours: landlord, down or up. Not for --bid.")] = "",
    moves: Moves = "",
    move: Annotated[str | None, typer.Option(help="Also weigh this move, or pass.")] = None,
    bid: Annotated[bool, typer.Option("--bid", help="Advise the next bid, after --bids.")] = False,
    double: Annotated[bool, typer.Option("--double", help="Advise whether to double.")] = False,
    public: Public = "",
    bids: Bids = "",
    auction: AuctionKind = None,
    doubles: Doubles = "",
    rules: Preset = "standard",
    jokers: JokersOption = None,
    numbers: NumbersOption = None,
    agent: Searcher = "search",
    as_json: AsJson = False,
) -> None:
    """Show the best moves in a position and why, or the best bid."""
    from doudizhu.analysis import advice
    from doudizhu.analysis.evaluation import load_analyst
    from doudizhu.analysis.questions import typed_bidder, typed_move
    from doudizhu.game.auction import auction_of, logged_auction, typed_doubling
    from doudizhu.game.rules import Rules
    from doudizhu.game.view import View
    from doudizhu.notation.cards import Notation
    from doudizhu.terminal import analysis as terminal

    notation = Notation.of(jokers, numbers)
    spoken, game_rules = logged_auction(bids, Rules.preset(rules), auction)
    if bid:
        _refuse_with("--bid", seat=seat, public=public, double=double)
        _refuse_with("--bid", moves=moves, move=move, doubles=doubles)
        so_far = auction_of(game_rules, spoken)
        result = advice.advise_bid(
            typed_bidder(hand, so_far, notation), so_far, load_analyst(agent)
        )
        show = terminal.print_bid_advice
    elif not seat:
        raise DoudizhuError("give your --seat: landlord, down or up; or ask about a bid with --bid")
    elif double:
        _refuse_with("--double", moves=moves, move=move, doubles=doubles)
        doubling = typed_doubling(seat, hand, public, spoken, notation)
        result = advice.advise_double(doubling, load_analyst(agent))
        show = terminal.print_double_advice
    else:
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
        weighed = None if move is None else typed_move(view, move, notation)
        result, show = advice.advise(view, load_analyst(agent), weighed), terminal.print_advice
    if as_json:
        print(json.dumps(result))
    else:
        show(result)


@app.command()
def review(
    file: Annotated[str, typer.Argument(help="Game records, in any format.")] = "",
    game: Annotated[int, typer.Option(help="Which game of the file; -1 is the last.")] = 1,
    seat: Annotated[str, typer.Option(help="Grade only this one: landlord, down or up.")] = "",
    hand: Annotated[str, typer.Option(help="In place of a file: what --seat was dealt.")] = "",
    moves: Moves = "",
    public: Public = "",
    bids: Bids = "",
    auction: AuctionKind = None,
    doubles: Doubles = "",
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
    from doudizhu.analysis.known_game import known_game
    from doudizhu.analysis.partial_records import game_in_files, typed_game
    from doudizhu.analysis.review import Review
    from doudizhu.game.seat import Seat
    from doudizhu.records.fields import Fields
    from doudizhu.records.options import ReadOptions
    from doudizhu.records.reader import find_files
    from doudizhu.server.table.review_page import review_page
    from doudizhu.support.progress import console, progress_bar
    from doudizhu.terminal.analysis import print_review

    options = ReadOptions.of(jokers=jokers, numbers=numbers, encoding=encoding)
    yours, files = Seat.parse(seat) if seat else None, find_files([file] if file else [])
    if html:
        refuse_to_overwrite(html, files, force=force)
    if file:
        _refuse_with("a file", hand=hand, moves=moves, public=public)
        _refuse_with("a file", bids=bids, auction=auction, doubles=doubles)
        chosen, has_more = game_in_files(files, game, options, yours)
    elif yours is not None and hand:
        _refuse_with("--hand", game=game != 1, encoding=encoding)
        fields = Fields("", moves, public, bids=bids, auction=auction, doubles=doubles)
        chosen, has_more = typed_game(yours, hand, fields, options.notation), False
    else:
        raise DoudizhuError("name a file of games, or give --seat, --hand and --moves")
    if yours is not None:
        chosen = known_game(chosen).seen_by(yours)
    work = Review(chosen, load_analyst(agent))
    if game == 1 and has_more:
        console.print("This is the first of several games; --game N picks one, and -1 the last.")
    with progress_bar("Reviewing", 1.0) as update:
        for share in work.steps():
            update(share, "")
    result = work.summary()
    if html:
        write_bytes(link_target(user_path(html)), review_page(chosen, result).encode())
        console.print(f"Wrote {html}")
    if as_json:
        print(json.dumps(result))
    else:
        print_review(game, result)


def _refuse_with(what: str, **options: object) -> None:
    """Or an option would be ignored in silence."""
    for name, value in options.items():
        if value:
            raise DoudizhuError(f"--{name} does not go with {what}")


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
