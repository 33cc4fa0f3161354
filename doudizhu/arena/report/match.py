"""The report of one match: its tables for the terminal, its plots, and its games one by one."""

import itertools
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from rich import box
from rich.console import Group
from rich.table import Column, Table
from rich.text import Text

from doudizhu.arena.config import EvaluateConfig
from doudizhu.arena.match import Played
from doudizhu.arena.report import plots
from doudizhu.arena.result import ROLES, Block, Difference, MatchResult
from doudizhu.arena.sprt import BETTER, ERROR_RATE, LLR_BOUND, NOT_BETTER, UNDECIDED, Sprt
from doudizhu.errors import printable
from doudizhu.game.rules import ROB
from doudizhu.support.files import atomic_write
from doudizhu.support.progress import PlainConsole

_GAMES, _BASELINE_GAMES = "games", "baseline_games"
_SCORE, _BLOCKS, _SPRT, _DIFFERENCE = "score.png", "blocks.png", "sprt.png", "difference.png"
MATCH_FILES = (
    *(f"{stem}.{kind}" for stem in (_GAMES, _BASELINE_GAMES) for kind in ("csv", "jsonl")),
    *(_SCORE, _BLOCKS, _SPRT, _DIFFERENCE),
)


def report_match(
    config: EvaluateConfig,
    played: list[Played],
    records: Iterator[bytes],
    test: Sprt | None,
    dealt: str,
    folder: Path,
) -> dict[str, Any]:
    """Write the files, print the tables, and return the figures of `result.json`.

    `played` is the agent's match, then any baseline's. `records` has their games in that order.
    """
    result = MatchResult.of(played[0].outcomes, is_sequential=test is not None)
    title = _title(config, 0, dealt)
    _write_games(played[0], records, folder / _GAMES)
    plots.write_score_plot(result, title, folder / _SCORE)
    PlainConsole().print(_match_table(result, title))
    figures = result.summary() | {"forfeits": list_forfeits(played[0], config.names)}
    if config.blocks:
        blocks = result.blocks(config.blocks)
        plots.write_blocks_plot(blocks, config.names, title, folder / _BLOCKS)
        PlainConsole().print(_blocks_table(blocks))
        figures["blocks"] = [block.summary() for block in blocks]
    if test:
        plots.write_sprt_plot(test, title, folder / _SPRT)
        PlainConsole().print(_verdict(test))
        figures["sprt"] = test.summary()
    if config.baseline:
        baseline = MatchResult.of(played[1].outcomes)
        _write_games(played[1], records, folder / _BASELINE_GAMES)
        PlainConsole().print("", _match_table(baseline, _title(config, 2, dealt)))
        forfeits = list_forfeits(played[1], [config.baseline, config.opponent])
        figures["baseline_result"] = baseline.summary() | {"forfeits": forfeits}

        difference = Difference(result, baseline)
        ours, theirs = (_label(config, side) for side in (0, 2))
        title = f"{ours} less {theirs}, against {config.opponent}: paired by deal"
        plots.write_difference_plot(difference, title, folder / _DIFFERENCE)
        PlainConsole().print("", _difference_table(difference, title))
        figures["difference"] = difference.summary()
    return figures


def _title(config: EvaluateConfig, side: int, dealt: str) -> str:
    title = f"{config.names[side]} against {config.opponent}: {dealt}"
    if config.auction:
        verb = "robbing" if config.auction == ROB else "bidding"
        title += f", {verb} {config.bidders[side]} against {config.opponent_bidder}"
    return title


def _label(config: EvaluateConfig, side: int) -> str:
    """With its bidder, where the agent's and the baseline's differ."""
    differ = config.auction and config.bidders[0] != config.bidders[2]
    return config.names[side] + (f" (bidding {config.bidders[side]})" if differ else "")


def _write_games(played: Played, records: Iterator[bytes], stem: Path) -> None:
    with atomic_write(stem.with_suffix(".jsonl")) as file:
        file.writelines(itertools.islice(records, played.finished_games))
    write_games_csv(played, stem.with_suffix(".csv"))


def _match_table(result: MatchResult, title: str) -> Group:
    table = _by_role(result, ".3f")
    if result.has_auction:
        return Group(Text(title, style="bold"), table)
    ours, theirs = result.match_score()
    lead = result.match_lead()
    score = (
        f"Match score {ours:,} to {theirs:,}: a lead of {ours - theirs:+,}"
        f" (95% interval {lead.low:+,.0f} to {lead.high:+,.0f})"
    )
    return Group(Text(title, style="bold"), table, Text(score))


def _difference_table(difference: Difference, title: str) -> Group:
    return Group(Text(title, style="bold"), _by_role(difference, "+.3f"))


def _blocks_table(blocks: Sequence[Block]) -> Group:
    headers = "Block", "Deals", "Agent's score", "Opponent's", "Agent's WP", "Opponent's"
    table = Table(*(Column(header, justify="right") for header in headers), box=box.SIMPLE_HEAD)
    for number, (deals, scores, wps) in enumerate(blocks, 1):
        cells = *(f"{score:,}" for score in scores), *(f"{wp:.3f}" for wp in wps)
        table.add_row(str(number), f"{deals:,}", *cells)
    return Group("", Text("Each side as landlord, block by block", style="bold"), table)


def _verdict(test: Sprt) -> Group:
    meaning = {
        BETTER: f"A WP of {test.wp0:g} or less is rejected",
        NOT_BETTER: f"A WP of {test.wp1:g} or more is rejected",
        UNDECIDED: f"The deals ran out before WP {test.wp0:g} or {test.wp1:g} was rejected",
    }
    return Group(
        "",
        Text(f"SPRT: {test.verdict}, after {test.deals:,} deals", style="bold"),
        Text(f"{meaning[test.verdict]}."),
        Text(f"LLR {test.llr:+.2f}; it stops at ±{LLR_BOUND:.2f}, for errors of {ERROR_RATE:.0%}."),
        Text("The match's length depended on its results, so the figures above are biased."),
        Text("Their intervals are widened to allow for that."),
    )


def _by_role(figures: MatchResult | Difference, wp_format: str) -> Table:
    table = Table("Role", "WP", "95% interval", "ADP", "95% interval", box=box.SIMPLE_HEAD)
    for role in (*ROLES, None):
        wp, adp = figures.wp(role), figures.adp(role)
        if math.isnan(wp.value):  # it never had that role
            continue
        table.add_row(
            role or "overall",
            f"{wp.value:{wp_format}}",
            f"{wp.low:{wp_format}} to {wp.high:{wp_format}}",
            f"{adp.value:+.2f}",
            f"{adp.low:+.2f} to {adp.high:+.2f}",
            style=None if role else "bold",
        )
    return table


def list_forfeits(played: Played, names: Sequence[str]) -> list[dict[str, object]]:
    """Print a line for each side that forfeited, and return every case for JSON."""
    for side, name in enumerate(names):
        if own := [forfeit for forfeit in played.forfeits if forfeit.side == side]:
            first = f"deal {own[0].deal}: {own[0].reason}"
            games = f"{len(own):,} of {played.outcomes.size:,} games"
            print(printable(f"{name} forfeited {games}; first in {first}"))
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
