"""Choosing where a network runs, and in what precision."""

import functools
import re
import sys

import torch
from torch import Tensor

from doudizhu.errors import DoudizhuError, excerpt
from doudizhu.models.diagnosis import (
    cuda_starts,
    first_cuda_problem,
    has_kernels,
    missing_kernels,
)
from doudizhu.models.installation import read_driver
from doudizhu.models.memory import forbid_spilling
from doudizhu.support.distributed import local_rank, ranks
from doudizhu.support.progress import console

_OLDEST_WITH_BFLOAT16 = (8, 0)  # as in torch.cuda.is_bf16_supported, which asks the current card


def pick_device(name: str) -> torch.device:
    """`auto` takes CUDA, else Apple's MPS, else the CPU. Ranks take the cards in turn."""
    if not re.fullmatch(r"auto|cpu|mps|cuda(:(0|[1-9][0-9]?))?", name):
        raise DoudizhuError(
            f"unknown device {excerpt(name)}; choose from auto, cpu, cuda, cuda:N, mps"
        )
    if name == "mps" and not torch.backends.mps.is_available():
        raise DoudizhuError("device=mps, but PyTorch finds no Apple GPU here; try device=cpu")
    device = best_device() if name == "auto" else torch.device(name)
    if name == "auto" and device != torch.device("cuda"):
        _report_unusable_card(device)
    if ranks() > 1 and name in ("auto", "cuda"):
        card = local_rank() % max(torch.cuda.device_count(), 1)
        device = torch.device(f"cuda:{card}" if device.type == "cuda" else "cpu")
    elif name == "cuda":
        device = _usable_card() or device
    if device.type == "cuda":
        _check_card(device)
        # Pinned memory, autocast and Triton all go by the current card.
        if device.index not in (None, _current_card()):
            torch.cuda.set_device(device)
        if sys.platform == "win32":
            forbid_spilling(device)
    return device


def best_device() -> torch.device:
    """What `auto` stands for in a single process."""
    return _usable_card() or torch.device("mps" if torch.backends.mps.is_available() else "cpu")


def describe_device(device: torch.device) -> str:
    """Such as `cpu` or `cuda:0 (NVIDIA H100)`."""
    if device.type != "cuda":
        return str(device)
    index = _current_card() if device.index is None else device.index
    return f"cuda:{index} ({torch.cuda.get_device_name(index)})"


def mixed_precision_dtype(device: torch.device) -> torch.dtype | None:
    """The 16-bit type that the device computes in natively, if any."""
    if device.type == "cuda":
        if torch.version.hip or torch.cuda.get_device_capability(device) >= _OLDEST_WITH_BFLOAT16:
            return torch.bfloat16
        return torch.float16
    if device.type == "cpu" and hasattr(torch.cpu, "get_capabilities"):
        return torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else None
    return None


def as_floats(bits: Tensor) -> Tensor:
    """Straight to the precision in use, since inputs are the largest tensors of all."""
    device = bits.device.type
    mixed = device != "mps" and torch.is_autocast_enabled(device)
    return bits.to(torch.get_autocast_dtype(device) if mixed else torch.float32)


def _current_card() -> int:
    has_started = torch.cuda.is_initialized()  # type: ignore[no-untyped-call]
    return torch.cuda.current_device() if has_started else 0


def _usable_card() -> torch.device | None:
    """The current card if this torch can use it, or else the first that it can."""
    if not cuda_starts():
        return None
    if has_kernels(current := _current_card()):
        # In a new thread, a bare `cuda` is card 0.
        return torch.device(f"cuda:{current}" if current else "cuda")
    usable = filter(has_kernels, range(torch.cuda.device_count()))
    return next((torch.device("cuda", index) for index in usable), None)


def _check_card(device: torch.device) -> None:
    index, gpus = device.index or 0, torch.cuda.device_count()
    refusal = f"device={device}, but"
    if 0 < gpus <= index:
        raise DoudizhuError(
            f"{refusal} PyTorch finds only {gpus} CUDA GPU(s) here; try device=auto"
        )
    if not cuda_starts():
        no_card = "PyTorch finds no CUDA GPU here, nor does NVIDIA's driver; try device=auto"
        raise DoudizhuError(f"{refusal} {first_cuda_problem() or no_card}")
    if not has_kernels(index):
        raise DoudizhuError(f"{refusal} {missing_kernels(index, read_driver())}")


@functools.cache  # so that a process says it once, however many networks it loads
def _report_unusable_card(chosen: torch.device) -> None:
    if problem := first_cuda_problem():
        console.print(f"Using {chosen}, because {problem}")
