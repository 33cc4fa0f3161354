"""The decisions of a rollout: their returns, and sampling those that are worth learning from."""

from typing import NamedTuple

import numpy as np

from doudizhu.support.jit import Ints, Rows
from doudizhu.support.sampling import Floats, systematic_resample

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

_UNIFORM_SHARE = 0.1


class Sample(NamedTuple):
    indices: Ints
    weights: Floats
    """Importance weights: a weighted mean over the sample estimates the plain mean over all."""


def lambda_returns(decisions: Rows, last_value: Floats, gae_lambda: float) -> Floats:
    """For [turns, environments] decisions, a blend of later values and the true outcome."""
    returns, following = np.empty_like(decisions["value"]), last_value
    for turn in reversed(range(len(decisions))):
        score = decisions["final_score"][turn, :, None]
        returns[turn] = np.where(score != 0, np.hstack([score > 0, score]), following)
        following = gae_lambda * returns[turn] + (1 - gae_lambda) * decisions["value"][turn]
    return returns


def importance_samples(
    priorities: Floats, batches: int, batch_size: int, rng: np.random.Generator
) -> list[Sample]:
    """Batches drawn in proportion to `priorities`, with some chance left for every decision."""
    chances = priorities.astype(np.float64) + _UNIFORM_SHARE * priorities.mean() + 1e-12
    chances /= chances.sum()
    drawn = systematic_resample(chances, batches * batch_size, rng)
    return [
        Sample(indices, (1 / (len(chances) * chances[indices])).astype(np.float32))
        for indices in rng.permutation(drawn).reshape(batches, batch_size)
    ]
