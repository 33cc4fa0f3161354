"""One person's saved games, with their reviews, challenge results and rooms."""

import json
import shutil
import sqlite3
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any, NamedTuple, TypeVar

from doudizhu.errors import DoudizhuError, Message
from doudizhu.game.seat import Seat
from doudizhu.records.formats.jsonl import format_json
from doudizhu.records.record import Record
from doudizhu.table.database import Database, game_id, record_in
from doudizhu.table.game_log import Aid, append_lines, data_folder, log_lines, your_seat

OWNER = ""

Item = TypeVar("Item")

_GAMES = """
FROM games LEFT JOIN reviews USING (id) LEFT JOIN duplicates USING (id) WHERE seat NOT NULL
"""
_ROOMS = "FROM rooms WHERE json_valid(sheet)"
_SAVED_GAMES = f"SELECT id, line, text, seat, time, level, points, aids, rival, choices {_GAMES}"


class SavedGame(NamedTuple):
    id: str
    record: Record
    seat: Seat
    time: str
    """Empty for a game of the first release."""
    level: str
    points: int
    aids: list[str]
    rival: int | None
    """In a challenge, the points that the agent made of the same cards."""
    is_reviewed: bool


class Outcome(NamedTuple):
    """What statistics need of a game."""

    id: str
    time: str
    seat: int
    level: str
    friends: int
    points: int
    rival: int | None
    choices: int | None
    """The person's turns that were not forced. None until the game is reviewed."""
    loss: float | None
    """The win chance given up in those turns together."""


class History:
    """The owner's is in the data folder, and a visitor's in a folder below it."""

    def __init__(self, person: str = OWNER) -> None:
        self.folder = data_folder() if person == OWNER else data_folder() / "visitors" / person
        self.log = self.folder / "games.jsonl"
        self.database = Database(self.log)

    def add(self, record: Record) -> str:
        """Returns the game's id. Raises OSError if it cannot be written."""
        append_lines(self.log, line := format_json(record))
        return game_id(line)

    def take_over(self, other: "History") -> None:
        """Move all its games here. If that is cut short, doing it again finishes it."""
        if other._exists:
            own = {text for _, text in log_lines(self.log)}
            lines = (f"{text}\n" for _, text in log_lines(other.log) if text not in own)
            append_lines(self.log, "".join(lines))
            self.database.take_over(other.database)
            shutil.rmtree(other.folder)

    def count(self) -> int:
        return sum(row[0] for row in self._rows("SELECT count(seat) FROM games"))

    def skipped_lines(self) -> list[int]:
        """The numbers of the log's lines that hold no game of this person's."""
        return [row[0] for row in self._rows("SELECT line FROM games WHERE seat ISNULL ORDER BY 1")]

    def games(self, offset: int = 0, count: int = 50) -> list[SavedGame]:
        """The newest first."""
        return self._games("ORDER BY line DESC LIMIT ? OFFSET ?", count, offset)

    def game(self, key: str) -> SavedGame:
        if not (key.isalnum() and (games := self._games("AND id = ?", key))):
            raise DoudizhuError(Message("no_saved_game"))
        return games[0]

    def find(self, record_id: str) -> SavedGame | None:
        games = self._games("AND instr(text, ?)", json.dumps(record_id))
        return next((game for game in games if game.record.id == record_id), None)

    def export(self) -> str:
        """As JSON Lines, the oldest first. It needs nothing but the log."""
        games = ((line[1], record_in(line)) for line in log_lines(self.log))
        return "".join(f"{text}\n" for text, record in games if record and your_seat(record))

    def fair_outcomes(self) -> list[Outcome]:
        """Of the games without aids, the oldest first."""
        query = f"SELECT {', '.join(Outcome._fields)} {_GAMES} AND aids IN ('', ?) ORDER BY line"
        return self._select(Outcome._make, query, Aid.LEFT)

    def review(self, key: str) -> dict[str, Any] | None:
        """A damaged one is forgotten, so that it is made again."""
        rows = self._rows("SELECT summary FROM reviews WHERE id = ?", key) if key.isalnum() else []
        try:
            return json.loads(zlib.decompress(rows[0][0])) if rows else None
        except (zlib.error, TypeError, ValueError):
            with suppress(DoudizhuError):
                self._write("DELETE FROM reviews WHERE id = ?", key)
            return None

    def reviews(self, count: int) -> Iterator[tuple[SavedGame, dict[str, Any]]]:
        """The newest first."""
        for game in self._games("AND choices NOT NULL ORDER BY line DESC LIMIT ?", count):
            if review := self.review(game.id):
                yield game, review

    def keep_review(self, key: str, summary: dict[str, Any]) -> None:
        role, turns = self.game(key).seat.role, summary["turns"]
        losses = [turn["loss"] for turn in turns if turn["seat"] == role and "loss" in turn]
        row = key, len(losses), sum(losses), zlib.compress(json.dumps(summary).encode())
        self._write("INSERT OR REPLACE INTO reviews VALUES (?, ?, ?, ?)", *row)

    def keep_duplicate(self, key: str, challenge: str, deals: int, rival: int) -> None:
        """Notes that the game was part of a challenge of so many deals."""
        row = key, challenge, deals, rival
        self._write("INSERT OR REPLACE INTO duplicates VALUES (?, ?, ?, ?)", *row)

    def challenges(self, count: int) -> list[dict[str, Any]]:
        """The newest first, with those that were broken off."""
        query = f"""
            SELECT max(line) AS line, time, level, deals, count(*) AS played,
                sum(points) AS you, sum(rival) AS rival
            {_GAMES} AND challenge NOT NULL GROUP BY challenge ORDER BY 1 DESC LIMIT ?
        """
        return self._select(dict, query, count)

    def keep_room(self, key: str, room: dict[str, Any]) -> None:
        """In place of that room's earlier score sheet."""
        now = datetime.now().astimezone().isoformat(timespec="seconds")
        row = key, now, room["played"], json.dumps(room)
        self._write("INSERT OR REPLACE INTO rooms VALUES (?, ?, ?, ?)", *row)

    def rooms(self, count: int) -> list[dict[str, Any]]:
        """The newest first, each with the time of its last deal."""
        query = f"SELECT id, time, sheet {_ROOMS} ORDER BY julianday(time) DESC, rowid DESC"
        rows = self._rows(f"{query} LIMIT ?", count)
        return [{"id": key, "time": time, **json.loads(sheet)} for key, time, sheet in rows]

    @property
    def _exists(self) -> bool:
        return self.log.exists() or self.database.path.exists()

    def _games(self, clauses: str, *values: object) -> list[SavedGame]:
        return self._select(_saved_game, f"{_SAVED_GAMES} {clauses}", *values)

    def _rows(self, query: str, *values: object) -> list[tuple[Any, ...]]:
        return self._select(tuple, query, *values)

    def _select(self, item: Callable[[Any], Item], query: str, *values: object) -> list[Item]:
        if not self._exists:  # so that looking leaves no folder behind
            return []
        return self.database.read(lambda rows: list(map(item, rows.execute(query, values))))

    def _write(self, statement: str, *values: object) -> None:
        self.database.write(lambda database: database.execute(statement, values))


def _saved_game(row: sqlite3.Row) -> SavedGame:
    if (record := record_in((row["line"], str(row["text"])))) is None:
        raise sqlite3.DatabaseError("the index holds a game that it could read before")
    return SavedGame(
        id=row["id"],
        record=record,
        seat=Seat(row["seat"]),
        time=row["time"],
        level=row["level"],
        points=row["points"],
        aids=row["aids"].split(", ") if row["aids"] else [],
        rival=row["rival"],
        is_reviewed=row["choices"] is not None,
    )
