"""The table of `records players`: sorted, and as text, as rows for a spreadsheet and as a chart."""

import json
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeAlias

from rich import box
from rich.table import Column, Table

from doudizhu.errors import DoudizhuError, excerpt
from doudizhu.game.seat import Seat
from doudizhu.support.files import atomic_write, write_bytes
from doudizhu.support.progress import PlainConsole
from doudizhu.support.spreadsheet import write_csv

Players: TypeAlias = list[dict[str, Any]]

ORDERS = ("skill", "games", "win_rate", "score", "agreement", "rating", "name")
FILES = ("players.csv", "players.json", "players.svg")
_SHOWN_IF_SORTED = {"score": "+.2f", "rating": "g"}
_MOST_SHOWN = 50
_LONGEST_LABEL = 20


def check_order(key: str) -> None:
    if key not in ORDERS:
        raise DoudizhuError(f"cannot sort by {excerpt(key)}; choose from {', '.join(ORDERS)}")


def in_order(players: Players, key: str) -> Players:
    """The highest figure first, and those without one last."""
    by_name = sorted(players, key=lambda player: (player["name"] or "").casefold())
    if key == "name":
        return by_name
    return sorted(by_name, key=lambda player: (player[key] is None, -(player[key] or 0)))


def print_players(players: Players, order: str) -> None:
    titles = ["Games", "Won", "Landlord", "Peasant", "Skill", "95% interval", "Agrees"]
    extras = [order] if order in _SHOWN_IF_SORTED else []
    titles += map(str.capitalize, extras)
    columns = (Column(title, justify="right", no_wrap=True) for title in titles)
    table = Table(Column("Player", overflow="fold"), *columns, box=box.SIMPLE_HEAD, padding=(0, 0))
    for player in players[:_MOST_SHOWN]:
        landlord, *peasants = player["by_role"].values()
        table.add_row(
            _label(player),
            f"{player['games']:,}",
            f"{player['win_rate']:.0%}",
            _results([landlord]),
            _results(peasants),
            _formatted(player["skill"], "+.3f"),
            " to ".join(f"{end:+.2f}" for end in player["skill_ci"] or ()),
            _formatted(player["agreement"], ".0%"),
            *(_formatted(player[key], _SHOWN_IF_SORTED[key]) for key in extras),
        )
    out = PlainConsole()
    out.print(table)
    if len(players) > _MOST_SHOWN:
        out.print(f"The first {_MOST_SHOWN} of {len(players):,}. --csv and --json have them all.")
    out.print(
        "Each role has its win rate and mean score. Skill is the share of wins gained on selfplay"
        " in the same seats. Agrees is the share of choices that selfplay makes too."
    )


def csv_rows(players: Players) -> Iterator[list[object]]:
    plain = "name", "games", "win_rate", "score", "skill", "choices", "agreement", "rating"
    by_role = [(seat.role, key) for seat in Seat for key in ("games", "win_rate", "score")]
    yield [*plain, "skill_low", "skill_high", *map("_".join, by_role)]
    for player in players:
        of_roles = (player["by_role"][role][key] for role, key in by_role)
        yield [*map(player.get, plain), *(player["skill_ci"] or (None, None)), *of_roles]


def write_players(players: Players, folder: Path) -> None:
    as_csv, as_json, chart = (folder / name for name in FILES)
    write_csv(as_csv, csv_rows(players))
    write_bytes(as_json, json.dumps({"players": players}).encode() + b"\n")
    _write_chart([player for player in players if player["skill_ci"]][:_MOST_SHOWN], chart)


def _write_chart(players: Players, path: Path) -> None:
    """Its names are text, which a viewer draws in a font that has their letters."""
    import matplotlib as mpl
    from matplotlib.figure import Figure

    figure, rows = (
        Figure(figsize=(8, 1.2 + 0.28 * len(players)), layout="tight"),
        range(len(players)),
    )
    axes = figure.subplots()
    axes.axvline(0, color="0.5", linewidth=0.8)
    lows, highs = ([player["skill_ci"][end] for player in players] for end in (0, 1))
    axes.hlines(rows, lows, highs)
    axes.plot([player["skill"] for player in players], rows, "o")
    labels = [f"{_label(one)[:_LONGEST_LABEL]} ({one['games']:,})" for one in players]
    axes.set_yticks(rows, labels, parse_math=False)
    axes.set(xlabel="wins gained on selfplay, with 95% intervals", ylabel="player (games)")
    axes.set_ylim(len(players), -1)
    axes.grid(axis="x", color="0.9")
    with (
        mpl.rc_context({"svg.fonttype": "none"}),
        warnings.catch_warnings(),
        atomic_write(path) as file,
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(file, format="svg")


def _label(player: dict[str, Any]) -> str:
    """On one line, with invisible characters spelled out.

    One of those reverses the figures after it, and others may not stand in an SVG file.
    """
    name = " ".join((player["name"] or "(no name)").split())
    return "".join(one if one.isprintable() else ascii(one)[1:-1] for one in name)


def _results(roles: list[dict[str, Any]]) -> str:
    if not (games := sum(role["games"] for role in roles)):
        return "-"
    won, score = (
        sum(role["games"] * (role[key] or 0) for role in roles) / games
        for key in ("win_rate", "score")
    )
    return f"{won:.0%} {score:+.2f}"


def _formatted(value: float | None, form: str) -> str:
    return "-" if value is None else format(value, form)
