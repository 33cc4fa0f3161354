"""The open tables, each behind an id that cannot be guessed."""

import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any

from doudizhu.errors import Message
from doudizhu.hosting.refusals import RefusalError
from doudizhu.table.table import Table

MAX_TABLES = 200
_ABANDONED_AFTER_SECONDS = 30 * 60


@dataclass
class _Entry:
    table: Table
    version: int = 0
    used_at: float = field(default_factory=time.monotonic)
    lock: threading.Lock = field(default_factory=threading.Lock)


class Lobby:
    def __init__(self) -> None:
        self._entries: dict[str, _Entry] = {}
        self._lock = threading.Lock()

    def open(self, table: Table, replaces: str | None) -> dict[str, Any]:
        with self._lock:
            self._entries.pop(replaces or "", None)
            if len(self._entries) >= MAX_TABLES:
                self._close_abandoned()
            name = secrets.token_urlsafe(16)
            self._entries[name] = _Entry(table)
        return self.read(name)

    def read(
        self, name: str, at: Callable[[Table], dict[str, Any]] = Table.snapshot
    ) -> dict[str, Any]:
        entry = self._entry(name)
        with entry.lock:
            return {"id": name, "version": entry.version, **at(entry.table)}

    def change(self, name: str, version: int, act: Callable[[Table], None]) -> dict[str, Any]:
        """Only the table as its sender last saw it may change, so a double click acts once."""
        entry = self._entry(name)
        with entry.lock:
            if version != entry.version:
                raise RefusalError(HTTPStatus.CONFLICT, Message("table_changed"))
            act(entry.table)
            entry.version += 1
        return self.read(name)

    def _entry(self, name: str) -> _Entry:
        if (entry := self._entries.get(name)) is None:
            raise RefusalError(HTTPStatus.NOT_FOUND, Message("table_closed"))
        entry.used_at = time.monotonic()
        return entry

    def _close_abandoned(self) -> None:
        name, oldest = min(self._entries.items(), key=lambda item: item[1].used_at)
        if time.monotonic() - oldest.used_at < _ABANDONED_AFTER_SECONDS:
            raise RefusalError(HTTPStatus.TOO_MANY_REQUESTS, Message("tables_full"))
        del self._entries[name]
