"""A match as a table for the terminal, a CSV file and a plot."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from rich import box
from rich.console import Group
from rich.table import Table
from rich.text import Text

from doudizhu.arena.match import Played
from doudizhu.arena.result import MATCH_STAKE, MatchResult
from doudizhu.support.files import atomic_write
from doudizhu.support.sampling import Z_95

_PLOTTED_POINTS = 2000


def match_table(result: MatchResult, title: str) -> Group:
    table = Table("Role", "WP", "95% interval", "ADP", "95% interval", box=box.SIMPLE_HEAD)
    for role in ("landlord", "peasants", None):
        wp, adp = result.wp(role), result.adp(role)
        if math.isnan(wp.value):  # it never had that role
            continue
        table.add_row(
            role or "overall",
            f"{wp.value:.3f}",
            f"{wp.low:.3f} to {wp.high:.3f}",
            f"{adp.value:+.2f}",
            f"{adp.low:+.2f} to {adp.high:+.2f}",
            style=None if role else "bold",
        )
    if result.has_auction:
        return Group(Text(title, style="bold"), table)
    ours, theirs = result.match_score()
    lead = result.match_lead()
    score = (
        f"Match score {ours:,} to {theirs:,}: a lead of {ours - theirs:+,}"
        f" (95% interval {lead.low:+,.0f} to {lead.high:+,.0f})"
    )
    return Group(Text(title, style="bold"), table, Text(score))


def list_forfeits(played: Played, names: Sequence[str]) -> list[dict[str, object]]:
    """Print a line for each side that forfeited, and return every case for JSON."""
    for side, name in enumerate(names):
        if own := [forfeit for forfeit in played.forfeits if forfeit.side == side]:
            first = f"deal {own[0].deal}: {own[0].reason}"
            print(
                f"{name} forfeited {len(own):,} of {played.outcomes.size:,} games; first in {first}"
            )
    return [
        {"deal": deal, "game": game, "agent": names[side], "reason": reason}
        for deal, game, side, reason in played.forfeits
    ]


def write_games_csv(played: Played, path: Path) -> None:
    """One row a game, in the order of the match's records."""
    outcomes, forfeited = played.outcomes.ravel(), np.full(played.outcomes.shape, "", object)
    for forfeit in played.forfeits:
        forfeited[forfeit.deal, forfeit.game] = ("agent", "opponent")[forfeit.side]
    roles = np.where(outcomes["as_landlord"], "landlord", "peasants")
    games = pd.DataFrame(
        {
            "deal": np.arange(len(outcomes)) // played.outcomes.shape[1],
            "agent_role": np.where(outcomes["points"] == 0, "all passed", roles),
            "agent_won": (outcomes["points"] > 0).astype(int),
            "agent_points": outcomes["points"],
            "bombs": outcomes["bombs"],
            "forfeited_by": forfeited.ravel(),
        }
    )
    with atomic_write(path) as file:
        games.to_csv(file, index=False, lineterminator="\n")


def write_score_plot(result: MatchResult, title: str, path: Path) -> None:
    """The running lead in match score, over the band that equal agents would stay in."""
    stake, label = (1, "points") if result.has_auction else (MATCH_STAKE, "match score")
    leads = stake * result.points.sum(axis=1)
    deals = np.unique(np.linspace(0, result.deals, _PLOTTED_POINTS).astype(int))
    luck = Z_95 * leads.std(ddof=1) * np.sqrt(deals)
    figure = Figure(figsize=(8, 4.5), dpi=120, layout="constrained")
    axes = figure.subplots()
    axes.fill_between(deals, -luck, luck, color="0.88", label="luck alone (95%)")
    axes.axhline(0, color="0.5", linewidth=0.8)
    axes.plot(deals, np.append(0, leads.cumsum())[deals], label="the agent's lead")
    axes.set(xlabel="deals", ylabel=f"{label}, agent less opponent", xlim=(0, result.deals))
    axes.set_title(plot_text(title))
    axes.legend(frameon=False)
    with atomic_write(path) as file:
        figure.savefig(file, format="png")


def plot_text(text: str) -> str:
    """The bundled font has no Chinese, and a $ in a path must not start a formula."""
    return text.encode("ascii", "replace").decode().replace("$", r"\$")
