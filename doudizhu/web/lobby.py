"""The open tables. A seat's key and an invitation are each a table's id, a dot and a secret."""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from typing import Any, NamedTuple

from doudizhu.errors import Message
from doudizhu.hosting.refusals import RefusalError
from doudizhu.table.levels import Levels
from doudizhu.table.setup import Setup
from doudizhu.table.table import Table
from doudizhu.table.table_files import load_table
from doudizhu.web.agent_queues import AgentQueues
from doudizhu.web.live_table import LiveTable, Services

MAX_TABLES = 200
_ABANDONED_AFTER_SECONDS = 30 * 60


class Place(NamedTuple):
    live: LiveTable
    chair: int
    key: str

    def snapshot(self) -> dict[str, Any]:
        """The seat may have gone to somebody else while a request waited."""
        if self.live.table.seating.chair_of(self.key.partition(".")[2]) is None:
            raise RefusalError(HTTPStatus.NOT_FOUND, Message("seat_gone"))
        return {"key": self.key, **self.live.snapshot(self.chair)}


class Lobby:
    """Tables that it does not hold, as after a restart, come back from their files."""

    def __init__(self, levels: Levels, rng: random.Random) -> None:
        self._services = Services(levels, rng, AgentQueues(), ThreadPoolExecutor(1))
        self._tables: dict[str, LiveTable] = {}

    async def open(self, setup: Setup, history: str, leaves: str | None) -> Place:
        table = Table.open(self._services.levels, setup, history, self._services.rng)
        await self._leave(leaves)
        live = self._admit(table)
        await live.save()
        return _place(live, 0)

    async def join(self, invitation: str, name: str, history: str, leaves: str | None) -> Place:
        table_id, _, secret = invitation.partition(".")
        live = self._table(table_id)
        place = _place(live, live.table.seating.join(secret, name, history))
        live.see(place.chair)
        await live.announce()
        await self._leave(leaves)
        return place

    def place(self, key: str) -> Place:
        table_id, _, secret = key.partition(".")
        live = self._table(table_id)
        if (chair := live.table.seating.chair_of(secret)) is None:
            raise RefusalError(HTTPStatus.NOT_FOUND, Message("seat_gone"))
        live.see(chair)
        return Place(live, chair, key)

    def close(self) -> None:
        """Answers all waiting requests, so that the server can stop."""
        for live in self._tables.values():
            live.stop()

    async def _leave(self, key: str | None) -> None:
        try:
            live, chair, _ = self.place(key or "")
        except RefusalError:
            return
        live.table.seating.leave(chair)
        await live.announce()
        if not live.table.seating.people:
            self._tables.pop(live.table.id, live).stop()

    def _table(self, table_id: str) -> LiveTable:
        if table_id in self._tables:
            return self._tables[table_id]
        if (table := load_table(table_id)) is None:
            raise RefusalError(HTTPStatus.NOT_FOUND, Message("table_closed"))
        levels = self._services.levels
        if table.level not in levels.names or levels.player(table.level).name != table.agent_name:
            raise RefusalError(HTTPStatus.NOT_FOUND, Message("agent_changed"))
        return self._admit(table)

    def _admit(self, table: Table) -> LiveTable:
        if len(self._tables) >= MAX_TABLES:
            oldest = min(self._tables.values(), key=lambda live: live.used_at)
            if time.monotonic() - oldest.used_at < _ABANDONED_AFTER_SECONDS:
                raise RefusalError(HTTPStatus.TOO_MANY_REQUESTS, Message("tables_full"))
            self._tables.pop(oldest.table.id).stop()
        self._tables[table.id] = LiveTable(table, self._services)
        return self._tables[table.id]


def _place(live: LiveTable, chair: int) -> Place:
    return Place(live, chair, f"{live.table.id}.{live.table.seating.people[chair].secret}")
