"""Dense layers for a few rows on a CPU, where torch's overhead costs more than the arithmetic."""

import numpy as np
import torch
from torch import Tensor

from doudizhu.support.jit import float_kernel
from doudizhu.support.sampling import Floats

FEW_ROWS = 32
_EPSILON = 1e-5  # nn.LayerNorm's default


def can_infer(rows: Tensor) -> bool:
    return (
        not torch.compiler.is_compiling()
        and torch.is_inference_mode_enabled()
        and rows.is_cpu
        and rows.dtype == torch.float32
        and rows.shape[0] <= FEW_ROWS
    )


@float_kernel
def block(
    scale: Floats,
    shift: Floats,
    first: Floats,
    first_bias: Floats,
    second: Floats,
    second_bias: Floats,
    rows: Floats,
) -> Floats:
    hidden = linear(first, first_bias, layer_norm(scale, shift, rows))
    return rows + linear(second, second_bias, np.maximum(hidden, np.float32(0)))


@float_kernel
def linear(weight: Floats, bias: Floats, rows: Floats) -> Floats:
    """`weight` is [inputs, outputs]. Most inputs are zero, and their weights are never read."""
    outputs = np.empty((len(rows), len(bias)), np.float32)
    columns, values = np.empty(len(weight) + 3, np.int64), np.empty(len(weight) + 3, np.float32)
    for row in range(len(rows)):
        count = 0
        for column in range(len(weight)):
            columns[count], values[count] = column, rows[row, column]
            count += rows[row, column] != 0
        columns[count : count + 3], values[count : count + 3] = 0, 0
        sums = outputs[row]
        for output in range(len(bias)):
            sums[output] = bias[output]
        for at in range(0, count, 4):  # four inputs at once, so that their reads overlap
            a, b, c, d = values[at], values[at + 1], values[at + 2], values[at + 3]
            of_a, of_b = weight[columns[at]], weight[columns[at + 1]]
            of_c, of_d = weight[columns[at + 2]], weight[columns[at + 3]]
            for out in range(len(bias)):
                sums[out] += a * of_a[out] + b * of_b[out] + c * of_c[out] + d * of_d[out]
    return outputs


@float_kernel
def layer_norm(scale: Floats, shift: Floats, rows: Floats) -> Floats:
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
