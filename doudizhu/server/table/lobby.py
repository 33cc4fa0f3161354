"""The open tables. A seat's key and an invitation are each a table's id, a dot and a secret."""

import asyncio
import random
import time
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from typing import Any, NamedTuple

from doudizhu.errors import Message
from doudizhu.server.dispatcher import Dispatcher
from doudizhu.server.refusals import RefusalError
from doudizhu.server.table.live_table import LiveTable, Services
from doudizhu.table.guests import check_guest, seat_guest
from doudizhu.table.history import OWNER
from doudizhu.table.levels import Levels
from doudizhu.table.setup import Setup
from doudizhu.table.table import Table
from doudizhu.table.table_files import load_table, stored_tables

MAX_TABLES = 200
"""In memory: of the owner's, and as many of the others'."""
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

    def __init__(self, levels: Levels, dispatcher: Dispatcher, rng: random.Random) -> None:
        self._services = Services(levels, rng, dispatcher, ThreadPoolExecutor(1))
        self._tables: dict[str, LiveTable] = {}

    def check(self, setup: Setup) -> None:
        """Raises what `open` would, so that a page need not ask to leave a table for nothing."""
        Table.open(self._services.levels, setup, OWNER, random.Random())

    def invited_to(self, invitation: str, history: str) -> Table:
        """Raises what `join` would for any name."""
        table_id, _, secret = invitation.partition(".")
        table = self._table(table_id).table
        check_guest(table, secret, history)
        return table

    async def open(self, setup: Setup, history: str, leaves: str | None) -> Place:
        table = Table.open(self._services.levels, setup, history, self._services.rng)
        await self.leave(leaves)
        live = self._admit(table)
        await live.save()
        return _place(live, 0)

    async def join(self, invitation: str, name: str, history: str, leaves: str | None) -> Place:
        table_id, _, secret = invitation.partition(".")
        live = self._table(table_id)
        place = _place(live, seat_guest(live.table, secret, name, history))
        live.see(place.chair)
        await live.announce()
        if leaves != place.key:
            await self.leave(leaves)
        return place

    def place(self, key: str) -> Place:
        table_id, _, secret = key.partition(".")
        live = self._table(table_id)
        if (chair := live.table.seating.chair_of(secret)) is None:
            raise RefusalError(HTTPStatus.NOT_FOUND, Message("seat_gone"))
        live.see(chair)
        return Place(live, chair, key)

    async def unfinished(self, history: str) -> list[tuple[Table, int]]:
        """The tables and chairs at which this person has a game to go back to."""
        return [
            (table, chair)
            for table in await self._tables_of(history)
            for chair, person in table.seating.people.items()
            if person.history == history and table.is_unfinished(chair) and self._has_agent(table)
        ]

    async def hand_over(self, history: str, heir: str) -> None:
        """From now on, this person's games go to another history."""
        changed = []
        for table in await self._tables_of(history):
            for member in table.members:
                member.history = heir if member.history == history else member.history
            changed.append(self._tables.get(table.id) or LiveTable(table, self._services))
        await asyncio.gather(*(live.save() for live in changed))

    def close(self) -> None:
        """Answers all waiting requests, so that the server can stop."""
        for live in self._tables.values():
            live.stop()

    async def leave(self, key: str | None) -> None:
        try:
            live, chair, _ = self.place(key or "")
        except RefusalError:
            return
        await live.leave(chair)
        if not live.table.seating.people:
            self._tables.pop(live.table.id, None)

    def _table(self, table_id: str) -> LiveTable:
        if table_id in self._tables:
            return self._tables[table_id]
        if (table := load_table(table_id)) is None:
            raise RefusalError(HTTPStatus.NOT_FOUND, Message("table_closed"))
        if not self._has_agent(table):
            raise RefusalError(HTTPStatus.NOT_FOUND, Message("agent_changed"))
        table.catch_up()
        return self._admit(table)

    async def _tables_of(self, history: str) -> list[Table]:
        stored = await asyncio.to_thread(stored_tables, history)
        by_use = sorted(self._tables.values(), key=lambda live: -live.used_at)
        sleeping = [table for table in stored if table.id not in self._tables]
        for table in sleeping:
            table.catch_up()
        return [live.table for live in by_use if _seats(live.table, history)] + sleeping

    def _has_agent(self, table: Table) -> bool:
        levels = self._services.levels
        return table.level in levels.names and levels.player(table.level).name == table.agent_name

    def _admit(self, table: Table) -> LiveTable:
        """The owner is never refused. A table that makes room comes back from its file."""
        is_owners = _seats(table, OWNER)
        others = [live for live in self._tables.values() if _seats(live.table, OWNER) == is_owners]
        if len(others) >= MAX_TABLES:
            oldest = min(others, key=lambda live: live.used_at)
            if not is_owners and time.monotonic() - oldest.used_at < _ABANDONED_AFTER_SECONDS:
                raise RefusalError(HTTPStatus.TOO_MANY_REQUESTS, Message("tables_full"))
            self._tables.pop(oldest.table.id).stop()
        self._tables[table.id] = LiveTable(table, self._services)
        return self._tables[table.id]


def key_of(table: Table, chair: int) -> str:
    return f"{table.id}.{table.seating.people[chair].secret}"


def _place(live: LiveTable, chair: int) -> Place:
    return Place(live, chair, key_of(live.table, chair))


def _seats(table: Table, history: str) -> bool:
    return any(member.history == history for member in table.members)
