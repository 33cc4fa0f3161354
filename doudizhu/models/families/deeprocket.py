"""DeepRocket's two networks: the policy picks an action, the kicker network its kickers."""

import numpy as np
import torch
from torch import Tensor, nn

from doudizhu.cards.counts import count_of
from doudizhu.features.kicker import KICKER_CARDS, KICKER_SHAPE
from doudizhu.features.policy import CONTEXT, POLICY_SHAPE
from doudizhu.game.packed.actions import ACTIONS, NUM_RANKS
from doudizhu.models.config import ModelConfig
from doudizhu.models.device import as_floats
from doudizhu.models.layers.compact import CompactNetwork
from doudizhu.models.layers.paper import PaperNetwork
from doudizhu.support.jit import Ints


class DeepRocket(nn.Module):
    """Both methods take the fields of their input, as tensors on the model's device."""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.config = config
        self.policy = _network(
            config.architecture,
            POLICY_SHAPE,
            CONTEXT.size if config.context else 0,
            _members(ACTIONS.ranks, ACTIONS.category),
            config.width,
            config.depth,
        )
        self.kicker = _network(
            config.architecture,
            KICKER_SHAPE,
            0,
            _members(KICKER_CARDS, np.arange(len(KICKER_CARDS)) // NUM_RANKS),
            config.kicker_width,
            config.kicker_depth,
        )

    def action_logits(self, planes: Tensor, context: Tensor, legal_mask: Tensor) -> Tensor:
        """[B, 309], minus infinity where illegal."""
        return _masked(self.policy(as_floats(planes), as_floats(context)), legal_mask)

    def kicker_logits(self, planes: Tensor, legal_mask: Tensor) -> Tensor:
        """[B, 28], minus infinity where illegal."""
        return _masked(self.kicker(as_floats(planes), None), legal_mask)


def _network(
    architecture: str,
    shape: tuple[int, int, int],
    context_size: int,
    members: Tensor,
    width: int,
    depth: int,
) -> nn.Module:
    if architecture == "paper":
        return PaperNetwork(shape, context_size, members.shape[-1], width, depth)
    return CompactNetwork(shape, context_size, members, width, depth)


def _members(cards: Ints, kinds: Ints) -> Tensor:
    """[rank, kind, output]: 1 where an output is of that kind and its cards have that rank."""
    members = np.zeros((NUM_RANKS, kinds.max() + 1, len(cards)), np.float32)
    for output, (packed, kind) in enumerate(zip(cards.tolist(), kinds, strict=True)):
        members[:, kind, output] = [count_of(packed, rank) > 0 for rank in range(NUM_RANKS)]
    return torch.tensor(members)


def _masked(logits: Tensor, legal_mask: Tensor) -> Tensor:
    return logits.float().masked_fill(legal_mask == 0, -torch.inf)
