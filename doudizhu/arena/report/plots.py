"""A match's plots."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from doudizhu.arena.result import MATCH_STAKE, Block, Difference, MatchResult
from doudizhu.arena.sprt import BETTER, LLR_BOUND, NOT_BETTER, Sprt
from doudizhu.support.files import atomic_write
from doudizhu.support.jit import Ints
from doudizhu.support.sampling import Z_95

_PLOTTED_POINTS = 2000


def write_score_plot(result: MatchResult, title: str, path: Path) -> None:
    """The running lead in match score, over the band that equal agents would stay in."""
    band = (
        "luck alone (95%, had the length been fixed)"
        if result.is_sequential
        else "luck alone (95%)"
    )
    _write_lead_plot(result.points, result.has_auction, "opponent", band, title, path)


def write_difference_plot(difference: Difference, title: str, path: Path) -> None:
    """The same for the agent's lead over the baseline."""
    points = difference.agent.points - difference.baseline.points
    has_auction = difference.agent.has_auction
    _write_lead_plot(points, has_auction, "baseline", "luck alone (95%)", title, path)


def write_sprt_plot(test: Sprt, title: str, path: Path) -> None:
    figure, deals = _figure(), _plotted_deals(test.deals)
    axes = figure.subplots()
    axes.axhline(LLR_BOUND, color="C2", linestyle="--", label=f"{BETTER} (WP {test.wp1:g})")
    axes.axhline(-LLR_BOUND, color="C3", linestyle="--", label=f"{NOT_BETTER} (WP {test.wp0:g})")
    axes.axhline(0, color="0.5", linewidth=0.8)
    axes.plot(deals, test.llr_by_deal()[deals])
    axes.set(xlabel="deals", ylabel="log-likelihood ratio", xlim=(0, None))
    _legend_below(figure, axes)
    save_plot(figure, title, path)


def write_blocks_plot(
    blocks: Sequence[Block], names: Sequence[str], title: str, path: Path
) -> None:
    """The paper's Figures 3 and 4: each side's score and WP as landlord."""
    figure, numbers = _figure(), np.arange(1, len(blocks) + 1)
    scores, shares = figure.subplots(1, 2)
    for side, (role, marker) in enumerate((("agent", "o"), ("opponent", "s"))):
        label = plot_text(f"{role} ({names[side][-24:]}) as landlord")
        scores.plot(numbers, [block.scores[side] for block in blocks], marker=marker, label=label)
        shares.plot(numbers, [block.wps[side] for block in blocks], marker=marker)
    sizes = " or ".join(f"{size:,}" for size in sorted({block.deals for block in blocks}))
    for axes, label in ((scores, "match score"), (shares, "WP")):
        axes.set(xlabel=f"block (deals in each: {sizes})", ylabel=f"{label} as landlord")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.grid(color="0.9")
    _legend_below(figure, scores)
    save_plot(figure, title, path)


def save_plot(figure: Figure, title: str, path: Path) -> None:
    figure.suptitle(plot_text(title), wrap=True)
    with atomic_write(path) as file:
        figure.savefig(file, format="png")


def plot_text(text: str) -> str:
    """The bundled font has no Chinese, and a $ in a path must not start a formula."""
    return text.encode("ascii", "replace").decode().replace("$", r"\$")


def _write_lead_plot(
    points: Ints, has_auction: bool, other: str, band: str, title: str, path: Path
) -> None:
    stake, label = (1, "points") if has_auction else (MATCH_STAKE, "match score")
    leads, deals = stake * points.sum(axis=1), _plotted_deals(len(points))
    luck = Z_95 * leads.std(ddof=1) * np.sqrt(deals)
    figure = _figure()
    axes = figure.subplots()
    axes.fill_between(deals, -luck, luck, color="0.88", label=band)
    axes.axhline(0, color="0.5", linewidth=0.8)
    axes.plot(deals, np.append(0, leads.cumsum())[deals], label="the agent's lead")
    axes.set(xlabel="deals", ylabel=f"{label}, agent less {other}", xlim=(0, len(points)))
    axes.legend(frameon=False)
    save_plot(figure, title, path)


def _figure() -> Figure:
    return Figure(figsize=(8, 4.5), dpi=120, layout="constrained")


def _legend_below(figure: Figure, axes: Axes) -> None:
    handles, labels = axes.get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=2, frameon=False)


def _plotted_deals(deals: int) -> Ints:
    return np.unique(np.linspace(0, deals, _PLOTTED_POINTS).astype(np.int64))
