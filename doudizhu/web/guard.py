"""What every request must pass: no other site may use the table, and no body may be large."""

import ipaddress
import re
import socket
from http import HTTPStatus

from starlette import types
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from doudizhu.errors import Message, translate

MAX_BODY_BYTES = 64 << 10

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d+)?")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; frame-ancestors 'none'; base-uri 'none'; "
        # The hash allows the one inline script: the import map in index.html.
        "script-src 'self' 'sha256-Me39eRRpg92aGvGF/3P5Bue9c1oioJuuyESQ3a5dOmI='"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def refusal(status: int, reason: str) -> JSONResponse:
    texts = {"error": reason, "error_zh": translate(reason, "zh")}
    # A request's JSON can hold half a surrogate pair, which UTF-8 cannot.
    body = {key: text.encode(errors="backslashreplace").decode() for key, text in texts.items()}
    return JSONResponse(body, status)


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host == "localhost"


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


class Guard:
    def __init__(self, app: ASGIApp, host: str) -> None:
        self._app, self._is_private = app, is_loopback(host)
        self._names = {host.lower(), socket.gethostname().lower()}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":  # no route takes a websocket
            return await self._app(scope, receive, send)

        async def send_with_headers(message: types.Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        async def refuse(status: HTTPStatus, reason: str) -> None:
            await refusal(status, reason)(scope, receive, send_with_headers)

        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        if not self._is_ours(host):
            return await refuse(HTTPStatus.FORBIDDEN, Message("foreign_host"))
        if headers.get("origin", f"http://{host}").lower() != f"http://{host}":
            return await refuse(HTTPStatus.FORBIDDEN, Message("foreign_origin"))
        if (body := await _read_body(receive)) is None:
            reason = Message("request_too_large", most=MAX_BODY_BYTES)
            return await refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, reason)
        unread: list[types.Message] = [{"type": "http.request", "body": body}]

        async def replay() -> types.Message:
            return unread.pop() if unread else await receive()

        return await self._app(scope, replay, send_with_headers)

    def _is_ours(self, host: str) -> bool:
        """A foreign name that resolves to this machine is how DNS rebinding works."""
        if not (match := _HOST.fullmatch(host)):
            return False
        name = match[1] or match[2]
        is_public_name = name in self._names or _address(name) is not None
        return is_loopback(name) or (not self._is_private and is_public_name)


async def _read_body(receive: Receive) -> bytes | None:
    """None if it is too large."""
    body = b""
    while len(body) <= MAX_BODY_BYTES:
        message = await receive()
        body += message.get("body", b"")
        if not message.get("more_body"):
            break
    return body if len(body) <= MAX_BODY_BYTES else None
