"""The DeepRocket paper's network: a plain stack of convolutions, then one dense layer."""

import torch
from torch import Tensor, nn


class PaperNetwork(nn.Module):
    """Planes are channels. The paper gives no kernel sizes or strides, so these are our choice:
    3 × 3, with every second layer halving the rows. Ranks are never merged.
    """

    def __init__(
        self, shape: tuple[int, int, int], context_size: int, outputs: int, width: int, depth: int
    ) -> None:
        super().__init__()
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

    def forward(self, planes: Tensor, context: Tensor | None) -> Tensor:
        """[B, ranks, rows, planes] and [B, context] to logits [B, outputs]."""
        hidden = planes.permute(0, 3, 1, 2)  # already channels-last in memory
        for layer, convolution in enumerate(self.convolutions):
            hidden = convolution(hidden)
            if hidden.shape[3] > self._rows[layer]:
                hidden = hidden[..., :1]
            if layer == 0 and self.context is not None:
                hidden = hidden + self.context(context)[:, :, None, None]
            hidden = torch.relu(hidden)
        logits: Tensor = self.dense(hidden.flatten(1))
        return logits
