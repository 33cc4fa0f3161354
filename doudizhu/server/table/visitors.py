"""Who is asking: the owner of the data folder, or a visitor with a history of their own.

The owner is whoever holds the owner's key. An address proves nothing: behind a proxy or a tunnel,
everybody seems to come from this machine.
"""

import hashlib
import re
import secrets
from contextlib import suppress
from http import HTTPStatus
from typing import Annotated

from fastapi import Depends, Request

from doudizhu.errors import DoudizhuError, Message
from doudizhu.server.refusals import RefusalError
from doudizhu.support.files import write_bytes
from doudizhu.table.game_log import private_folder
from doudizhu.table.history import OWNER, History

_KEY_HEADER = "player-key"


class Visitors:
    """Each browser makes up a secret key, and sends it with every request."""

    def __init__(self) -> None:
        self.owner_key = _owner_key()
        self.ticket = secrets.token_hex(16)
        """Stands for that key until it is redeemed. Other accounts can see a browser's command."""

    def redeem(self, key: str) -> str:
        """The owner's key, for one that `identify` takes for the owner's."""
        if key == self.ticket:
            self.ticket = secrets.token_hex(16)
        return self.owner_key

    def identify(self, key: str) -> str:
        sent = key.encode(errors="replace")
        if any(secrets.compare_digest(sent, own.encode()) for own in (self.owner_key, self.ticket)):
            return OWNER
        return hashlib.sha256(sent).hexdigest()[:32]


def _owner_key() -> str:
    """Where none can be kept, as on a full disk, a new one serves until the server stops."""
    with suppress(OSError, ValueError):
        if re.fullmatch(r"[\w-]{16,}", key := (private_folder() / "owner.key").read_text().strip()):
            return key
    key = secrets.token_hex(16)
    with suppress(OSError, DoudizhuError):
        write_bytes(private_folder() / "owner.key", key.encode())
    return key


async def needs_key(request: Request) -> None:
    if not request.headers.get(_KEY_HEADER):
        raise RefusalError(HTTPStatus.FORBIDDEN, Message("player_key_needed"))


async def _asker(request: Request) -> str:
    visitors: Visitors = request.app.state.visitors
    return visitors.identify(request.headers.get(_KEY_HEADER) or secrets.token_hex())


Asker = Annotated[str, Depends(_asker)]


async def _own_history(person: Asker) -> History:
    return History(person)


OwnHistory = Annotated[History, Depends(_own_history)]
