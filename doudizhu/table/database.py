"""`history.sqlite`: an index of `games.jsonl`, and the reviews and challenges of its games."""

import hashlib
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from doudizhu.errors import DoudizhuError, Message
from doudizhu.notation.cards import UNTOLD
from doudizhu.records.faults import Fault, Warned, entry_of
from doudizhu.records.files.lines import Line, read_lines
from doudizhu.records.formats.jsonl import read_json_lines
from doudizhu.records.options import ReadOptions
from doudizhu.records.record import Record
from doudizhu.table.game_log import agent_in, friends_in, your_seat

VERSION = 1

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
PRAGMA user_version = {VERSION};
COMMIT;
"""


@contextmanager
def transaction(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=30)) as database, database:
            database.row_factory = sqlite3.Row
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > VERSION:
                raise DoudizhuError(Message("stored_by_newer", file=path.name))
            if not version:
                database.executescript(_SCHEMA)
            yield database
    except (sqlite3.Error, OSError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise DoudizhuError(Message("history_failed", file=path.name, reason=reason)) from None


def game_id(line: str, repeat: int = 0) -> str:
    """By content, so that a game keeps its review when other lines of the log are edited."""
    return hashlib.sha256(f"{repeat} {line.strip()}".encode(errors="replace")).hexdigest()[:16]


def update_index(database: sqlite3.Connection, log: Path) -> None:
    """Follows any change of the log, by whatever program. Only new lines are parsed."""
    stamp = f"{log.stat().st_size} {log.stat().st_mtime_ns}" if log.exists() else ""
    if database.execute("SELECT 1 FROM indexed WHERE log_stamp = ?", [stamp]).fetchone():
        return
    lines = dict(_lines_by_id(log)) if stamp else {}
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
    for line in read_lines(log):
        number, text = (line.line, "") if isinstance(line, Fault) else line
        yield game_id(text, repeats[text]), (number, text)
        repeats[text] += 1


def _columns(line: Line) -> tuple[object, ...]:
    if (record := record_in(line)) is None or (yours := your_seat(record)) is None:
        return (None,) * 6
    seat, aids = yours
    level, friends = agent_in(record, seat), len(friends_in(record))
    return int(seat), record.time, level, record.payoffs()[seat], aids, friends
