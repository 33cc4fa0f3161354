"""The critic: the landlord's chance to win and expected score, from all three hands."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from doudizhu.features.selfplay.open_hands import OpenHandsInput
from doudizhu.models.device import as_floats
from doudizhu.models.family import ParameterGroup
from doudizhu.models.layers.mlp import Stack, residual_mlp
from doudizhu.support.jit import Rows


class Critic(nn.Module):
    """`inputs` turns an array of dtype STATE into `size` cells for each game."""

    def __init__(
        self, inputs: Callable[[Rows], OpenHandsInput], size: int, width: int, depth: int
    ) -> None:
        super().__init__()
        self.inputs = inputs
        self.trunk = Stack(*residual_mlp(size, width, depth))
        self.head = nn.Linear(width, 2)

    def forward(self, open_hands: Tensor, at_stake: Tensor) -> tuple[Tensor, Tensor]:
        """The logit of the landlord's win, and the landlord's expected score at stake 1."""
        win, score = self.head(self.trunk(as_floats(open_hands))).float().unbind(dim=1)
        return win, score * at_stake

    def values(self, open_hands: Tensor, at_stake: Tensor) -> Tensor:
        """[N, 2]: the landlord's chance to win, and expected score."""
        win_logit, score = self(open_hands, at_stake)
        return torch.stack([win_logit.sigmoid(), score], dim=1)

    def parameter_group(self) -> ParameterGroup:
        return ParameterGroup(self, [self.trunk])
