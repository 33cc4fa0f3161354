"""Choosing where a network runs, and in what precision."""

import re

import torch
from torch import Tensor

from doudizhu.errors import DoudizhuError, excerpt
from doudizhu.support.distributed import local_rank, ranks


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


def describe_device(device: torch.device) -> str:
    """Such as `cpu` or `cuda:0 (NVIDIA H100)`."""
    if device.type != "cuda":
        return str(device)
    index = torch.cuda.current_device() if device.index is None else device.index
    return f"cuda:{index} ({torch.cuda.get_device_name(index)})"


def mixed_precision_dtype(device: torch.device) -> torch.dtype | None:
    """The 16-bit type that the device computes in natively, if any."""
    if device.type == "cuda":
        native_bfloat16 = torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.bfloat16 if native_bfloat16 else torch.float16
    if device.type == "cpu" and hasattr(torch.cpu, "get_capabilities"):
        return torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else None
    return None


def as_floats(bits: Tensor) -> Tensor:
    """Straight to the precision in use, since inputs are the largest tensors of all."""
    device = bits.device.type
    mixed = device != "mps" and torch.is_autocast_enabled(device)
    return bits.to(torch.get_autocast_dtype(device) if mixed else torch.float32)
