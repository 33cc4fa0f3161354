"""The residual stack of dense layers that the self-play and bidding networks are built on."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, TypeAlias
from weakref import WeakKeyDictionary

import numpy as np
import torch
from torch import Tensor, nn

from doudizhu.support.jit import float_kernel
from doudizhu.support.sampling import Floats

_FEW_ROWS = 16
_EPSILON = 1e-5  # nn.LayerNorm's default

_Step: TypeAlias = Callable[[Floats], Floats]


class Stack(nn.Sequential):
    """For one view, torch's overhead costs more than the arithmetic. So a CPU infers a few rows by
    kernels, which read the same weights in place.
    """

    def __init__(self, *layers: nn.Module) -> None:
        super().__init__(*layers)
        for layer in self.modules():
            if isinstance(layer, nn.Linear):
                # The shape stays, but each input's weights lie together, for `_linear` to skip.
                layer.weight.data = layer.weight.data.T.contiguous().T

    def forward(self, rows: Tensor) -> Tensor:
        if _suits_kernels(rows):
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


def _suits_kernels(rows: Tensor) -> bool:
    return (
        not torch.compiler.is_compiling()
        and torch.is_inference_mode_enabled()
        and rows.is_cpu
        and rows.dtype == torch.float32
        and rows.shape[0] <= _FEW_ROWS
    )


def _step_of(layer: nn.Module) -> _Step:
    weights = [weight.detach().numpy().T for weight in layer.parameters()]
    match layer:
        case nn.Linear():
            return partial(_linear, *weights)
        case nn.LayerNorm():
            return partial(_layer_norm, *weights)
        case nn.ReLU():
            return partial(np.maximum, np.float32(0))
        case nn.Sequential():
            return partial(_in_turn, list(map(_step_of, layer)))
        case _Block():
            return partial(_block, *weights)
    raise TypeError(f"no kernel for {layer}")


def _in_turn(steps: Sequence[_Step], rows: Floats) -> Floats:
    for step in steps:
        rows = step(rows)
    return rows


@float_kernel
def _block(
    scale: Floats,
    shift: Floats,
    first: Floats,
    first_bias: Floats,
    second: Floats,
    second_bias: Floats,
    rows: Floats,
) -> Floats:
    hidden = _linear(first, first_bias, _layer_norm(scale, shift, rows))
    return rows + _linear(second, second_bias, np.maximum(hidden, np.float32(0)))


@float_kernel
def _linear(weight: Floats, bias: Floats, rows: Floats) -> Floats:
    """`weight` is [inputs, outputs]. Most inputs are zero, and their weights are never read."""
    outputs = np.empty((len(rows), len(bias)), np.float32)
    for row in range(len(rows)):
        for output in range(len(bias)):
            outputs[row, output] = bias[output]
    for column in range(len(weight)):
        for row in range(len(rows)):
            value = rows[row, column]
            if value != 0:
                for output in range(len(bias)):
                    outputs[row, output] += value * weight[column, output]
    return outputs


@float_kernel
def _layer_norm(scale: Floats, shift: Floats, rows: Floats) -> Floats:
    outputs, width = np.empty(rows.shape, np.float32), len(scale)
    for row in range(len(rows)):
        mean = variance = 0.0
        for column in range(width):
            mean += rows[row, column] / width
        for column in range(width):
            variance += (rows[row, column] - mean) ** 2 / width
        factor = (variance + _EPSILON) ** -0.5
        for column in range(width):
            standard = (rows[row, column] - mean) * factor
            outputs[row, column] = standard * scale[column] + shift[column]
    return outputs
