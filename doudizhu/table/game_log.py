"""`games.jsonl`: a person's finished games as plain records, whose names say who played and how.

The person is `you`, or with aids `you (hints, undo)`. Other people are `friend: NAME`.
"""

import io
import json
import os
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from enum import StrEnum
from pathlib import Path

import platformdirs
from filelock import FileLock

from doudizhu.game.episode import Episode
from doudizhu.game.seat import Seat
from doudizhu.records.faults import Fault
from doudizhu.records.files.lines import Line, decode_lines
from doudizhu.records.record import Record
from doudizhu.support.files import link_target, user_path, write_bytes

_YOU = re.compile(r"you(?: \((.+)\))?")
_FRIEND = "friend: "


class Aid(StrEnum):
    """The marks in a person's name. All but the last say why a game tells little of strength."""

    HINTS = "hints"
    UNDO = "undo"
    OPEN_HANDS = "open hands"
    KNOWN_DEAL = "known deal"
    STAND_IN = "stand-in"
    LEFT = "left"
    """It counts as lost, or leaving a bad game would improve the statistics."""


def data_folder() -> Path:
    return user_path(os.environ.get("DOUDIZHU_DATA") or platformdirs.user_data_dir("doudizhu"))


def private_folder() -> Path:
    """For secrets and hidden cards, which other users of the machine must not read."""
    folder = data_folder() / "private"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def friend(name: str) -> str:
    return _FRIEND + name


def your_record(
    game: Episode, you: int, names: Sequence[str], aids: Iterable[Aid], auto_turns: Collection[int]
) -> Record:
    """`names` are by player, and did not play `auto_turns`. The record has the present time."""
    marks = ", ".join(sorted(aids))
    players = [*names[:you], f"you ({marks})" if marks else "you", *names[you + 1 :]]
    now = datetime.now().astimezone().isoformat(timespec="seconds")
    record = Record.of(game, players)
    auto = tuple(turn in auto_turns for turn in range(len(record.moves)))
    return replace(record, time=now, auto=auto)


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


def log_lines(path: Path) -> Iterator[Line]:
    """Those that are not blank. One that cannot be read is empty."""
    content = _narrowed(path.read_bytes()) if path.exists() else b""
    for line in decode_lines(str(path), io.BytesIO(content), None):
        yield (line.line, "") if isinstance(line, Fault) else line


def append_lines(path: Path, text: str) -> None:
    """If the write fails, as on a full disk, the file keeps the games that it had."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name(".games.lock")):
        stored = path.read_bytes() if path.exists() else b""
        if (content := _narrowed(stored)) != stored:
            write_bytes(link_target(path), content)
        rest = (b"" if content[-1:] in (b"", b"\n") else b"\n") + text.encode()
        with path.open("ab", buffering=0) as file:
            try:
                while rest:
                    rest = rest[file.write(rest) :]
                os.fsync(file.fileno())
            except OSError:
                file.truncate(len(content))
                raise


def _narrowed(content: bytes) -> bytes:
    """An editor may have saved the log as UTF-16, and an earlier release added UTF-8 to that."""
    if (encoding := json.detect_encoding(content)).startswith("utf-8"):
        return content
    wide, start, rest = content.partition(b'{"version"')
    whole = wide[: len(wide) // 2 * 2].decode(encoding, "replace")
    return whole.rstrip().encode() + b"\n" + start + rest
