"""A match's figures for the terminal."""

import math
from collections.abc import Sequence

from rich import box
from rich.console import Group
from rich.table import Column, Table
from rich.text import Text

from doudizhu.arena.result import ROLES, Block, Difference, MatchResult
from doudizhu.arena.sprt import BETTER, ERROR_RATE, LLR_BOUND, NOT_BETTER, UNDECIDED, Sprt


def match_table(result: MatchResult, title: str) -> Group:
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


def difference_table(difference: Difference, title: str) -> Group:
    return Group(Text(title, style="bold"), _by_role(difference, "+.3f"))


def blocks_table(blocks: Sequence[Block]) -> Group:
    headers = "Block", "Deals", "Agent's score", "Opponent's", "Agent's WP", "Opponent's"
    table = Table(*(Column(header, justify="right") for header in headers), box=box.SIMPLE_HEAD)
    for number, (deals, scores, wps) in enumerate(blocks, 1):
        cells = *(f"{score:,}" for score in scores), *(f"{wp:.3f}" for wp in wps)
        table.add_row(str(number), f"{deals:,}", *cells)
    return Group("", Text("Each side as landlord, block by block", style="bold"), table)


def verdict(test: Sprt) -> Group:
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
