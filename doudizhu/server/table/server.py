"""Serving the table until the user stops it."""

import gc
import secrets
import threading
import webbrowser
from collections.abc import Sequence
from contextlib import suppress

from doudizhu.errors import DoudizhuError, printable
from doudizhu.game.rules import Rules
from doudizhu.roster.specs import AgentSpec, BidderSpec
from doudizhu.server.hosts import Hosts
from doudizhu.server.listener import listen, network_url_of, server_of, url_of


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
        from doudizhu.server.table.app import create_app
        from doudizhu.table.history import History
        from doudizhu.table.levels import Levels

        levels, url = Levels(agent, bidder, rules), url_of(listener)
        levels.warm_up()
        with suppress(DoudizhuError):  # the history page says why
            History().count()  # indexes new games now, so that the page opens at once
        network_url = network_url_of(listener)
        public_url = network_url or next((f"https://{one}/" for one in sorted(hosts.allowed)), None)
        app = create_app(levels, hosts, secrets.SystemRandom(), public_url)
        own_page = f"#owner={app.state.visitors.owner_key}"
        print(f"The table is at {url} (Ctrl-C closes it)")
        print(f"Open it by this link, which alone shows your history: {url}{own_page}")
        if not hosts.are_local:
            print(f"Anyone who can reach {public_url or 'it'} can play here, with no password.")
        if public_url not in (None, url):
            print(f"Your own link on other devices: {public_url}{own_page}")
        print(f"Finished games are added to {printable(History().log)}", flush=True)
        if opens_browser:  # a text browser would not return
            threading.Thread(target=webbrowser.open, args=[url + own_page], daemon=True).start()
        gc.freeze()  # or each full collection would stop all tables to walk torch's objects
        server_of(app, app.state.lobby.close).run([listener])
