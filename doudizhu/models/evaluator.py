"""The one place that runs a network: its device, precision, threads and batch shapes."""

import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from doudizhu.models.device import mixed_precision_dtype
from doudizhu.models.memory import FREE_SOME, InferenceMemoryError, is_out_of_memory

Array: TypeAlias = NDArray[Any]
Output = TypeVar("Output")

_FEW_ROWS, _ROWS_PER_CALL, _ROWS_PER_GPU_CALL = 32, 1024, 4096
_MOST_PADDING = 512


class Staged(NamedTuple):
    """Inputs that are ready to go to the device, perhaps padded."""

    tensors: list[Tensor]
    rows: int
    """Of the last input before padding, and so of the output."""


class Evaluator:
    """Runs networks whose weights are on `device`. Any number of threads may share one.

    `low_precision` uses bfloat16 or float16 where the device supports it: up to 3 times as fast.
    """

    def __init__(
        self, device: torch.device, *, low_precision: bool = False, compiles: bool = False
    ) -> None:
        self.device = device
        self.dtype = mixed_precision_dtype(device) if low_precision else None
        self.is_gpu = device.type != "cpu"
        self._most_rows = _ROWS_PER_GPU_CALL if self.is_gpu else _ROWS_PER_CALL
        self._compiled = functools.cache(torch.compile) if compiles else None

    def infer(self, network: Callable[..., Tensor], inputs: Sequence[Array]) -> NDArray[np.float32]:
        """The output, without gradients. It must have a row for each row of the last input.

        On a CPU this takes one thread: callers have a worker for each core already, and a sum that
        is split over threads may round differently. A GPU's calls take a few fixed sizes, and are
        all made by one thread: cuDNN plans anew for each size in each thread, and MPS takes work
        from only one thread at a time.
        """
        if not self.is_gpu:
            if self.dtype and len(inputs[0]) <= _FEW_ROWS:  # casting the weights would cost more
                return Evaluator(self.device).infer(network, inputs)
            with _one_thread():
                return self._infer(network, self.stage_padded(*inputs))
        try:
            staged = Staged(self._staged(inputs, _fixed_size), len(inputs[-1]))
            thread = _thread_of(self.device.type, self.device.index or 0)
            return thread.submit(self._infer, network, staged).result()
        except RuntimeError as error:
            if not is_out_of_memory(error):
                raise
            raise InferenceMemoryError(FREE_SOME) from None

    def calls(self, rows: int) -> list[slice]:
        """`rows` in parts that each fit one call, since search may ask about 100,000 at once."""
        return [slice(first, first + self._most_rows) for first in range(0, rows, self._most_rows)]

    def joined(self, sizes: Iterable[int]) -> list[slice]:
        """The rows of requests of these sizes, end to end, with small ones joined to fill a call.

        Which requests meet depends on their order alone, never on timing, so results repeat.
        """
        parts, first, stop = [], 0, 0
        for size in sizes:
            if stop > first and stop + size - first > self._most_rows:
                parts.append(slice(first, stop))
                first = stop
            stop += size
        return [*parts, slice(first, stop)] if stop else []

    def stage(self, *arrays: Array) -> list[Tensor]:
        """Tensors for `forward`. For a GPU they are pinned, so that copies overlap its work."""
        return self._staged(arrays, int)

    def stage_bytes(self, *shape: int) -> Tensor:
        """A staged uint8 tensor for the caller to fill, which saves a copy."""
        return torch.empty(shape, dtype=torch.uint8, pin_memory=self.device.type == "cuda")

    def stage_padded(self, *arrays: Array) -> Staged:
        """For inputs whose lengths vary: 16-bit CPU kernels are compiled anew for each shape."""
        return Staged(self._staged(arrays, _rounded_size if self.dtype else int), len(arrays[-1]))

    def fetch(self, staged: Tensor) -> Tensor:
        if not self.is_gpu:
            return staged
        # Only a copy from pinned memory is safe to leave running.
        return staged.to(self.device, non_blocking=self.device.type == "cuda")

    def tensor(self, array: Array) -> Tensor:
        return self.fetch(*self.stage(array))

    def forward(self, network: Callable[..., Output], *inputs: Tensor) -> Output:
        """Call a network on staged inputs, keeping gradients unless the caller turned them off."""
        if self._compiled:
            network = self._compiled(network)
        with torch.autocast(self.device.type, self.dtype) if self.dtype else nullcontext():
            return network(*map(self.fetch, inputs))

    def forward_padded(self, network: Callable[..., Tensor], inputs: Staged) -> Tensor:
        return self.forward(network, *inputs.tensors)[: inputs.rows]

    def synchronize(self) -> None:
        """Wait until the device has done all that it was asked."""
        if self.is_gpu:
            torch.accelerator.synchronize(self.device)

    @torch.inference_mode()
    def _infer(self, network: Callable[..., Tensor], inputs: Staged) -> NDArray[np.float32]:
        # Even a network that overflows must rank legal moves above masked ones.
        return self.forward_padded(network, inputs).nan_to_num(neginf=-torch.inf).cpu().numpy()

    def _staged(self, arrays: Sequence[Array], size: Callable[[int], int]) -> list[Tensor]:
        """Each padded to the `size` of its length."""
        shapes = [(size(len(array)), *array.shape[1:]) for array in arrays]
        if self.device.type != "cuda":
            return [
                torch.from_numpy(
                    np.ascontiguousarray(array)
                    if shape == array.shape
                    else _filled(np.empty(shape, array.dtype), array)
                )
                for array, shape in zip(arrays, shapes, strict=True)
            ]
        # Stage by stage is quicker than array by array: each copy empties the processor's cache.
        pinned = [
            torch.empty(shape, dtype=_torch_dtype(array.dtype), pin_memory=True)
            for array, shape in zip(arrays, shapes, strict=True)
        ]
        for cells, array in zip([tensor.numpy() for tensor in pinned], arrays, strict=True):
            _filled(cells, array)  # torch's copy would start a thread pool for each caller
        return pinned


def _filled(padded: Array, array: Array) -> Array:
    """With `array`, and then with copies of its first rows."""
    rows, padding = len(array), len(padded) - len(array)
    padded[:rows] = array
    if padding:
        padded[rows:] = array[: padding if padding <= rows else 1]
    return padded


@functools.cache
def _torch_dtype(dtype: np.dtype[Any]) -> torch.dtype:
    return torch.from_numpy(np.empty(0, dtype)).dtype


@functools.cache
def _thread_of(kind: str, index: int) -> ThreadPoolExecutor:
    """Not by `torch.device`, to which `mps` and `mps:0` are two devices."""
    # Each thread has its own current card, which autocast goes by.
    use_card = functools.partial(torch.cuda.set_device, index) if kind == "cuda" else None
    return ThreadPoolExecutor(1, f"{kind}:{index}", use_card)


def _rounded_size(rows: int) -> int:
    """One of four sizes between two powers of two; of sixteen for large calls, which cost more."""
    leading_bits = 3 if rows <= _ROWS_PER_CALL else 5
    return rows + -rows % min(1 << max(rows.bit_length() - leading_bits, 0), _MOST_PADDING)


def _fixed_size(rows: int) -> int:
    """1, 4, 16, 64, 256, 1024, and then a rounded size, since much padding would cost time."""
    exponent = (rows - 1).bit_length()
    return 1 << exponent + exponent % 2 if rows <= _ROWS_PER_CALL else _rounded_size(rows)


@contextmanager
def _one_thread() -> Iterator[None]:
    previous = torch.get_num_threads()
    if previous != 1:
        torch.set_num_threads(1)
    try:
        yield
    finally:
        if previous != 1:
            torch.set_num_threads(previous)
