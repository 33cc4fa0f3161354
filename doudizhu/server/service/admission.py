"""A bound on the requests that wait for the event loop itself."""

import asyncio
from http import HTTPStatus

from starlette.types import ASGIApp, Receive, Scope, Send

from doudizhu.errors import Message
from doudizhu.server.refusals import refusal


class Admission:
    """Admits `limit` POST requests in each pass of the event loop, and refuses the rest unparsed.

    Parsing a position costs more than a network's answer to it. So in a flood, requests would
    pile up in the sockets before any level's queue could refuse them.
    """

    def __init__(self, app: ASGIApp, limit: int) -> None:
        self._app, self._limit, self._arrived = app, limit, 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self._app
        if scope.get("method") == "POST":
            if not self._arrived:
                asyncio.get_running_loop().call_soon(self._begin_pass)
            self._arrived += 1
            if self._arrived > self._limit:
                answer = refusal(HTTPStatus.SERVICE_UNAVAILABLE, Message("overloaded"))
        await answer(scope, receive, send)

    def _begin_pass(self) -> None:
        self._arrived = 0
