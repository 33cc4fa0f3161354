"""Duplicate mode: every deal is played twice, with the sides swapped and no auction."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from doudizhu.agents.protocol import Agent
from doudizhu.arena.play import map_batches, play_deals
from doudizhu.arena.result import MatchResult
from doudizhu.errors import DoudizhuError
from doudizhu.game.batch import GameBatch
from doudizhu.game.deal import Stream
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
    stream: Stream = Stream.EVALUATION,
    on_batch: Callable[[GameBatch, GameBatch], None] | None = None,
) -> MatchResult:
    """Play a match, without springs. The result does not depend on `workers`.

    `on_batch` is shown the finished games in order: the agent's as landlord, then as peasants.
    """
    check_deals("deals", deals)
    rules = replace(rules, springs=False)

    def play_both_tables(indices: range) -> tuple[GameBatch, GameBatch]:
        return (
            play_deals((agent, opponent, opponent), rules, stream, seed, indices),
            play_deals((opponent, agent, agent), rules, stream, seed, indices),
        )

    points = []
    for as_landlord, as_peasants in map_batches(play_both_tables, deals, workers):
        points.append(np.stack([as_landlord.landlord_scores(), -as_peasants.landlord_scores()], 1))
        if on_batch:
            on_batch(as_landlord, as_peasants)
    return MatchResult(np.concatenate(points))
