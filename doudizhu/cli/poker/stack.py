"""The `doudizhu poker stack` command."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from doudizhu.cli.output import AsJson, Seed, Workers, columns, report

if TYPE_CHECKING:
    from doudizhu.poker.stacking.cuts import CutTable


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
    from doudizhu.poker.stacking.cuts import CutTable, check_seat
    from doudizhu.poker.stacking.search import find_stacking

    check_seat(players, seat - 1)
    if check is None:
        deck = find_stacking(
            players, seat - 1, method=method, seconds=seconds, seed=seed, workers=workers
        ).deck
    else:
        deck = read_deck(check)
    table = CutTable.of(deck, players)
    wins = table.wins(seat - 1)
    optimal = wins == len(deck)
    score = f"player {seat} of {players} wins {wins} of {len(deck)} cuts"
    failure = "The best deck when the search stopped" if check is None else "Not optimal"
    summary = {
        "deck": str(deck),
        "players": players,
        "seat": seat,
        "optimal": optimal,
        "wins": wins,
        "cuts": _cut_summaries(table),
    }
    lines = [str(deck)] if check is None else _cut_lines(table)
    report(as_json, summary, [*lines, f"{'Optimal' if optimal else failure}: {score}"])
    raise typer.Exit(0 if optimal else 1)


def _cut_summaries(table: "CutTable") -> list[dict[str, Any]]:
    from doudizhu.poker.notation import spell

    return [
        {
            "hands": list(map(spell, deal.holes)),
            "board": spell(deal.board),
            "categories": [rank.category.name.lower() for rank in deal.ranks],
            "winners": [seat + 1 for seat in deal.winners()],
        }
        for deal in table.deals
    ]


def _cut_lines(table: "CutTable") -> list[str]:
    from doudizhu.poker.notation import spell

    seats = range(len(table.deals[0].holes))
    rows = [("Cut", "Board", *(f"Player {seat + 1}" for seat in seats), "Winner")]
    for cut, deal in enumerate(table.deals):
        hands = (f"{spell(deal.holes[seat])} {deal.ranks[seat].name}" for seat in seats)
        winners = ", ".join(str(seat + 1) for seat in deal.winners())
        rows.append((str(cut), spell(deal.board, " "), *hands, winners))
    return columns(rows)
