"""The games that the user has played, kept in their data folder."""

import os
from pathlib import Path

import platformdirs
from filelock import FileLock

from doudizhu.game.episode import PLAYERS, Episode
from doudizhu.records.formats.jsonl import format_json
from doudizhu.records.record import Record
from doudizhu.support.files import user_path


def history_path() -> Path:
    folder = os.environ.get("DOUDIZHU_DATA") or platformdirs.user_data_dir("doudizhu")
    return user_path(folder) / "games.jsonl"


def your_record(game: Episode, you: int, others: str) -> Record:
    """`others` names the agent in the other two seats."""
    return Record.of(game, ["you" if player == you else others for player in PLAYERS])


def add_to_history(record: Record) -> None:
    """If the write fails, as on a full disk, the file is left as it was."""
    path = history_path()
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name(".games.lock")), path.open("a+b", buffering=0) as file:
        end = file.seek(0, os.SEEK_END)
        file.seek(max(end - 1, 0))
        line = b"" if file.read(1) in (b"", b"\n") else b"\n"
        line += format_json(record).encode()
        try:
            while line:
                line = line[file.write(line) :]
        except OSError:
            file.truncate(end)
            raise
