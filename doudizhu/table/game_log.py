"""`games.jsonl`: a person's finished games as plain records, whose names say who played and how.

The person is `you`, or with aids `you (hints, undo)`. Other people are `friend: NAME`.
"""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from enum import StrEnum
from pathlib import Path

import platformdirs
from filelock import FileLock

from doudizhu.game.episode import Episode
from doudizhu.game.seat import Seat
from doudizhu.records.record import Record
from doudizhu.support.files import user_path

_YOU = re.compile(r"you(?: \((.+)\))?")
_FRIEND = "friend: "


class Aid(StrEnum):
    """Why a game says little about the person's strength."""

    HINTS = "hints"
    UNDO = "undo"
    OPEN_HANDS = "open hands"
    KNOWN_DEAL = "known deal"
    STAND_IN = "stand-in"


def data_folder() -> Path:
    return user_path(os.environ.get("DOUDIZHU_DATA") or platformdirs.user_data_dir("doudizhu"))


def private_folder() -> Path:
    """For secrets and hidden cards, which other users of the machine must not read."""
    folder = data_folder() / "private"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def friend(name: str) -> str:
    return _FRIEND + name


def your_record(game: Episode, you: int, names: Sequence[str], aids: Iterable[Aid]) -> Record:
    """`names` are by player. The record has the present time."""
    marks = ", ".join(sorted(aids))
    players = [*names[:you], f"you ({marks})" if marks else "you", *names[you + 1 :]]
    now = datetime.now().astimezone().isoformat(timespec="seconds")
    return replace(Record.of(game, players), time=now)


def your_seat(record: Record) -> tuple[Seat, str] | None:
    """With its aids, as they are spelled in the name. None if the game is not yours."""
    for seat, name in zip(Seat, record.agents, strict=False):
        if match := _YOU.fullmatch(name):
            return seat, match[1] or ""
    return None


def agent_in(record: Record, you: Seat) -> str:
    """Empty if all three were people."""
    others = (name for seat, name in enumerate(record.agents) if seat != you)
    return next((name for name in others if not name.startswith(_FRIEND)), "")


def friends_in(record: Record) -> list[str]:
    return [name.removeprefix(_FRIEND) for name in record.agents if name.startswith(_FRIEND)]


def append_line(path: Path, text: str) -> None:
    """If the write fails, as on a full disk, the file is left as it was."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name(".games.lock")), path.open("a+b", buffering=0) as file:
        end = file.seek(0, os.SEEK_END)
        file.seek(max(end - 1, 0))
        line = b"" if file.read(1) in (b"", b"\n") else b"\n"
        line += text.encode()
        try:
            while line:
                line = line[file.write(line) :]
        except OSError:
            file.truncate(end)
            raise
