"""Taking a port, and serving on it until the user stops."""

import errno
import socket

import uvicorn
from starlette.types import ASGIApp

from doudizhu.errors import DoudizhuError, excerpt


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
    shown = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    return f"http://{f'[{shown}]' if ':' in shown else shown}:{port}/"


def server_of(app: ASGIApp) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        log_level="warning",
        ws="none",
        timeout_graceful_shutdown=2,
        # Longer than the minute that proxies keep one, or they would write to a closing connection.
        timeout_keep_alive=75,
    )
    return uvicorn.Server(config)
