"""Threads for slow work."""

from collections.abc import Callable
from typing import Any, TypeVar

import anyio

from doudizhu.support.parallel import worker_count

Result = TypeVar("Result")


class WorkerPool:
    """Slow work waits its turn for a core, so that pages and quick requests never wait for it."""

    def __init__(self) -> None:
        self._limiter = anyio.CapacityLimiter(worker_count(None))

    async def run(self, work: Callable[..., Result], *arguments: Any) -> Result:
        return await anyio.to_thread.run_sync(work, *arguments, limiter=self._limiter)
