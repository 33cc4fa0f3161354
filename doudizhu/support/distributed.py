"""The processes that torchrun starts. Without it there is one, and torch is never loaded here.

Every rank must call `gather`, `share`, `wait_for_all` and `add_up` in the same order.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stdout
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from doudizhu.errors import DoudizhuError, excerpt
from doudizhu.support.progress import console

if TYPE_CHECKING:
    from torch import Tensor

Value = TypeVar("Value")

_PATIENCE = timedelta(days=1)  # the others wait while the leader reads millions of records
_rank, _ranks, _local_rank = 0, 1, 0


@contextmanager
def process_group() -> Iterator[None]:
    """Join the other ranks, if there are any. Only the leader prints."""
    global _rank, _ranks, _local_rank
    if os.environ.get("WORLD_SIZE", "1") == "1" or "RANK" not in os.environ:
        yield
        return
    import torch
    import torch.distributed as dist

    _local_rank = int(os.environ.get("LOCAL_RANK", "0"))
    has_gpu = _local_rank < torch.cuda.device_count()
    if has_gpu:
        torch.cuda.set_device(_local_rank)
    if not dist.is_initialized():  # --multirun comes here once for each job
        backend = "cpu:gloo,cuda:nccl" if has_gpu and dist.is_nccl_available() else "gloo"
        dist.init_process_group(backend, timeout=_PATIENCE)
    _rank, _ranks = dist.get_rank(), dist.get_world_size()
    with ExitStack() as stack:
        if not is_leader():
            console.quiet = True
            stack.enter_context(redirect_stdout(stack.enter_context(Path(os.devnull).open("w"))))
        yield
    wait_for_all()


def rank() -> int:
    return _rank


def ranks() -> int:
    return _ranks


def local_rank() -> int:
    """Among the processes of this machine."""
    return _local_rank


def is_leader() -> bool:
    """The leader alone writes files."""
    return _rank == 0


def my_part(count: int) -> range:
    """This rank's share of `count` things. The leader's is never empty."""
    return range(-(-count * _rank // _ranks), -(-count * (_rank + 1) // _ranks))


def gather(value: Value) -> list[Value]:
    """Every rank's value, in the order of the ranks."""
    if _ranks == 1:
        return [value]
    import torch.distributed as dist

    values: list[Any] = [None] * _ranks
    with _all_present():
        dist.all_gather_object(values, value)
    return values


def share(value: Value | None) -> Value:
    """The leader's value."""
    leaders = gather(value)[0]
    assert leaders is not None
    return leaders


def wait_for_all() -> None:
    gather(None)


def add_up(tensors: Sequence["Tensor"]) -> None:
    """Replace each tensor by its sum over the ranks, in one exchange."""
    if _ranks == 1:
        return
    import torch
    import torch.distributed as dist

    flat = torch.cat([tensor.flatten() for tensor in tensors])
    with _all_present():
        dist.all_reduce(flat)
    sums = flat.split_with_sizes([tensor.numel() for tensor in tensors])
    for tensor, total in zip(tensors, sums, strict=True):
        tensor.copy_(total.view(tensor.shape))


@contextmanager
def _all_present() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        raise DoudizhuError(f"rank {_rank} has lost another rank: {excerpt(error, 150)}") from None
