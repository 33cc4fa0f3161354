"""Starting the table or the move service on a port, and serving until the user stops it."""

import errno
import gc
import os
import re
import secrets
import socket
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

import uvicorn
from starlette.types import ASGIApp

from doudizhu.errors import DoudizhuError, excerpt, printable
from doudizhu.game.rules import Rules
from doudizhu.roster.specs import AgentSpec, BidderSpec
from doudizhu.server.hosts import Hosts

# The levels and the applications load torch, so they are imported only once the port is ours.
if TYPE_CHECKING:
    from doudizhu.table.levels import Levels

TOKEN_VARIABLE = "DOUDIZHU_TOKEN"


def serve_table(
    agent: AgentSpec,
    bidder: BidderSpec,
    rules: Rules,
    hosts: Hosts,
    port: int,
    *,
    opens_browser: bool,
) -> None:
    def prepare(levels: "Levels", listener: socket.socket) -> uvicorn.Server:
        from doudizhu.server.table.app import create_app
        from doudizhu.table.history import History

        with suppress(DoudizhuError):  # the history page says why
            History().count()  # indexes new games now, so that the page opens at once
        url, guesses = url_of(listener), [f"https://{one}/" for one in sorted(hosts.allowed)]
        public_url = next(iter(hosts.public_urls(listener.getsockname()[1]) + guesses), None)
        app = create_app(levels, hosts, secrets.SystemRandom())
        own_page = f"#owner={app.state.visitors.owner_key}"
        print(f"The table is at {url} (Ctrl-C closes it)")
        print(f"Open it by this link, which alone shows your history: {url}{own_page}")
        if not hosts.are_local:
            print(f"Anyone who can reach {public_url or 'it'} can play here, with no password.")
        if public_url not in (None, url):
            print(f"Your own link on other devices: {public_url}{own_page}")
        print(f"Finished games are added to {printable(History().log)}", flush=True)
        if opens_browser:  # a text browser would not return
            link = f"{url}#owner={app.state.visitors.ticket}"
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
        return server_of(app, app.state.lobby.close)

    _serve(prepare, agent, bidder, rules, hosts.address, port, networks=True)


def serve_moves(
    agent: AgentSpec, bidder: BidderSpec, rules: Rules, hosts: Hosts, port: int
) -> None:
    token = _token()

    def prepare(levels: "Levels", listener: socket.socket) -> uvicorn.Server:
        from doudizhu.server.service.app import create_app

        app = create_app(levels, hosts, token)
        print(f"The service and its docs are at {url_of(listener)} (Ctrl-C stops it)", flush=True)
        if token:
            print(f"Requests must carry the token in {TOKEN_VARIABLE}.", flush=True)
        elif not hosts.are_local:
            print(
                f"Anyone who can reach it can use it, unless {TOKEN_VARIABLE} is set.", flush=True
            )
        return server_of(app)

    _serve(prepare, agent, bidder, rules, hosts.address, port, networks=not agent.is_exported)


def _serve(
    prepare: Callable[["Levels", socket.socket], uvicorn.Server],
    agent: AgentSpec,
    bidder: BidderSpec,
    rules: Rules,
    address: str,
    port: int,
    *,
    networks: bool,
) -> None:
    with listen(address, port) as listener:
        from doudizhu.table.levels import Levels

        levels = Levels(agent, bidder, rules, networks=networks)
        levels.warm_up()
        server = prepare(levels, listener)
        gc.freeze()  # or each full collection would stop all requests to walk torch's objects
        server.run([listener])


def _token() -> str:
    """An empty one is refused: a script that lost its secret must not open the service to all."""
    if (token := os.environ.get(TOKEN_VARIABLE)) is None:
        return ""
    if not re.fullmatch("[!-~]+", token.strip()):
        raise DoudizhuError(
            f"{TOKEN_VARIABLE} must be one word of ASCII characters; unset it to need no token"
        )
    return token.strip()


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
    return Hosts(address).local_url(port)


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
