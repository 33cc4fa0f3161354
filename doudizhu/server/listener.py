"""Taking a port, and serving on it until the user stops."""

import errno
import socket
from collections.abc import Callable

import psutil
import uvicorn
from starlette.types import ASGIApp

from doudizhu.errors import DoudizhuError, excerpt
from doudizhu.server.hosts import is_loopback


def listen(address: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    try:
        listener = socket.create_server((address, port), family=family)
    except (OSError, TypeError) as error:
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            raise DoudizhuError(f"port {port} is in use; choose another with --port") from None
        raise DoudizhuError(f"cannot listen on {excerpt(address)}, port {port}: {error}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    """For a browser on this machine."""
    address, port, *_ = listener.getsockname()
    return _url({"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address), port)


def network_url_of(listener: socket.socket) -> str | None:
    """For another machine's browser. None if the server is on loopback."""
    address, port, *_ = listener.getsockname()
    if address not in ("0.0.0.0", "::"):
        return None if is_loopback(address) else url_of(listener)
    states = psutil.net_if_stats()
    urls = (
        _url(own.address, port)
        for interface, addresses in psutil.net_if_addrs().items()
        if interface in states and states[interface].isup
        for own in addresses
        if own.family == listener.family and not is_loopback(own.address) and "%" not in own.address
    )
    return next(urls, None)


def _url(address: str, port: int) -> str:
    return f"http://{f'[{address}]' if ':' in address else address}:{port}/"


class _Server(uvicorn.Server):
    on_stop: Callable[[], None]

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.on_stop()
        await super().shutdown(sockets)


def server_of(app: ASGIApp, on_stop: Callable[[], None] = lambda: None) -> uvicorn.Server:
    """`on_stop` runs before the server waits for open requests, unlike a lifespan's end."""
    config = uvicorn.Config(
        app,
        log_level="warning",
        ws="none",
        timeout_graceful_shutdown=2,
        # Longer than the minute that proxies keep one, or they would write to a closing connection.
        timeout_keep_alive=75,
    )
    server = _Server(config)
    server.on_stop = on_stop
    return server
