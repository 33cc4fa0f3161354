"""A round of self-play decisions: what they led to, and which are worth learning from."""

from typing import NamedTuple

import numpy as np

from doudizhu.support.jit import Ints, Rows
from doudizhu.support.sampling import Floats, draw_evenly

DECISION = np.dtype(
    [
        ("choice", np.int64),  # its place among the view's options
        ("log_probability", np.float32),
        ("entropy", np.float32),
        ("value", np.float32, 2),  # the landlord's chance to win, and expected score
        ("final_score", np.float32),  # the landlord's, if the game then ended; else 0
        ("at_stake", np.float32),
        ("is_landlord", np.bool_),
    ],
    align=True,
)

_EVEN_SHARE = 0.1


class Draw(NamedTuple):
    indices: Ints
    weights: Floats
    """Undo the bias of the draw: a weighted mean over it estimates the plain mean over all."""


def lambda_returns(decisions: Rows, last_value: Floats, trace: float) -> Floats:
    """For [turns, tables] decisions, a blend of the values that followed and the true outcome."""
    returns, following = np.empty_like(decisions["value"]), last_value
    for turn in reversed(range(len(decisions))):
        score = decisions["final_score"][turn, :, None]
        returns[turn] = np.where(score != 0, np.hstack([score > 0, score]), following)
        following = trace * returns[turn] + (1 - trace) * decisions["value"][turn]
    return returns


def draw_batches(
    importance: Floats, batches: int, batch_size: int, rng: np.random.Generator
) -> list[Draw]:
    """Draw in proportion to `importance`, with a little left for every decision."""
    chances = importance.astype(np.float64) + _EVEN_SHARE * importance.mean() + 1e-12
    chances /= chances.sum()
    drawn = draw_evenly(chances, batches * batch_size, rng)
    return [
        Draw(indices, (1 / (len(chances) * chances[indices])).astype(np.float32))
        for indices in rng.permutation(drawn).reshape(batches, batch_size)
    ]
