"""The residual stack of dense layers that the self-play and bidding networks are built on.

A CPU infers a few rows by kernels, which read the same weights in place.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, TypeAlias
from weakref import WeakKeyDictionary

import numpy as np
import torch
from torch import Tensor, nn

from doudizhu.models.layers import kernels
from doudizhu.support.sampling import Floats

_Step: TypeAlias = Callable[[Floats], Floats]


class Dense(nn.Linear):
    """For use outside a `Stack`."""

    def __init__(self, inputs: int, outputs: int, bias: bool = True) -> None:
        super().__init__(inputs, outputs, bias)
        _lay_out_by_input(self)

    def forward(self, rows: Tensor) -> Tensor:
        if not kernels.can_infer(rows):
            return super().forward(rows)
        bias = np.zeros(self.out_features, np.float32) if self.bias is None else self.bias.numpy()
        return torch.from_numpy(kernels.linear(self.weight.numpy().T, bias, rows.numpy()))


class Stack(nn.Sequential):
    def __init__(self, *layers: nn.Module) -> None:
        super().__init__(*layers)
        for layer in self.modules():
            if isinstance(layer, nn.Linear):
                _lay_out_by_input(layer)

    def forward(self, rows: Tensor) -> Tensor:
        if kernels.can_infer(rows):
            return torch.from_numpy(self._kernels()(rows.numpy()))
        for layer in self:
            rows = layer(rows)
        return rows

    def _kernels(self) -> _Step:
        known = _KERNELS.get(self)
        if known is None or known.layer.weight.data_ptr() != known.address:
            layer = next(layer for layer in self if isinstance(layer, nn.Linear))
            known = _KERNELS[self] = _Kernels(_step_of(self), layer, layer.weight.data_ptr())
        return known.run


class _Kernels(NamedTuple):
    run: _Step
    layer: nn.Linear
    address: int
    """Of that layer's weights, which tells when the stack's have been moved or replaced."""


_KERNELS: WeakKeyDictionary[Stack, _Kernels] = WeakKeyDictionary()  # so that copies make their own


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


def _lay_out_by_input(layer: nn.Linear) -> None:
    """The shape stays, but each input's weights lie together, for the kernel to skip."""
    layer.weight.data = layer.weight.data.T.contiguous().T


def _step_of(layer: nn.Module) -> _Step:
    weights = [weight.detach().numpy().T for weight in layer.parameters()]
    match layer:
        case nn.Linear():
            return partial(kernels.linear, *weights)
        case nn.LayerNorm():
            return partial(kernels.layer_norm, *weights)
        case nn.ReLU():
            return partial(np.maximum, np.float32(0))
        case nn.Sequential():
            return partial(_in_turn, list(map(_step_of, layer)))
        case _Block():
            return partial(kernels.block, *weights)
    raise TypeError(f"no kernel for {layer}")


def _in_turn(steps: Sequence[_Step], rows: Floats) -> Floats:
    for step in steps:
        rows = step(rows)
    return rows
