"""A short queue in front of a batched function, so that concurrent requests share its calls."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from typing import Generic, NamedTuple, TypeVar

from doudizhu.errors import Message
from doudizhu.server.refusals import RefusalError
from doudizhu.user_code.failures import UserCodeError

Question = TypeVar("Question")
Answer = TypeVar("Answer")


class Capacity(NamedTuple):
    threads: int
    batch: int
    """The most questions in one call."""
    queue: int
    """The most that may wait for a thread."""
    patience: float = 2.0
    """The seconds that the first in the queue may have waited before newcomers are refused."""


class _Waiting(NamedTuple, Generic[Question, Answer]):
    question: Question
    answer: asyncio.Future[Answer]
    since: float


class Batcher(Generic[Question, Answer]):
    """A free thread takes whatever is waiting, so nobody waits for a batch to fill.

    The threads are its own, so a slow batcher holds up no other. Call it from one event loop.
    """

    def __init__(
        self, answer_all: Callable[[list[Question]], Sequence[Answer]], capacity: Capacity
    ) -> None:
        self._answer_all, self._capacity = answer_all, capacity
        self._threads = ThreadPoolExecutor(capacity.threads)
        self._queue: deque[_Waiting[Question, Answer]] = deque()
        self._workers: set[asyncio.Task[None]] = set()

    async def ask(self, question: Question) -> Answer:
        """Raises RefusalError: at once if the queue is full or stalled, or if the call fails."""
        now = time.monotonic()
        is_stalled = self._queue and now - self._queue[0].since > self._capacity.patience
        if is_stalled or len(self._queue) >= self._capacity.queue:
            raise RefusalError(HTTPStatus.SERVICE_UNAVAILABLE, Message("overloaded"))
        answer: asyncio.Future[Answer] = asyncio.Future()
        self._queue.append(_Waiting(question, answer, now))
        self._workers = {worker for worker in self._workers if not worker.done()}
        if len(self._workers) < self._capacity.threads:
            self._workers.add(asyncio.create_task(self._work()))
        return await answer

    async def _work(self) -> None:
        while count := min(len(self._queue), self._capacity.batch):
            taken = [self._queue.popleft() for _ in range(count)]
            if wanted := [waiting for waiting in taken if not waiting.answer.cancelled()]:
                await self._settle(wanted)

    async def _settle(self, batch: list[_Waiting[Question, Answer]]) -> None:
        questions = [waiting.question for waiting in batch]
        try:
            answers = await asyncio.wrap_future(self._threads.submit(self._answer_all, questions))
        except Exception as error:  # it may be a user's agent, and raise anything
            if len(batch) == 1:
                _log_failure(error, *questions)
                if not batch[0].answer.cancelled():
                    status = HTTPStatus.INTERNAL_SERVER_ERROR
                    batch[0].answer.set_exception(RefusalError(status, Message("agent_failed")))
                return
        else:
            for waiting, answer in zip(batch, answers, strict=True):
                if not waiting.answer.cancelled():
                    waiting.answer.set_result(answer)
            return
        for waiting in batch:  # one bad position must not fail the others
            await self._settle([waiting])


def _log_failure(error: Exception, question: object) -> None:
    log = logging.getLogger("doudizhu")
    if isinstance(error, UserCodeError):  # its text has the position and the user's traceback
        log.error("%s", error)
    else:
        log.error("The agent failed on %r", question, exc_info=error)
