"""The `doudizhu poker holdem` command."""

import secrets
from enum import StrEnum
from typing import Annotated

import typer

from doudizhu.cli.output import AsJson, print_report
from doudizhu.errors import DoudizhuError, excerpt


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
