"""Recognising that a GPU has run out of memory. This needs no torch."""

from doudizhu.errors import DoudizhuError

FREE_SOME = "out of GPU memory; free some, or use device=cpu"


class GpuMemoryError(DoudizhuError):
    """The input was sound, so whatever was prepared from it is worth keeping."""


def is_out_of_memory(error: Exception) -> bool:
    """By its words, since CUDA, cuBLAS, cuDNN and MPS have no class for it."""
    return any(
        words in str(error) for words in ("out of memory", "ALLOC_FAILED", "ALLOCATION_FAILED")
    )
