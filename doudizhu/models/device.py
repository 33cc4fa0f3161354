"""Choosing where a network runs, and in what precision it trains."""

import re
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from doudizhu.distributed import local_rank, ranks
from doudizhu.errors import DoudizhuError, excerpt

_MPS_LOCK = threading.Lock()  # MPS takes work from one thread at a time


def pick_device(name: str) -> torch.device:
    """`auto` takes CUDA, else Apple's MPS, else the CPU. Under torchrun each rank has its GPU."""
    if name in ("auto", "cuda") and ranks() > 1:
        name = f"cuda:{local_rank()}" if name == "cuda" or torch.cuda.is_available() else "cpu"
    if name == "auto":
        has_mps = torch.backends.mps.is_available()
        return torch.device("cuda" if torch.cuda.is_available() else "mps" if has_mps else "cpu")
    match = re.fullmatch(r"cpu|mps|cuda(?::(0|[1-9][0-9]?))?", name)
    if match is None:
        raise DoudizhuError(
            f"unknown device {excerpt(name)}; choose from auto, cpu, cuda, cuda:N, mps"
        )
    if name == "mps" and not torch.backends.mps.is_available():
        raise DoudizhuError("device=mps, but PyTorch finds no Apple GPU here; try device=cpu")
    if name.startswith("cuda") and int(match[1] or 0) >= (gpus := torch.cuda.device_count()):
        found = f"only {gpus} CUDA GPU(s)" if gpus else "no CUDA GPU"
        raise DoudizhuError(f"device={name}, but PyTorch finds {found} here; try device=auto")
    return torch.device(name)


def mixed_precision_dtype(device: torch.device) -> torch.dtype | None:
    """The 16-bit type that the device computes in natively, if any."""
    if device.type == "cuda":
        native_bfloat16 = torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.bfloat16 if native_bfloat16 else torch.float16
    if device.type == "cpu" and hasattr(torch.cpu, "get_capabilities"):
        return torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else None
    return None


def device_of(network: nn.Module) -> torch.device:
    return next(network.parameters()).device


def as_floats(bits: Tensor) -> Tensor:
    """Straight to the precision in use, since inputs are the largest tensors of all."""
    device = bits.device.type
    mixed = device != "mps" and torch.is_autocast_enabled(device)
    return bits.to(torch.get_autocast_dtype(device) if mixed else torch.float32)


def infer(
    function: Callable[..., Tensor], arrays: Iterable[NDArray[Any]], device: torch.device
) -> NDArray[np.float32]:
    """Call a network for its answer alone, from NumPy and back."""
    with _MPS_LOCK if device.type == "mps" else nullcontext(), torch.inference_mode():
        answer = function(*(torch.from_numpy(array).to(device) for array in arrays))
        # Even a network that overflows must rank legal moves above masked ones.
        return answer.nan_to_num(neginf=-torch.inf).cpu().numpy()


def infer_roughly(
    function: Callable[..., Tensor], arrays: Iterable[NDArray[Any]], device: torch.device
) -> NDArray[np.float32]:
    """Like `infer`, but in 16 bits where the device has them: up to three times as fast.

    `function` must answer row by row, and its answer may have extra rows at the end.
    """
    if (dtype := mixed_precision_dtype(device)) is None:
        return infer(function, arrays, device)
    with torch.autocast(device.type, dtype):
        return infer(function, map(_padded, arrays), device)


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
