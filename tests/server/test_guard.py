import asyncio

from starlette.responses import Response

from doudizhu.server.guard import Admission


def test_posts_past_the_limit_are_refused_only_while_they_arrive_together():
    app = Admission(Response(), limit=2)

    async def status_of(method):
        sent = asyncio.Queue()
        await app({"type": "http", "method": method}, None, sent.put)
        return sent.get_nowait()["status"]

    async def two_bursts():
        methods = ["GET", "POST", "POST", "POST", "GET"]
        return [await asyncio.gather(*map(status_of, methods)) for _ in range(2)]

    assert asyncio.run(two_bursts()) == [[200, 200, 200, 503, 200]] * 2
