"""The store's file: a header, a row for each game, and since version 2 the games' details."""

import gzip
import itertools
import shutil
import struct
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from doudizhu.errors import DoudizhuError, Message, message_of
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.records.faults import Cause, Entry, Fault, warned
from doudizhu.records.formats.store.details import (
    NO_DETAILS,
    Details,
    details_of,
    format_details,
    read_details,
)
from doudizhu.records.formats.store.rows import GAME, pack, unpack
from doudizhu.records.players import PlayerFilter
from doudizhu.records.record import Record
from doudizhu.support.files import atomic_write
from doudizhu.support.jit import Rows

VERSION = 3
MAGIC = b"DOUDIZHU-STORE\r\n"
_HEADER = struct.Struct(f"<{len(MAGIC)}sQQ")  # magic, version, number of games
_EARLIER_ROW_BYTES = 96  # before version 3, which added to their end
_GAMES_PER_CHUNK = 1 << 12
_GAMES_PER_WRITE = 64  # small batches are freed before they can trigger garbage collection


class _Contents(NamedTuple):
    version: int
    rows: NDArray[np.uint8]
    """[games, bytes]: the complete rows in the file."""
    expected: int
    """The number of games that the header states."""


def write_store(records: Iterable[Record], path: Path) -> int:
    """Returns the number of games."""
    remaining = iter(records)
    batches = iter(lambda: list(itertools.islice(remaining, _GAMES_PER_WRITE)), [])
    return _write(((pack(batch), list(map(details_of, batch))) for batch in batches), path)


def write_rows(chunks: Iterable[Rows], path: Path) -> int:
    """Write arrays of dtype GAME end to end, and return the number of games."""
    return _write(((games, [NO_DETAILS] * len(games)) for games in chunks), path)


def copy_store(source: Path, target: Path) -> None:
    """In the newest version."""
    details = store_details(source)
    chunks = _chunks(_open(source).rows)
    _write(((games, list(itertools.islice(details, len(games)))) for games in chunks), target)


def _write(batches: Iterable[tuple[Rows, list[Details]]], path: Path) -> int:
    count = 0
    with atomic_write(path) as file, tempfile.TemporaryFile(dir=path.parent) as tail:
        file.seek(_HEADER.size)
        with gzip.GzipFile("", "wb", 1, tail, mtime=0) as stream:
            for games, details in batches:
                file.write(games.tobytes())
                for start in range(0, len(details), _GAMES_PER_WRITE):
                    stream.write(format_details(details[start : start + _GAMES_PER_WRITE]))
                count += len(games)
        tail.seek(0)
        shutil.copyfileobj(tail, file)
        file.seek(0)
        file.write(_HEADER.pack(MAGIC, VERSION, count))
    return count


def is_store(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


def map_store(path: Path) -> Rows:
    """The store's rows, of dtype GAME. Check them with `all_valid` before a kernel reads them.

    The shorter rows of an earlier version are widened in memory.
    """
    contents = _open(path)
    if len(contents.rows) != contents.expected:
        raise DoudizhuError(Message("fault_in_file", file=path, fault=_wrong_length(contents)))
    return _as_games(contents.rows)


def chosen_seats(path: Path, players: PlayerFilter) -> NDArray[np.bool_]:
    """Whose turns pass the filter, as an array of shape (games, seats).

    Raises DoudizhuError, with the reason, if nobody's do.
    """
    count = len(_open(path).rows)
    if not players:
        return np.ones((count, NUM_SEATS), np.bool_)
    seats = players.seats_in((names, ratings) for _, _, names, ratings in store_details(path))
    return np.fromiter(itertools.chain.from_iterable(seats), np.bool_).reshape(count, NUM_SEATS)


def seat_ratings(path: Path) -> NDArray[np.float32] | None:
    """[games, seats], with NaN for an unknown one. None if no game has any."""
    if not any(ratings for *_, ratings in store_details(path)):
        return None
    games = (ratings or (None,) * NUM_SEATS for *_, ratings in store_details(path))
    return np.fromiter(games, (np.float32, NUM_SEATS))


def store_details(path: Path) -> Iterator[Details]:
    """Of each game. Raises DoudizhuError if they are damaged."""
    version, rows, expected = _open(path)
    if version == 1 or len(rows) != expected:
        yield from itertools.repeat(NO_DETAILS, len(rows))
        return
    with path.open("rb") as file:
        file.seek(_HEADER.size + rows.nbytes)
        yield from read_details(file, expected)


def read_store(path: Path) -> Iterator[Entry]:
    try:
        contents = _open(path)
    except DoudizhuError as error:
        yield Fault(str(path), 0, Cause.UNREADABLE, message_of(error))
        return
    details, problem = store_details(path), None
    try:
        for _ in store_details(path):  # gzip's checksum comes last: trust no name before it
            pass
    except DoudizhuError as error:
        details, problem = itertools.repeat(NO_DETAILS), message_of(error)
    for number, game in enumerate(itertools.chain.from_iterable(_chunks(contents.rows)), 1):
        warnings: list[Message] = []
        try:
            yield warned(unpack(game, next(details), warnings.append), str(path), number, warnings)
        except DoudizhuError as error:
            yield Fault.of(str(path), number, error)
    if len(contents.rows) != contents.expected:
        problem = _wrong_length(contents)
    if problem:
        yield Fault(str(path), 0, Cause.UNREADABLE, problem)


def _open(path: Path) -> _Contents:
    with path.open("rb") as file:
        header = file.read(_HEADER.size)
    if len(header) < _HEADER.size or not header.startswith(MAGIC):
        raise DoudizhuError(Message("store_header"))
    _, version, expected = _HEADER.unpack(header)
    if not 1 <= version <= VERSION:
        raise DoudizhuError(Message("store_version", version=version, supported=VERSION))
    width = GAME.itemsize if version == VERSION else _EARLIER_ROW_BYTES
    present = (path.stat().st_size - _HEADER.size) // width
    if version > 1:
        present = min(present, expected)
    if present == 0:
        return _Contents(version, np.empty((0, width), np.uint8), expected)
    rows = np.asarray(np.memmap(path, np.uint8, "r", _HEADER.size, (present, width)))
    return _Contents(version, rows, expected)


def _as_games(rows: NDArray[np.uint8]) -> Rows:
    if missing := GAME.itemsize - rows.shape[1]:
        rows = np.pad(rows, [(0, 0), (0, missing)])
        rows.flags.writeable = False  # like a mapped file, so that kernels compile only once
    return rows.reshape(-1).view(GAME)


def _chunks(rows: NDArray[np.uint8]) -> Iterator[Rows]:
    starts = range(0, len(rows), _GAMES_PER_CHUNK)
    return (_as_games(rows[start : start + _GAMES_PER_CHUNK]) for start in starts)


def _wrong_length(contents: _Contents) -> Message:
    return Message("store_length", count=len(contents.rows), expected=contents.expected)
