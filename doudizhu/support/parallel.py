"""Work on threads, in order. Kernels and networks release the GIL, so threads use every core."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from doudizhu.errors import DoudizhuError

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_WORKERS = 256


def worker_count(workers: int | None) -> int:
    """`workers` itself, or by default one for each core that no other rank has."""
    if workers is None:
        # Unlike cpu_count, the affinity respects `taskset` and a container's set of cores.
        has_affinity = hasattr(os, "sched_getaffinity")
        cores = len(os.sched_getaffinity(0)) if has_affinity else os.cpu_count() or 1
        return min(max(cores // int(os.environ.get("LOCAL_WORLD_SIZE", "1")), 1), MAX_WORKERS)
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
