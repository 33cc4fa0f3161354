"""The processes that torchrun starts. Without it there is one, and torch is never loaded here.

Every rank must call `all_gather`, `broadcast`, `barrier` and `maximum` in the same order.
"""

import atexit
import functools
import gc
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from doudizhu.errors import DoudizhuError
from doudizhu.support.progress import console

if TYPE_CHECKING:
    import torch
    from torch.distributed import ProcessGroup

Value = TypeVar("Value")

_CPU_TIMEOUT = timedelta(days=1)  # the others wait while the leader reads millions of records
_GPU_TIMEOUT = timedelta(minutes=10)  # the others wait only for a step
_rank, _ranks, _local_rank = 0, 1, 0


class LostRankError(DoudizhuError):
    """Another process has died, or cannot be reached."""


@contextmanager
def process_group() -> Iterator[None]:
    """Join the other ranks, if there are any. Only the leader prints."""
    global _rank, _ranks, _local_rank
    if os.environ.get("WORLD_SIZE", "1") == "1" or "RANK" not in os.environ:
        yield
        return
    import torch.distributed as dist

    # The optimisers import this, and it keeps any group that exists by then as a default argument.
    import torch.distributed.nn  # noqa: F401

    if not dist.is_initialized():  # --multirun comes here once for each job
        dist.init_process_group("gloo", timeout=_CPU_TIMEOUT)
        atexit.register(_leave_group)
    _rank, _ranks = dist.get_rank(), dist.get_world_size()
    _local_rank = int(os.environ.get("LOCAL_RANK", "0"))
    with ExitStack() as stack:
        if not is_leader():
            console.quiet = True
            stack.enter_context(redirect_stdout(stack.enter_context(Path(os.devnull).open("w"))))
        try:
            yield
        except Exception:
            # NCCL would wait there for the ranks that are still in an exchange.
            atexit.unregister(_leave_group)
            raise
    barrier()


def _leave_group() -> None:
    """gloo's threads end only once nothing refers to the group.

    One that is left may free a tensor while Python exits, which aborts the process.
    """
    import torch.distributed as dist

    gc.collect()  # a cycle can hold DistributedDataParallel
    dist.destroy_process_group()


@functools.cache
def gradient_group(device: "torch.device") -> "ProcessGroup | None":
    """NCCL's, if each rank has a GPU to itself. None stands for gloo's, which carries all else."""
    import torch
    import torch.distributed as dist

    if device.type != "cuda" or not dist.is_nccl_available():
        return None
    if maximum(ranks_sharing(device))[0] > 1:  # machines may differ, and all ranks must agree
        return None
    torch.cuda.set_device(device)
    group: ProcessGroup = dist.new_group(backend="nccl", timeout=_GPU_TIMEOUT)
    return group


def rank() -> int:
    return _rank


def ranks() -> int:
    return _ranks


def local_rank() -> int:
    """Among the processes of this machine."""
    return _local_rank


def local_ranks() -> int:
    """The processes of this machine."""
    return int(os.environ.get("LOCAL_WORLD_SIZE", "1"))


def ranks_sharing(device: "torch.device") -> int:
    """The most ranks that this machine has on one device of that kind."""
    import torch

    devices = torch.cuda.device_count() if device.type == "cuda" else 1
    return -(-local_ranks() // devices)


def is_leader() -> bool:
    """The leader alone writes files."""
    return _rank == 0


def rank_part(count: int) -> range:
    """This rank's share of `count` things. The leader's is never empty."""
    return range(-(-count * _rank // _ranks), -(-count * (_rank + 1) // _ranks))


def rank_size(count: int) -> int:
    """How many of `count` this rank makes. Never none, since every rank takes every step."""
    return max(len(rank_part(count)), 1)


def all_gather(value: Value) -> list[Value]:
    """Every rank's value, in the order of the ranks."""
    if _ranks == 1:
        return [value]
    import torch.distributed as dist

    values: list[Any] = [None] * _ranks
    with naming_a_lost_rank():
        dist.all_gather_object(values, value)
    return values


def broadcast(value: Value | None) -> Value:
    """The leader's value."""
    leaders = all_gather(value)[0]
    assert leaders is not None
    return leaders


def barrier() -> None:
    maximum(0.0)


def maximum(*values: float) -> list[float]:
    """Each value's greatest over the ranks. Unlike `all_gather`, it pickles nothing."""
    if _ranks == 1:
        return list(values)
    import torch
    import torch.distributed as dist

    tensor = torch.tensor(values, dtype=torch.float64)
    with naming_a_lost_rank():
        dist.all_reduce(tensor, dist.ReduceOp.MAX)
    return tensor.tolist()


@contextmanager
def naming_a_lost_rank() -> Iterator[None]:
    """Around an exchange. gloo reports a dead rank as a plain RuntimeError that bears its name."""
    try:
        yield
    except RuntimeError as error:
        if _ranks == 1:
            raise
        from torch.distributed import DistError

        if not isinstance(error, DistError) and "gloo" not in str(error).lower():
            raise
        raise LostRankError(f"rank {_rank} has lost another rank, which died or hung") from None
