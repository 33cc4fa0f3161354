"""Asking a network for its answer, from NumPy and back."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from doudizhu.models.device import mixed_precision_dtype

_MPS_LOCK = threading.Lock()  # MPS takes work from one thread at a time
_ROWS_PER_CALL = 1024


def calls_for(rows: int) -> list[slice]:
    """At least one part, and each small enough for one call: search may ask about 100,000 rows."""
    firsts = range(0, max(rows, 1), _ROWS_PER_CALL)
    return [slice(first, first + _ROWS_PER_CALL) for first in firsts]


def infer(
    function: Callable[..., Tensor], arrays: Iterable[NDArray[Any]], device: torch.device
) -> NDArray[np.float32]:
    with _MPS_LOCK if device.type == "mps" else nullcontext(), torch.inference_mode():
        answer = function(*(torch.from_numpy(array).to(device) for array in arrays))
        # Even a network that overflows must rank legal moves above masked ones.
        return answer.nan_to_num(neginf=-torch.inf).cpu().numpy()


def infer_roughly(
    function: Callable[..., Tensor], arrays: Sequence[NDArray[Any]], device: torch.device
) -> NDArray[np.float32]:
    """Like `infer`, but in 16 bits where the device has them: up to three times as fast.

    `function` must answer row by row, once for each row of its last argument.
    """
    if (dtype := mixed_precision_dtype(device)) is None:
        return infer(function, arrays, device)
    with torch.autocast(device.type, dtype):
        return infer(function, map(_padded, arrays), device)[: len(arrays[-1])]


def _padded(array: NDArray[Any]) -> NDArray[Any]:
    """To one of four lengths an octave, since 16-bit CPU kernels are compiled for each shape."""
    step = 1 << max(len(array).bit_length() - 3, 0)
    return np.concatenate([array, array[: -len(array) % step]])


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    """Have the calling thread's CPU operations use `count` threads."""
    previous = torch.get_num_threads()
    if previous != count:
        torch.set_num_threads(count)
    try:
        yield
    finally:
        if previous != count:
            torch.set_num_threads(previous)
