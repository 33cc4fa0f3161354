"""The two shapes of a network over planes: the paper's, and a compact one for a CPU."""

import torch
from torch import Tensor, nn


class PlanesNetwork(nn.Module):
    """What both shapes share: the context and the player's rating bias the first layer."""

    context: nn.Linear | None
    styles: nn.Parameter | None
    """[knots, width + 1]: at each knot of the ratings, a bias, and the log of the logits' scale."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width
        self.register_parameter("styles", None)
        self.ablation: nn.Module = nn.Identity()

    def forward(
        self, planes: Tensor, context: Tensor | None = None, rating: Tensor | None = None
    ) -> Tensor:
        """[B, ranks, rows, planes], [B, context] and [B, knots] to logits [B, outputs]."""
        planes = self.ablation(planes)
        bias = None if self.context is None else self.context(context)
        if rating is None or self.styles is None:
            return self.logits(planes, bias)
        style, log_scale = torch.split(rating @ self.styles, self.width, dim=1)
        return (
            self.logits(planes, style if bias is None else bias + style) * log_scale.float().exp()
        )

    def logits(self, planes: Tensor, bias: Tensor | None) -> Tensor:
        raise NotImplementedError


class PaperNetwork(PlanesNetwork):
    """Planes are channels. The paper gives no kernel sizes or strides, so these are our choice:
    3 × 3, with every second layer halving the rows. Ranks are never merged.
    """

    def __init__(
        self, shape: tuple[int, int, int], context_size: int, outputs: int, width: int, depth: int
    ) -> None:
        super().__init__(width)
        ranks, rows, channels = shape
        self.convolutions, self._rows = nn.ModuleList(), []
        for layer in range(depth):
            row_stride = 1 + layer % 2
            # On CPUs with AMX, torch's bfloat16 convolution returns garbage when it strides over
            # two rows. Taking the first row of an unstrided one is the same sum.
            stride = 1, row_stride if rows > 2 else 1
            convolution = nn.Conv2d(channels, width, 3, stride=stride, padding=1)
            # Without normalisation, the default initialisation lets the signal die in ten layers.
            nn.init.kaiming_normal_(convolution.weight, nonlinearity="relu")
            self.convolutions.append(convolution)
            channels, rows = width, -(-rows // row_stride)
            self._rows.append(rows)
        self.context = nn.Linear(context_size, width, bias=False) if context_size else None
        self.dense = nn.Linear(ranks * rows * width, outputs)

    def hidden_layers(self) -> list[nn.Module]:
        return [self.convolutions]

    def logits(self, planes: Tensor, bias: Tensor | None) -> Tensor:
        hidden = planes.permute(0, 3, 1, 2)  # already channels-last in memory
        for layer, convolution in enumerate(self.convolutions):
            hidden = convolution(hidden)
            if hidden.shape[3] > self._rows[layer]:
                hidden = hidden[..., :1]
            if layer == 0 and bias is not None:
                hidden = hidden + bias[:, :, None, None]
            hidden = torch.relu(hidden)
        logits: Tensor = self.dense(hidden.flatten(1))
        return logits


class CompactNetwork(PlanesNetwork):
    """Rows and planes are folded into channels, and residual convolutions run along the ranks.

    `members[rank, kind, output]` says which ranks an output plays, and as what kind of group. Each
    rank votes for the outputs that it is part of, so what is learned of 34567 carries to 45678.
    """

    votes_to_outputs: Tensor

    def __init__(
        self,
        shape: tuple[int, int, int],
        context_size: int,
        members: Tensor,
        width: int,
        depth: int,
    ) -> None:
        super().__init__(width)
        ranks, rows, planes = shape
        _, kinds, outputs = members.shape
        self.fold = nn.Linear(rows * planes, width, bias=False)
        self.rank_bias = nn.Parameter(torch.zeros(ranks, width))
        self.context = nn.Linear(context_size, width, bias=False) if context_size else None
        self.blocks = nn.Sequential(*(_Block(ranks, width) for _ in range(depth)))
        self.norm = nn.LayerNorm(width)
        self.votes = nn.Linear(width, kinds)
        self.summary = nn.Linear(ranks * width, width)
        self.dense = nn.Linear(width, outputs)
        self.register_buffer("votes_to_outputs", members.flatten(0, 1), persistent=False)

    def hidden_layers(self) -> list[nn.Module]:
        return [self.fold, self.blocks, self.summary]

    def logits(self, planes: Tensor, bias: Tensor | None) -> Tensor:
        hidden = self.fold(planes.flatten(2))
        by_rank = self.rank_bias.to(hidden.dtype)  # or autocast would widen the residual stream
        bias = by_rank if bias is None else by_rank + bias[:, None]
        hidden = torch.relu(self.norm(self.blocks(hidden + bias)))
        votes = self.votes(hidden).flatten(1) @ self.votes_to_outputs
        logits: Tensor = votes + self.dense(torch.relu(self.summary(hidden.flatten(1))))
        return logits


class _Block(nn.Module):
    """A convolution over neighbouring ranks, biased by a summary of all ranks."""

    def __init__(self, ranks: int, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.convolution = nn.Conv2d(width, width, (1, 3), padding=(0, 1))
        self.summary = nn.Linear(ranks * width, width, bias=False)
        self.mix = nn.Linear(width, width)

    def forward(self, hidden: Tensor) -> Tensor:
        """[B, ranks, width] to the same."""
        normed = self.norm(hidden)
        # Seen as an image of one row, [B, ranks, width] is channels-last: nothing is copied.
        local = self.convolution(normed[:, None].permute(0, 3, 1, 2)).permute(0, 2, 3, 1)[:, 0]
        update: Tensor = self.mix(torch.relu(local + self.summary(normed.flatten(1))[:, None]))
        return hidden + update
