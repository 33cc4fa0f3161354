"""Running the service until the user stops it."""

import gc
import os
import re

from doudizhu.errors import DoudizhuError
from doudizhu.game.rules import Rules
from doudizhu.roster.specs import AgentSpec, BidderSpec
from doudizhu.server.hosts import Hosts
from doudizhu.server.listener import listen, server_of, url_of

TOKEN_VARIABLE = "DOUDIZHU_TOKEN"


def serve(agent: AgentSpec, bidder: BidderSpec, rules: Rules, hosts: Hosts, port: int) -> None:
    token = _token()
    with listen(hosts.address, port) as listener:
        # These load torch, so a busy port is refused first.
        from doudizhu.server.service.app import create_app
        from doudizhu.table.levels import Levels

        levels = Levels(agent, bidder, rules)
        levels.warm_up()
        app = create_app(levels, hosts, token)
        print(f"The service and its docs are at {url_of(listener)} (Ctrl-C stops it)", flush=True)
        if token:
            print(f"Requests must carry the token in {TOKEN_VARIABLE}.", flush=True)
        elif not hosts.are_local:
            print(
                f"Anyone who can reach it can use it, unless {TOKEN_VARIABLE} is set.", flush=True
            )
        gc.freeze()  # or each full collection would stop all requests to walk torch's objects
        server_of(app).run([listener])


def _token() -> str:
    """An empty one is refused: a script that lost its secret must not open the service to all."""
    if (token := os.environ.get(TOKEN_VARIABLE)) is None:
        return ""
    if not re.fullmatch("[!-~]+", token.strip()):
        raise DoudizhuError(
            f"{TOKEN_VARIABLE} must be one word of ASCII characters; unset it to need no token"
        )
    return token.strip()
