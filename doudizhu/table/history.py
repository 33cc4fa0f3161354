"""One person's saved games, with their reviews and challenge results."""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple

from doudizhu.errors import DoudizhuError, Message
from doudizhu.game.seat import Seat
from doudizhu.records.formats.jsonl import format_json
from doudizhu.records.record import Record
from doudizhu.table.database import game_id, record_in, transaction, update_index
from doudizhu.table.game_log import append_line, data_folder

OWNER = ""

_GAMES = """
FROM games LEFT JOIN reviews USING (id) LEFT JOIN duplicates USING (id) WHERE seat NOT NULL
"""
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
        self.log, self._database = self.folder / "games.jsonl", self.folder / "history.sqlite"

    def add(self, record: Record) -> str:
        """Returns the game's id. Raises OSError if it cannot be written."""
        append_line(self.log, line := format_json(record))
        return game_id(line)

    def count(self) -> int:
        return sum(row[0] for row in self._rows("SELECT count(seat) FROM games"))

    def skipped_lines(self) -> list[int]:
        """The numbers of the log's lines that hold no game of this person's."""
        return [row[0] for row in self._rows("SELECT line FROM games WHERE seat ISNULL ORDER BY 1")]

    def games(self, offset: int = 0, count: int = 50) -> list[SavedGame]:
        """The newest first."""
        rows = self._rows(f"{_SAVED_GAMES} ORDER BY line DESC LIMIT ? OFFSET ?", count, offset)
        return list(map(_saved_game, rows))

    def game(self, key: str) -> SavedGame:
        if not (key.isalnum() and (rows := self._rows(f"{_SAVED_GAMES} AND id = ?", key))):
            raise DoudizhuError(Message("no_saved_game"))
        return _saved_game(rows[0])

    def export(self) -> str:
        """As JSON Lines, the oldest first."""
        return "".join(f"{row[0]}\n" for row in self._rows(f"SELECT text {_GAMES} ORDER BY line"))

    def fair_outcomes(self) -> list[Outcome]:
        """Of the games without aids, the oldest first."""
        query = f"SELECT {', '.join(Outcome._fields)} {_GAMES} AND aids = '' ORDER BY line"
        return list(map(Outcome._make, self._rows(query)))

    def review(self, key: str) -> dict[str, Any] | None:
        rows = self._rows("SELECT summary FROM reviews WHERE id = ?", key) if key.isalnum() else []
        return json.loads(zlib.decompress(rows[0][0])) if rows else None

    def reviews(self) -> Iterator[tuple[SavedGame, dict[str, Any]]]:
        """The newest first."""
        for row in self._rows(f"{_SAVED_GAMES} AND choices NOT NULL ORDER BY line DESC"):
            if review := self.review(row["id"]):
                yield _saved_game(row), review

    def keep_review(self, key: str, summary: dict[str, Any]) -> None:
        role, turns = self.game(key).seat.role, summary["turns"]
        losses = [turn["loss"] for turn in turns if turn["seat"] == role and "loss" in turn]
        row = key, len(losses), sum(losses), zlib.compress(json.dumps(summary).encode())
        with transaction(self._database) as database:
            database.execute("INSERT OR REPLACE INTO reviews VALUES (?, ?, ?, ?)", row)

    def keep_duplicate(self, key: str, challenge: str, deals: int, rival: int) -> None:
        """Notes that the game was part of a challenge of so many deals."""
        row = key, challenge, deals, rival
        with transaction(self._database) as database:
            database.execute("INSERT OR REPLACE INTO duplicates VALUES (?, ?, ?, ?)", row)

    def challenges(self, count: int) -> list[dict[str, Any]]:
        """The newest first, with those that were broken off."""
        query = f"""
            SELECT max(line) AS line, time, level, deals, count(*) AS played,
                sum(points) AS you, sum(rival) AS rival
            {_GAMES} AND challenge NOT NULL GROUP BY challenge ORDER BY 1 DESC LIMIT ?
        """
        return list(map(dict, self._rows(query, count)))

    def _rows(self, query: str, *values: object) -> list[sqlite3.Row]:
        if not self.log.exists():  # so that looking leaves no folder behind
            return []
        with transaction(self._database) as database:
            update_index(database, self.log)
            return database.execute(query, values).fetchall()


def _saved_game(row: sqlite3.Row) -> SavedGame:
    record = record_in((row["line"], row["text"]))
    assert record, "the index has read this line before"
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
