"""Serving the table until the user stops it."""

import gc
import secrets
import threading
import webbrowser
from collections.abc import Sequence
from contextlib import suppress

from doudizhu.errors import DoudizhuError
from doudizhu.game.rules import Rules
from doudizhu.hosting.hosts import Hosts
from doudizhu.hosting.listener import listen, network_url_of, server_of, url_of
from doudizhu.roster.specs import AgentSpec, BidderSpec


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
        from doudizhu.table.history import History
        from doudizhu.table.levels import Levels
        from doudizhu.web.app import create_app

        levels, url = Levels(agent, bidder, rules), url_of(listener)
        levels.warm_up()
        with suppress(DoudizhuError):  # the history page says why
            History().count()  # indexes new games now, so that the page opens at once
        network_url = network_url_of(listener)
        public_url = network_url or next((f"https://{one}/" for one in sorted(hosts.allowed)), None)
        app = create_app(levels, hosts, secrets.SystemRandom(), public_url)
        print(f"The table is at {url} (Ctrl-C closes it)")
        print(f"Finished games are added to {History().log}", flush=True)
        if owner_key := app.state.visitors.owner_key:
            own_page = f"#history?owner={owner_key}"
            print(f"Anyone who can reach {public_url or 'it'} can play here, with no password.")
            print(
                f"Only this link shows your own history: {public_url or url}{own_page}", flush=True
            )
            if hosts.allowed or url == network_url:  # then this machine's browser is a visitor too
                url += own_page
        if opens_browser:  # a text browser would not return
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        gc.freeze()  # or each full collection would stop all tables to walk torch's objects
        server_of(app, app.state.lobby.close).run([listener])
