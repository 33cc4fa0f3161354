"""Duplicate mode: the agent plays every deal from each side, so that luck cancels."""

import numpy as np

from doudizhu.agents.protocol import Agent, Bidder
from doudizhu.arena.match import Match, Side
from doudizhu.arena.play import map_batches
from doudizhu.arena.result import MatchResult
from doudizhu.errors import DoudizhuError
from doudizhu.game.rules import STANDARD, Rules

MIN_DEALS = 2
"""An interval needs two."""
MAX_DEALS = 10_000_000


def check_deals(name: str, deals: int) -> None:
    if not MIN_DEALS <= deals <= MAX_DEALS:
        raise DoudizhuError(f"{name} must be between {MIN_DEALS} and {MAX_DEALS:,}, not {deals}")


def duplicate_match(
    agent: Agent,
    opponent: Agent,
    *,
    deals: int = 1000,
    seed: int = 0,
    rules: Rules = STANDARD,
    workers: int | None = None,
    bidders: tuple[Bidder, Bidder] | None = None,
) -> MatchResult:
    """Play a match, without springs. The result does not depend on `workers`.

    With `bidders`, the agent's and the opponent's, each game begins with the auction of `rules`.
    """
    ours, theirs = bidders or (None, None)
    return play_match(
        Match((Side(agent, ours), Side(opponent, theirs)), seed, rules), deals, workers
    )


def play_match(match: Match, deals: int, workers: int | None) -> MatchResult:
    check_deals("deals", deals)
    batches = map_batches(match.play, range(deals), match.batch_size, workers)
    return MatchResult.of(np.concatenate([batch.outcomes for batch in batches]))
