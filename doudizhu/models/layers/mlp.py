"""The residual stack of dense layers that the self-play and bidding networks are built on."""

from torch import Tensor, nn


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
