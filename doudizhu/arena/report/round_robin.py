"""A round robin as a table for the terminal, a CSV file and a heat map."""

import itertools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from rich import box
from rich.console import Group
from rich.table import Column, Table
from rich.text import Text

from doudizhu.arena.match import Played
from doudizhu.arena.ratings import ratings
from doudizhu.arena.report.match import list_forfeits
from doudizhu.arena.report.plots import plot_text, save_plot
from doudizhu.arena.result import Estimate, MatchResult
from doudizhu.support.files import atomic_write
from doudizhu.support.progress import PlainConsole

_CROSS_TABLE, _HEAT_MAP = "cross_table.csv", "heat_map.png"
ROUND_ROBIN_FILES = _CROSS_TABLE, _HEAT_MAP
_RATINGS_WIDTH, _WP_WIDTH = 38, 7  # in characters


def report_round_robin(
    names: list[str], played: dict[tuple[int, int], Played], dealt: str, folder: Path
) -> dict[str, Any]:
    """Write the files, print the table, and return the figures of `result.json`."""
    results = {pair: MatchResult.of(games.outcomes) for pair, games in played.items()}
    table = CrossTable(names, results, ratings(results))
    table.write_csv(folder / _CROSS_TABLE)
    table.write_heat_map(f"WP of the row against the column: {dealt}", folder / _HEAT_MAP)
    console = PlainConsole()
    console.print(table.for_terminal(f"Round robin: {dealt}", console.width))
    matches = [
        {"agent": names[one], "opponent": names[other], **results[one, other].summary()}
        | {"forfeits": list_forfeits(games, [names[one], names[other]])}
        for (one, other), games in played.items()
    ]
    return {"ratings": table.ranking(), "matches": matches}


class CrossTable:
    """Agents stand from the highest rating down."""

    def __init__(
        self,
        names: Sequence[str],
        results: Mapping[tuple[int, int], MatchResult],
        ratings: Sequence[Estimate],
    ) -> None:
        self._names, self._ratings = names, ratings
        self._order = sorted(range(len(names)), key=lambda agent: -ratings[agent].value)
        self._wp, self._adp = {}, {}
        for (one, other), result in results.items():
            reverse = MatchResult(-result.points, ~result.as_landlord)
            for pair, side in (((one, other), result), ((other, one), reverse)):
                self._wp[pair], self._adp[pair] = side.wp(), side.adp()

    def ranking(self) -> list[dict[str, Any]]:
        ratings = ((self._names[agent], self._ratings[agent]) for agent in self._order)
        return [
            {"agent": name, "rating": rating.value, "rating_ci": rating[1:]}
            for name, rating in ratings
        ]

    def for_terminal(self, title: str, width: int) -> Group:
        """The WPs are left out where `width` would cut their digits."""
        places = {agent: str(place) for place, agent in enumerate(self._order, 1)}
        fits = _RATINGS_WIDTH + _WP_WIDTH * len(places) <= width
        rivals = places if fits else {}
        names = Column("Agent", overflow="fold")
        figures = "Rating", "95% interval", *rivals.values()
        table = Table("", names, *figures, box=box.SIMPLE_HEAD, collapse_padding=True)
        for agent, place in places.items():
            rating, low, high = self._ratings[agent]
            shares = (self._wp.get((agent, other)) for other in rivals)
            table.add_row(
                place,
                Text(self._names[agent]),
                f"{rating:+.0f}",
                f"{low:+.0f} to {high:+.0f}",
                *(f"{wp.value:.3f}" if wp else "" for wp in shares),
            )
        note = "WP is the row's, against the column." if fits else f"The WPs are in {_CROSS_TABLE}."
        return Group(Text(title, style="bold"), table, Text(note))

    def write_csv(self, path: Path) -> None:
        # A spreadsheet would take a name like =1+1 for a formula.
        names = ["'" * name.startswith(tuple("=+-@\t\r")) + name for name in self._names]
        rows = [
            (names[one], names[other], *self._wp[one, other], *self._adp[one, other])
            for one, other in itertools.permutations(self._order, 2)
        ]
        columns = ["agent", "opponent", "wp", "wp_low", "wp_high", "adp", "adp_low", "adp_high"]
        with atomic_write(path) as file:
            pd.DataFrame(rows, columns=columns).to_csv(file, index=False, lineterminator="\n")

    def write_heat_map(self, title: str, path: Path) -> None:
        count = len(self._order)
        shares = np.full((count, count), np.nan)
        figure = Figure(figsize=(4 + 0.7 * count, 2 + 0.6 * count), dpi=120, layout="constrained")
        axes = figure.subplots()
        for (row, one), (column, other) in itertools.permutations(enumerate(self._order), 2):
            share = shares[row, column] = self._wp[one, other].value
            colour = "white" if abs(share - 0.5) > 0.3 else "black"
            axes.text(column, row, f"{share:.3f}", ha="center", va="center", color=colour)
        figure.colorbar(axes.imshow(shares, cmap="RdBu", vmin=0, vmax=1, aspect="auto"))
        labels = [plot_text(self._names[agent][-24:]) for agent in self._order]
        axes.set_xticks(range(count), labels, rotation=30, ha="right")
        axes.set_yticks(range(count), labels)
        save_plot(figure, title, path)
