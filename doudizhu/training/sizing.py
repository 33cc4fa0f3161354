"""Fitting the default batches of self-play to the memory that a device has free."""

from collections.abc import Collection

import torch

from doudizhu.models.config import SelfPlayShape
from doudizhu.models.memory import free_memory
from doudizhu.support.distributed import ranks, ranks_sharing
from doudizhu.support.progress import console
from doudizhu.training.config import TrainConfig
from doudizhu.training.selfplay.decisions import MAX_CANDIDATES

_LEAST_BATCH = 256


def sized_to_memory(
    config: TrainConfig, overridden: Collection[str], device: torch.device
) -> TrainConfig:
    """Halved until a step takes at most half of it. What the user has set stays."""
    if "batch_size" in overridden:
        return config
    free = ranks() / ranks_sharing(device) * free_memory(device)
    fitting = free / 2 / bytes_per_sample(config.selfplay.shape)
    parts = 1
    while config.batch_size // parts > max(fitting, _LEAST_BATCH):
        parts *= 2
    if parts == 1:
        return config
    console.print(f"The free memory allows batches of only {config.batch_size // parts:,}.")
    smaller = {
        "batch_size": config.batch_size // parts,
        "selfplay.tables": -(-config.selfplay.tables // parts),
        "learning_rate": config.learning_rate / parts**0.5,
    }
    return config.with_settings({name: smaller[name] for name in smaller.keys() - {*overridden}})


def bytes_per_sample(shape: SelfPlayShape) -> int:
    """A bound on what a step keeps for its backward pass, in float32 and with four candidates."""

    def stack(width: int, depth: int) -> int:
        return width * (3 * depth + 3)

    of_position = (
        stack(shape.width, shape.depth)
        + stack(shape.critic_width, shape.critic_depth)
        + stack(shape.fast_width, shape.fast_depth)
    )
    of_move = stack(shape.move_width, shape.move_depth) + stack(shape.fast_width, 0)
    inputs, beliefs = 6000, 10 * shape.guesser_width
    return 4 * (inputs + of_position + MAX_CANDIDATES * of_move + beliefs)
