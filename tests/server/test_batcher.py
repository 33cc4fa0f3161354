import asyncio
import threading

import pytest

from doudizhu.server.batcher import Batcher, Capacity
from doudizhu.server.refusals import RefusalError


def ask_at_once(answer_all, capacity, questions):
    """Each one's answer, or the status of its refusal."""

    async def ask_all():
        asked = map(Batcher(answer_all, capacity).ask, questions)
        return await asyncio.gather(*asked, return_exceptions=True)

    return [getattr(answer, "status", answer) for answer in asyncio.run(ask_all())]


def test_waiting_questions_share_calls_and_those_past_the_queue_are_refused():
    calls = []

    def negate(numbers):
        calls.append(numbers)
        return [-number for number in numbers]

    answers = ask_at_once(negate, Capacity(threads=1, batch=3, queue=5), range(7))
    assert answers == [0, -1, -2, -3, -4, 503, 503]
    assert calls == [[0, 1, 2], [3, 4]]


def test_one_bad_question_fails_alone(caplog):
    def divide(numbers):
        return [6 // number for number in numbers]

    assert ask_at_once(divide, Capacity(threads=1, batch=3, queue=9), [1, 0, 2, 3]) == [
        6,
        500,
        3,
        2,
    ]
    assert caplog.text.count("ZeroDivisionError") == 1


def test_all_threads_work_at_once():
    meeting = threading.Barrier(3, timeout=60)
    answers = ask_at_once(lambda _: [meeting.wait()], Capacity(threads=3, batch=1, queue=9), "abc")
    assert sorted(answers) == [0, 1, 2]


def test_a_stalled_queue_takes_no_more_until_it_has_moved():
    may_answer = threading.Event()

    def echo(questions):
        assert may_answer.wait(60)
        return questions

    async def stall():
        queue = Batcher(echo, Capacity(threads=1, batch=1, queue=9, patience=0.01))
        accepted = asyncio.gather(queue.ask("running"), queue.ask("waiting"))
        await asyncio.sleep(0)
        await asyncio.sleep(0.05)
        with pytest.raises(RefusalError, match="too many requests"):
            await queue.ask("refused")
        may_answer.set()
        return [*await accepted, await queue.ask("later")]

    assert asyncio.run(stall()) == ["running", "waiting", "later"]


def test_a_caller_who_gives_up_does_not_disturb_the_others():
    async def give_up():
        queue = Batcher(lambda questions: questions, Capacity(threads=1, batch=2, queue=9))
        first, second = (asyncio.create_task(queue.ask(question)) for question in "ab")
        await asyncio.sleep(0)
        first.cancel()
        return await asyncio.wait_for(second, 60)

    assert asyncio.run(give_up()) == "b"


def test_no_work_is_done_for_a_caller_who_gave_up_while_waiting():
    calls = []

    async def give_up():
        queue = Batcher(lambda asked: calls.append(asked) or asked, Capacity(1, batch=1, queue=9))
        first, second, third = (asyncio.create_task(queue.ask(question)) for question in "abc")
        await asyncio.sleep(0)
        second.cancel()
        await asyncio.gather(first, third)

    asyncio.run(give_up())
    assert calls == [["a"], ["c"]]
