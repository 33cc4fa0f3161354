"""How much memory a device has to spare, and recognising that a GPU has run out of it.

Every command imports this, so its functions load torch and numpy themselves.
"""

import ctypes
import functools
import platform
from contextlib import suppress
from typing import TYPE_CHECKING

import psutil

from doudizhu.errors import DoudizhuError

if TYPE_CHECKING:
    import torch

FREE_SOME = "out of GPU memory; free some, or use device=cpu"
_M_TRIM_THRESHOLD, _M_TOP_PAD, _M_MMAP_MAX = -1, -2, -4  # from glibc's malloc.h
_THREAD_HEAP, _MOST_IN_HUGE_PAGES = 64 << 20, 8 << 30


class GpuMemoryError(DoudizhuError):
    """The input was sound, so whatever was prepared from it is worth keeping."""


class InferenceMemoryError(GpuMemoryError, RuntimeError):
    """Still a RuntimeError, like torch's own, so that a run can catch it and give better advice."""


def is_out_of_memory(error: Exception) -> bool:
    """By its words, since CUDA, cuBLAS, cuDNN and MPS have no class for it."""
    return isinstance(error, InferenceMemoryError) or any(
        words in str(error) for words in ("out of memory", "ALLOC_FAILED", "ALLOCATION_FAILED")
    )


def free_memory(device: "torch.device") -> int:
    """The bytes that new tensors may count on, without swapping or spilling into main memory."""
    import torch

    if device.type == "cuda":
        cached = torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)
        return torch.cuda.mem_get_info(device)[0] + cached
    available: int = psutil.virtual_memory().available
    if device.type == "mps":  # which shares main memory
        allowed = torch.mps.recommended_max_memory() - torch.mps.driver_allocated_memory()
        return max(min(allowed, available), 0)
    return available


def forbid_spilling(card: "torch.device") -> None:
    """Make torch raise once the card is full. Windows would lend it main memory, and crawl."""
    import torch

    free, total = torch.cuda.mem_get_info(card)
    share = (free + torch.cuda.memory_reserved(card)) / total
    torch.cuda.set_per_process_memory_fraction(min(share, 1.0), card.index)


@functools.cache
def keep_freed_memory() -> None:
    """From now on, have glibc reuse large blocks, and put them in huge pages.

    It would hand each back to the system, and a batch's arrays would then pay for a fault on every
    page in every step. The process stays as large as it has been.
    """
    import numpy as np

    if platform.libc_ver()[0] != "glibc":
        return
    mallopt = ctypes.CDLL(None).mallopt
    mallopt(_M_MMAP_MAX, 0)
    mallopt(_M_TRIM_THRESHOLD, -1)  # never
    mallopt(_M_TOP_PAD, _THREAD_HEAP)  # or other threads' heaps would still be handed back
    # numpy asks for huge pages, and the heap keeps that wish. Untouched, they take no memory.
    with suppress(MemoryError):
        np.empty(min(psutil.virtual_memory().available // 2, _MOST_IN_HUGE_PAGES), np.uint8)
