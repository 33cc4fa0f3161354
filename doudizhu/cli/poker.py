"""The `doudizhu poker` commands. Each imports its kernels only when it runs."""

import secrets
from enum import StrEnum
from typing import Annotated

import typer

from doudizhu.cli.output import AsJson, Seed, Workers, print_report
from doudizhu.errors import DoudizhuError, excerpt

app = typer.Typer(
    help="Poker hands, Texas Hold'em, stacked decks and Three Card Flush.",
    no_args_is_help=True,
)

Board = Annotated[str, typer.Option(help="Three to five shared cards.")]


class Mode(StrEnum):
    ROUND = "round"
    PLAY = "play"
    SEARCH = "search"


class Structure(StrEnum):
    NO_LIMIT = "no-limit"
    FIXED_LIMIT = "fixed-limit"


_ROUND_AND_SEARCH = (Mode.ROUND, Mode.SEARCH)
_MODES_BY_OPTION = {
    **dict.fromkeys(("cards", "maude", "actions"), _ROUND_AND_SEARCH),
    **dict.fromkeys(
        ("winner", "split", "showdown", "pot_over", "pot_under", "solutions", "max_states"),
        (Mode.SEARCH,),
    ),
}


@app.command()
def rank(
    cards: Annotated[list[str], typer.Argument(help="Like Th5d, 10H,5D or 'T♥ 5♦'.")],
    as_json: AsJson = False,
) -> None:
    """Name the best hand in five to seven cards."""
    from doudizhu.poker.hands.ranking import HandRank
    from doudizhu.terminal.poker.hands import rank_report

    best = HandRank.parse(" ".join(cards))
    print_report(rank_report(best), as_json)


@app.command()
def compare(
    hands: Annotated[
        list[str], typer.Argument(help="Five to seven cards each, or two with --board.")
    ],
    board: Board = "",
    as_json: AsJson = False,
) -> None:
    """Say which of two or more hands wins, and why."""
    from doudizhu.poker.hands.ranking import Comparison
    from doudizhu.terminal.poker.hands import comparison_report

    comparison = Comparison.parse(hands, board)
    print_report(comparison_report(comparison), as_json)


@app.command()
def cards(
    sets: Annotated[list[str], typer.Argument(help="Each is cards, or ids like 1,14,27.")],
    as_json: AsJson = False,
) -> None:
    """Show the ids and properties of any cards. Several sets are compared by high cards."""
    from doudizhu.poker.hands.card_sets import CardSet
    from doudizhu.terminal.poker.hands import card_sets_report

    parsed = [CardSet.parse(text, f"set {number}") for number, text in enumerate(sets, 1)]
    print_report(card_sets_report(parsed), as_json)


@app.command()
def equity(
    hands: Annotated[list[str], typer.Argument(help="Two to nine: two cards each, or random.")],
    board: Board = "",
    samples: Annotated[
        int | None, typer.Option(help="Sample this many deals, up to 100 million.")
    ] = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Each Hold'em hand's share of the pot. Exact, unless a hand is random or with --samples."""
    from doudizhu.poker.hands.equity import hand_equities, read_hands
    from doudizhu.terminal.poker.hands import equity_report

    result = hand_equities(hands, board, samples=samples, seed=seed)
    print_report(equity_report(read_hands(hands), result), as_json)


@app.command()
def holdem(
    context: typer.Context,
    mode: Annotated[Mode, typer.Argument(help="What to do.")] = Mode.ROUND,
    players: Annotated[
        int | None, typer.Option(help="2 to 9, the last on the button. By default 2.")
    ] = None,
    betting: Annotated[
        Structure | None, typer.Option(help="By default no-limit; fixed-limit for search.")
    ] = None,
    blinds: Annotated[str, typer.Option(help="The small one and the big one.")] = "5,10",
    ante: Annotated[int, typer.Option(help="From every player.")] = 0,
    big_blind_ante: Annotated[int, typer.Option(help="From the big blind alone.")] = 0,
    stacks: Annotated[
        str | None, typer.Option(help="One for all, or like 80,200,50. By default 100 big blinds.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="By default 0; for play, at random.")] = None,
    cards: Annotated[
        str | None, typer.Option(help="The deal: each player's two cards, then the board.")
    ] = None,
    maude: Annotated[
        bool, typer.Option("--maude", help="Deal from the seed with Maude's generator.")
    ] = False,
    actions: Annotated[str, typer.Option(help="The first actions, like 'call,raise 30'.")] = "",
    winner: Annotated[int | None, typer.Option(help="search: this player wins alone.")] = None,
    split: Annotated[bool, typer.Option("--split", help="search: the pot is split.")] = False,
    showdown: Annotated[bool, typer.Option("--showdown", help="search: cards are shown.")] = False,
    pot_over: Annotated[int | None, typer.Option(help="search: the pot is above this.")] = None,
    pot_under: Annotated[int | None, typer.Option(help="search: the pot is below this.")] = None,
    solutions: Annotated[int, typer.Option(help="search: stop after this many.")] = 5,
    max_states: Annotated[int, typer.Option(help="search: up to a million.")] = 100_000,
    as_json: AsJson = False,
) -> None:
    """Texas Hold'em: watch a round, play the bot, or search states.

    round shows the bot playing every seat. play seats you against it. search lists the ways in
    which a fixed-limit round can end under a condition, and exits with 1 if it finds none.
    """
    from doudizhu.poker.holdem.bot import play_out
    from doudizhu.poker.holdem.deal import Deal
    from doudizhu.poker.holdem.round import Round
    from doudizhu.poker.holdem.search import Condition, search
    from doudizhu.poker.holdem.stakes import Stakes, read_amounts, starting_stacks
    from doudizhu.terminal.poker.cash_game import play_cash_game
    from doudizhu.terminal.poker.holdem import round_report, search_report

    _refuse_stray_options(context, mode)
    if len(amounts := read_amounts(blinds)) != 2:
        raise DoudizhuError(f"give two blinds, as in 5,10, not {excerpt(blinds)}")
    fixed_limit = mode is Mode.SEARCH if betting is None else betting is Structure.FIXED_LIMIT
    stakes = Stakes(amounts[0], amounts[1], ante, big_blind_ante, fixed_limit)
    chips = starting_stacks(stakes, None if stacks is None else read_amounts(stacks), players)
    if mode is Mode.PLAY:
        seed = secrets.randbelow(1_000_000) if seed is None else seed
        play_cash_game(stakes, chips, seed, as_json)
        return

    if cards is None:
        deal = (Deal.like_maude if maude else Deal.shuffled)(len(chips), seed or 0)
    elif maude:
        raise DoudizhuError("give only one of --cards and --maude")
    else:
        deal = Deal.parse(cards, len(chips))
    start = Round.start(deal, stakes, chips).after(actions)
    if mode is Mode.ROUND:
        print_report(round_report(play_out(start)), as_json)
    else:
        seat = None if winner is None else winner - 1
        condition = Condition(seat, split, showdown, pot_over, pot_under)
        result = search(start, condition, solutions, max_states)
        print_report(search_report(start, result, solutions), as_json)
        raise typer.Exit(0 if result.solutions else 1)


def _refuse_stray_options(context: typer.Context, mode: Mode) -> None:
    for option in context.command.params:
        modes = _MODES_BY_OPTION.get(option.name or "", tuple(Mode))
        if mode not in modes and context.params[option.name or ""] != option.default:
            raise DoudizhuError(f"{option.opts[0]} is for holdem {' or '.join(modes)}, not {mode}")


@app.command()
def stack(
    players: Annotated[int, typer.Option(help="2 to 9.")] = 2,
    seat: Annotated[int, typer.Option(help="The player to win. 1 gets the first card.")] = 1,
    check: Annotated[
        str | None, typer.Option(metavar="DECK", help="Do not search: show this deck's 52 cuts.")
    ] = None,
    method: Annotated[str, typer.Option(help="anneal, or ascent (steepest).")] = "anneal",
    seconds: Annotated[float, typer.Option(help="Then settle for the best deck so far.")] = 120,
    seed: Seed = 0,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Find a Hold'em deck that wins at every cut. Exits with 1 if the deck shown does not."""
    from doudizhu.poker.notation import read_deck
    from doudizhu.poker.stacking.search import check_seat, find_stacking
    from doudizhu.terminal.poker.stacking import stacking_report

    check_seat(players, seat - 1)
    if check is None:
        deck = find_stacking(
            players, seat - 1, method=method, seconds=seconds, seed=seed, workers=workers
        ).deck
    else:
        deck = read_deck(check)
    report = stacking_report(deck, players, seat - 1, is_given=check is not None)
    print_report(report, as_json)
    raise typer.Exit(0 if report.summary["optimal"] else 1)


@app.command()
def flush(
    games: Annotated[int, typer.Option(help="One game is shown; more are counted.")] = 1,
    players: Annotated[
        str, typer.Option(help="Two of random, heuristic, lowest and python:FILE.py:NAME.")
    ] = "random,heuristic",
    seed: Seed = 0,
    deck: Annotated[str | None, typer.Option(help="Play one game from these 52 cards.")] = None,
    hand: Annotated[
        list[str] | None, typer.Option(help="Do not play: analyse these three cards. Up to twice.")
    ] = None,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Three Card Flush: show a game, count many, or analyse a hand."""
    from doudizhu.poker.flush.game import FlushGame, read_hands
    from doudizhu.poker.flush.players import Players
    from doudizhu.poker.flush.stats import FlushStats
    from doudizhu.poker.notation import read_deck
    from doudizhu.terminal.poker.flush import game_report, hands_report, stats_report

    if (games != 1) + (deck is not None) + bool(hand) > 1:
        raise DoudizhuError("give only one of --games, --deck and --hand")
    pair = Players(players)
    if hand:
        report = hands_report(read_hands(hand))
    elif games == 1:
        cards = None if deck is None else read_deck(deck)
        report = game_report(FlushGame.play(pair, seed, cards))
    else:
        report = stats_report(FlushStats.simulate(pair, games, seed, workers))
    print_report(report, as_json)
