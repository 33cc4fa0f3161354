"""A match as a table for the terminal, a CSV file and a plot."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from rich import box
from rich.console import Group
from rich.table import Table
from rich.text import Text

from doudizhu.arena.result import MATCH_STAKE, Z_95, MatchResult
from doudizhu.files import atomic_write

_PLOTTED_POINTS = 2000


def match_table(result: MatchResult, title: str) -> Group:
    table = Table("Role", "WP", "95% interval", "ADP", "95% interval", box=box.SIMPLE_HEAD)
    for role in ("landlord", "peasants", None):
        wp, adp = result.wp(role), result.adp(role)
        table.add_row(
            role or "overall",
            f"{wp.value:.3f}",
            f"{wp.low:.3f} to {wp.high:.3f}",
            f"{adp.value:+.2f}",
            f"{adp.low:+.2f} to {adp.high:+.2f}",
            style=None if role else "bold",
        )
    ours, theirs = result.match_score()
    lead = result.match_lead()
    score = (
        f"Match score {ours:,} to {theirs:,}: a lead of {ours - theirs:+,}"
        f" (95% interval {lead.low:+,.0f} to {lead.high:+,.0f})"
    )
    return Group(Text(title, style="bold"), table, Text(score))


def write_games_csv(result: MatchResult, path: Path) -> None:
    """One row a game, in the order of the match's records."""
    points = result.points.ravel()
    games = pd.DataFrame(
        {
            "deal": np.arange(len(points)) // 2,
            "agent_role": np.tile(["landlord", "peasants"], result.deals),
            "agent_won": (points > 0).astype(int),
            "agent_points": points,
            "bombs": np.log2(np.abs(points) // 2).astype(int),
        }
    )
    with atomic_write(path) as file:
        games.to_csv(file, index=False, lineterminator="\n")


def write_score_plot(result: MatchResult, title: str, path: Path) -> None:
    """The running lead in match score, over the band that equal agents would stay in."""
    leads = MATCH_STAKE * result.points.sum(axis=1)
    deals = np.unique(np.linspace(0, result.deals, _PLOTTED_POINTS).astype(int))
    luck = Z_95 * leads.std(ddof=1) * np.sqrt(deals)
    figure = Figure(figsize=(8, 4.5), dpi=120, layout="constrained")
    axes = figure.subplots()
    axes.fill_between(deals, -luck, luck, color="0.88", label="luck alone (95%)")
    axes.axhline(0, color="0.5", linewidth=0.8)
    axes.plot(deals, np.append(0, leads.cumsum())[deals], label="the agent's lead")
    axes.set(xlabel="deals", ylabel="match score, agent less opponent", xlim=(0, result.deals))
    # The bundled font has no Chinese, and a $ in a path must not start a formula.
    axes.set_title(title.encode("ascii", "replace").decode(), parse_math=False, wrap=False)
    axes.legend(frameon=False)
    with atomic_write(path) as file:
        figure.savefig(file, format="png")
