"""Work on threads, in order. Kernels and networks release the GIL, so threads use every core."""

import functools
import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from doudizhu.errors import DoudizhuError
from doudizhu.support.distributed import local_ranks

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_WORKERS = 256
_LEAST_PART = 512  # rows, which take a kernel about a millisecond
_kernel_workers = ContextVar("kernel_workers", default=1)


def worker_count(workers: int | None) -> int:
    """`workers` itself, or by default one for each core that no other rank has."""
    if workers is None:
        # Unlike cpu_count, the affinity respects `taskset` and a container's set of cores.
        has_affinity = hasattr(os, "sched_getaffinity")
        cores = len(os.sched_getaffinity(0)) if has_affinity else os.cpu_count() or 1
        return min(max(cores // local_ranks(), 1), MAX_WORKERS)
    if not 1 <= workers <= MAX_WORKERS:
        raise DoudizhuError(f"workers must be between 1 and {MAX_WORKERS}, not {workers}")
    return workers


def map_ahead(
    function: Callable[[Item], Result], items: Iterable[Item], workers: int
) -> Generator[Result, None, None]:
    """Like `map`. The threads stay only a little ahead of the caller, so `items` may be endless."""
    pending: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(workers) as pool:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


@contextmanager
def splitting_kernels(workers: int) -> Iterator[None]:
    """In this block and on this thread, `in_parts` uses so many workers. Also a decorator."""
    previous = _kernel_workers.set(workers)
    try:
        yield
    finally:
        _kernel_workers.reset(previous)


def in_parts(kernel: Callable[..., None], rows: int, *arguments: object) -> None:
    """Call `kernel(first, stop, *arguments)` for ranges that cover `rows`, perhaps all at once.

    What it writes for a row must not depend on the range, so that any split gives the same result.
    """
    workers = _kernel_workers.get()
    parts = min(workers, rows // _LEAST_PART)
    if parts <= 1:
        kernel(0, rows, *arguments)
        return
    ranges = ((rows * part // parts, rows * (part + 1) // parts) for part in range(parts))
    for future in [_pool(workers).submit(kernel, *one, *arguments) for one in ranges]:
        future.result()


@functools.cache
def _pool(workers: int) -> ThreadPoolExecutor:
    """Callers share it, so that together they keep no more than `workers` cores busy."""
    return ThreadPoolExecutor(workers, "kernels")
