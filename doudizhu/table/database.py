"""`history.sqlite`: an index of `games.jsonl`, with its reviews, challenges and rooms."""

import hashlib
import secrets
import sqlite3
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TypeAlias, TypeVar

from doudizhu.errors import DoudizhuError, Message
from doudizhu.notation.cards import UNTOLD
from doudizhu.records.faults import Warned, entry_of
from doudizhu.records.files.lines import Line
from doudizhu.records.formats.jsonl import read_json_lines
from doudizhu.records.options import ReadOptions
from doudizhu.records.record import Record
from doudizhu.table.game_log import Aid, agent_in, friends_in, log_lines, your_seat

VERSION = 2
"""Version 1 lacked only `rooms`, so the schema below brings it up to date."""

# `games` and `indexed` follow from the log. A line that holds no game of yours has no seat.
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS games (
    id TEXT PRIMARY KEY, line INTEGER, text TEXT,
    seat INTEGER, time TEXT, level TEXT, points INTEGER, aids TEXT, friends INTEGER
);
CREATE INDEX IF NOT EXISTS games_in_order ON games (line);
CREATE TABLE IF NOT EXISTS indexed (log_stamp TEXT);
CREATE TABLE IF NOT EXISTS reviews (id TEXT PRIMARY KEY, choices INTEGER, loss REAL, summary BLOB);
CREATE TABLE IF NOT EXISTS duplicates (
    id TEXT PRIMARY KEY, challenge TEXT, deals INTEGER, rival INTEGER
);
CREATE TABLE IF NOT EXISTS rooms (id TEXT PRIMARY KEY, time TEXT, played INTEGER, sheet TEXT);
PRAGMA user_version = {VERSION};
COMMIT;
"""
# What follows from no log. A row of the wrong types is damaged.
_KEPT = {
    "reviews": "typeof(choices) = 'integer' AND typeof(loss) = 'real'",
    "duplicates": "typeof(deals) = 'integer' AND typeof(rival) = 'integer'",
    "rooms": "typeof(time) = 'text' AND typeof(sheet) = 'text' AND json_valid(sheet)",
}
_DAMAGE = sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR
_SET_ASIDE = "history-damaged-{}.sqlite"
_rebuilding = threading.Lock()

Result = TypeVar("Result")
Work: TypeAlias = Callable[[sqlite3.Connection], Result]


class Database:
    """A damaged file is set aside, and a new one gets the log and all that can be saved of it."""

    def __init__(self, log: Path) -> None:
        self._log, self.path = log, log.with_name("history.sqlite")

    def read(self, work: Work[Result]) -> Result:
        """Where the file cannot be brought up to date, as on a full disk, on a copy in memory."""
        with self._refusing():
            with suppress(sqlite3.Error, OSError):
                return self._mending(work)
            return self._transact(":memory:", work, self.path)

    def write(self, work: Work[object]) -> None:
        with self._refusing():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._mending(work)

    def take_over(self, other: "Database") -> None:
        """Its reviews, challenges and rooms."""
        self.write(lambda database: _copy_kept_rows(other.path, database))

    def files_set_aside(self) -> list[str]:
        return sorted(path.name for path in self.path.parent.glob(_SET_ASIDE.format("*")))

    @contextmanager
    def _refusing(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            failure = Message("history_failed", file=self.path.name, reason=reason)
            raise DoudizhuError(failure) from None

    def _mending(self, work: Work[Result]) -> Result:
        with _suppress_damage():
            return self._transact(self.path, work)
        with _rebuilding:
            with _suppress_damage():  # another thread may have rebuilt it meanwhile
                return self._transact(self.path, work)
            aside = self.path.rename(self.path.with_name(_SET_ASIDE.format(secrets.token_hex(4))))
            return self._transact(self.path, work, aside)

    def _transact(self, place: Path | str, work: Work[Result], old: Path | None = None) -> Result:
        with closing(sqlite3.connect(place, timeout=30)) as database, database:
            database.row_factory = sqlite3.Row
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > VERSION:
                raise DoudizhuError(Message("stored_by_newer", file=self.path.name))
            if version < VERSION:
                database.executescript(_SCHEMA)
            if old:
                _copy_kept_rows(old, database)
            _update_index(database, self._log)
            return work(database)


@contextmanager
def _suppress_damage() -> Iterator[None]:
    """An error without a code comes from a value that cannot be read."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF not in _DAMAGE:
            raise


def _copy_kept_rows(path: Path, database: sqlite3.Connection) -> None:
    """As many as can be read."""
    address = f"{path.absolute().as_uri()}?mode=ro"
    for table, is_sound in _KEPT.items():
        rows = list[tuple[object, ...]]()
        with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as source:
            rows.extend(source.execute(f"SELECT * FROM {table} WHERE {is_sound}"))
        database.executemany(f"INSERT OR IGNORE INTO {table} VALUES (?, ?, ?, ?)", rows)


def game_id(line: str, repeat: int = 0) -> str:
    """By content, so that a game keeps its review when other lines of the log are edited."""
    return hashlib.sha256(f"{repeat} {line.strip()}".encode(errors="replace")).hexdigest()[:16]


def _update_index(database: sqlite3.Connection, log: Path) -> None:
    """Follows any change of the log, by whatever program. Only new lines are parsed."""
    stamp = f"{log.stat().st_size} {log.stat().st_mtime_ns}" if log.exists() else ""
    if database.execute("SELECT 1 FROM indexed WHERE log_stamp = ?", [stamp]).fetchone():
        return
    lines = dict(_lines_by_id(log))
    known = dict(database.execute("SELECT id, line FROM games").fetchall())
    new = [(key, *line, *_columns(line)) for key, line in lines.items() if key not in known]
    moved = [(number, key) for key, (number, _) in lines.items() if known.get(key) != number]
    database.executemany("INSERT OR REPLACE INTO games VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", new)
    database.executemany("UPDATE games SET line = ? WHERE id = ?", moved)
    database.executemany("DELETE FROM games WHERE id = ?", zip(known.keys() - lines.keys()))
    database.execute("DELETE FROM indexed")
    database.execute("INSERT INTO indexed VALUES (?)", [stamp])
    database.commit()


def record_in(line: Line) -> Record | None:
    found = next(read_json_lines("", [line], ReadOptions()), None)
    entry = found and entry_of(found, UNTOLD)
    game = entry.record if isinstance(entry, Warned) else entry
    return game if isinstance(game, Record) else None


def _lines_by_id(log: Path) -> Iterator[tuple[str, Line]]:
    repeats = Counter[str]()
    for number, text in log_lines(log):
        yield game_id(text, repeats[text]), (number, text)
        repeats[text] += 1


def _columns(line: Line) -> tuple[object, ...]:
    if (record := record_in(line)) is None or (yours := your_seat(record)) is None:
        return (None,) * 6
    seat, aids = yours
    level, friends = agent_in(record, seat), len(friends_in(record))
    points = record.payoffs()[seat]
    return (
        int(seat),
        record.time,
        level,
        -abs(points) if Aid.LEFT in aids else points,
        aids,
        friends,
    )
