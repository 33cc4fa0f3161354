"""Serving the table until the user stops it."""

import secrets
import threading
import webbrowser
from collections.abc import Sequence

from doudizhu.game.rules import Rules
from doudizhu.hosting.hosts import Hosts
from doudizhu.hosting.listener import listen, server_of, url_of
from doudizhu.roster.specs import AgentSpec, BidderSpec
from doudizhu.table.history import History


def serve(
    agent: AgentSpec,
    bidder: BidderSpec,
    rules: Rules,
    host: str,
    port: int,
    allowed_hosts: Sequence[str] | None = None,
    *,
    opens_browser: bool,
) -> None:
    hosts = Hosts(host, allowed_hosts or ())
    with listen(host, port) as listener:
        # These load torch, so a busy port is refused first.
        from doudizhu.table.levels import Levels
        from doudizhu.web.app import create_app

        levels, url = Levels(agent, bidder, rules), url_of(listener)
        levels.warm_up()
        print(f"The table is at {url} (Ctrl-C closes it)")
        print(f"Finished games are added to {History().log}", flush=True)
        if not hosts.are_local:
            print("Anyone who can reach this server can play here, with no password.", flush=True)
        if opens_browser:  # a text browser would not return
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        server_of(create_app(levels, hosts, secrets.SystemRandom())).run([listener])
