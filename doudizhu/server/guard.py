"""What a request must pass before any route sees it: no foreign site, large body or flood."""

import asyncio
from http import HTTPStatus

from starlette import types
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Receive, Scope, Send

from doudizhu.errors import Message, excerpt
from doudizhu.server.hosts import Hosts
from doudizhu.server.refusals import refusal

MAX_BODY_BYTES = 64 << 10


class Guard:
    """No other site may use the server, and no body may be large.

    `sources` is the part of the content security policy that says what pages may load.
    """

    def __init__(self, app: ASGIApp, hosts: Hosts, sources: str) -> None:
        self._app, self._hosts = app, hosts
        self._headers = {
            "Content-Security-Policy": f"{sources}; frame-ancestors 'none'; base-uri 'none'",
            "X-Content-Type-Options": "nosniff",
            "Cache-Control": "no-cache",
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":  # no route takes a websocket
            return await self._app(scope, receive, send)

        async def send_with_headers(message: types.Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(self._headers)
            await send(message)

        async def refuse(status: HTTPStatus, reason: Message) -> None:
            await refusal(status, reason)(scope, receive, send_with_headers)

        headers = Headers(scope=scope)
        host, origin = headers.get("host", ""), headers.get("origin")
        if not self._hosts.accepts_host(host):
            return await refuse(HTTPStatus.FORBIDDEN, Message("foreign_host", host=excerpt(host)))
        if origin is not None and not self._hosts.accepts_origin(origin, host):
            reason = Message("foreign_origin", origin=excerpt(origin))
            return await refuse(HTTPStatus.FORBIDDEN, reason)
        if (body := await _read_body(receive)) is None:
            reason = Message("request_too_large", most=MAX_BODY_BYTES)
            return await refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, reason)
        # `curl -d` calls its body a form. Another site's real form has failed on its Origin.
        MutableHeaders(scope=scope)["content-type"] = "application/json"
        unread: list[types.Message] = [{"type": "http.request", "body": body}]

        async def replay() -> types.Message:
            return unread.pop() if unread else await receive()

        return await self._app(scope, replay, send_with_headers)


async def _read_body(receive: Receive) -> bytes | None:
    """None if it is too large."""
    body = b""
    while len(body) <= MAX_BODY_BYTES:
        message = await receive()
        body += message.get("body", b"")
        if not message.get("more_body"):
            break
    return body if len(body) <= MAX_BODY_BYTES else None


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
