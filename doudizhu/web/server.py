"""Serving the table until the user stops it."""

import errno
import secrets
import socket
import threading
import webbrowser

import uvicorn

from doudizhu.errors import DoudizhuError, excerpt
from doudizhu.game.rules import Rules
from doudizhu.roster.specs import AgentSpec, BidderSpec
from doudizhu.table.history import history_path
from doudizhu.web.guard import is_loopback


def serve(
    agent: AgentSpec, bidder: BidderSpec, rules: Rules, host: str, port: int, *, opens_browser: bool
) -> None:
    with _listen(host, port) as listener:
        # These load torch, so a busy port is refused first.
        from doudizhu.table.levels import Levels
        from doudizhu.web.app import create_app

        levels = Levels(agent, bidder, rules)
        levels.warm_up()
        shown = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        url = f"http://{f'[{shown}]' if ':' in shown else shown}:{listener.getsockname()[1]}/"
        print(f"The table is at {url} (Ctrl-C closes it)")
        print(f"Finished games are added to {history_path()}", flush=True)
        if not is_loopback(host):
            print("Anyone who can reach this machine can play here, with no password.", flush=True)
        if opens_browser:  # a text browser would not return
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        app = create_app(levels, host, secrets.SystemRandom())
        config = uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=2)
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            raise DoudizhuError(f"port {port} is in use; choose another with --port") from None
        raise DoudizhuError(f"cannot listen on {excerpt(host)}, port {port}: {error}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
