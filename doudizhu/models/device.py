"""Choosing where a network runs, and in what precision it trains."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from doudizhu.errors import DoudizhuError, excerpt


def pick_device(name: str) -> torch.device:
    """`auto` takes CUDA, else Apple's MPS, else the CPU."""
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
