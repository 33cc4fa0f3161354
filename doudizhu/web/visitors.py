"""Who is asking: the owner of the data folder, or a visitor with a history of their own."""

import hashlib
import secrets
from typing import Annotated

from fastapi import Depends, Request

from doudizhu.hosting.hosts import Hosts, is_loopback
from doudizhu.support.files import write_bytes
from doudizhu.table.game_log import private_folder
from doudizhu.table.history import OWNER, History


class Visitors:
    """Each browser makes up a secret key, and sends it with every request."""

    def __init__(self, hosts: Hosts) -> None:
        self._hosts = hosts
        self.owner_key = None if hosts.are_local else _owner_key()
        """Makes any browser the owner's. None if only this machine reaches the server."""

    def identify(self, request: Request) -> str:
        key = request.headers.get("player-key") or secrets.token_hex()
        if self.owner_key is None or secrets.compare_digest(key.encode(), self.owner_key.encode()):
            return OWNER
        # Behind a proxy, everybody seems to come from this machine.
        if not self._hosts.allowed and request.client and is_loopback(request.client.host):
            return OWNER
        return hashlib.sha256(key.encode()).hexdigest()[:32]


def _owner_key() -> str:
    path = private_folder() / "owner.key"
    if not path.exists():
        write_bytes(path, secrets.token_hex(16).encode())
    return path.read_text().strip()


async def _asker(request: Request) -> str:
    visitors: Visitors = request.app.state.visitors
    return visitors.identify(request)


Asker = Annotated[str, Depends(_asker)]


async def _own_history(person: Asker) -> History:
    return History(person)


OwnHistory = Annotated[History, Depends(_own_history)]
