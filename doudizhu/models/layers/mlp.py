"""The residual stacks of dense layers that the self-play and bidding networks are built of."""

import numpy as np
import torch
from torch import Tensor, nn

from doudizhu.models.device import as_floats
from doudizhu.models.family import ParameterGroup


class Unpacker(nn.Module):
    """Gives a byte for each cell, from inputs that travel to the device with a bit for each."""

    cells_of_byte: Tensor

    def __init__(self) -> None:
        super().__init__()
        cells = np.unpackbits(np.arange(256, dtype=np.uint8), bitorder="little")
        # Looking up one number for each byte is faster than looking up a row of eight.
        self.register_buffer("cells_of_byte", torch.tensor(cells.view(np.int64)), persistent=False)

    def forward(self, packed: Tensor, size: int) -> Tensor:
        cells = self.cells_of_byte.index_select(0, packed.flatten().int()).view(torch.uint8)
        return cells.view(-1, 8 * packed.shape[1])[:, :size]


def residual_mlp(inputs: int, width: int, depth: int) -> list[nn.Module]:
    return [
        nn.Linear(inputs, width),
        *residual_blocks(width, depth),
        nn.LayerNorm(width),
        nn.ReLU(),
    ]


def residual_blocks(width: int, depth: int) -> list[nn.Module]:
    return [_Block(width) for _ in range(depth)]


class _Block(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.LayerNorm(width),
            nn.Linear(width, width),
            nn.ReLU(inplace=True),
            nn.Linear(width, width),
        )

    def forward(self, hidden: Tensor) -> Tensor:
        update: Tensor = self.layers(hidden)
        return hidden + update


class MoveScorer(nn.Module):
    """A wide network reads the position once, and a narrow one scores each move from that."""

    def __init__(
        self, sizes: tuple[int, int], width: int, depth: int, move_width: int, move_depth: int = 0
    ) -> None:
        """`sizes` are those of a position and of an option."""
        super().__init__()
        self.trunk = nn.Sequential(
            *residual_mlp(sizes[0], width, depth), nn.Linear(width, move_width)
        )
        self.option = nn.Linear(sizes[1], move_width, bias=False)
        self.judge = nn.Sequential(
            nn.ReLU(inplace=True),
            nn.Linear(move_width, move_width),
            *residual_blocks(move_width, move_depth),
            nn.ReLU(inplace=True),
        )
        self.head = nn.Linear(move_width, 1, bias=False)
        nn.init.zeros_(self.head.weight)  # play starts out uniformly random

    def forward(self, positions: Tensor, options: Tensor, owners: Tensor) -> Tensor:
        """A logit for each option."""
        hidden = self.option(as_floats(options))
        hidden += self.trunk(as_floats(positions)).index_select(0, owners)
        logits: Tensor = self.head(self.judge(hidden))
        return logits[:, 0].float()

    def parameter_group(self) -> ParameterGroup:
        return ParameterGroup(self, (self.trunk, self.option, self.judge))
