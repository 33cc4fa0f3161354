"""Writing records to a file, and importing files of records into the store that training reads."""

import gzip
import os
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from pathlib import Path

import numpy as np

from doudizhu.errors import DoudizhuError, Message
from doudizhu.records.faults import Cause, Fault
from doudizhu.records.formats.jsonl import format_json
from doudizhu.records.formats.store import (
    all_valid,
    copy_store,
    is_store,
    map_store,
    store_details,
    write_store,
)
from doudizhu.records.formats.text.games import format_text
from doudizhu.records.options import ReadOptions
from doudizhu.records.reader import Skipped, find_files, print_warnings, read_games
from doudizhu.records.record import Record
from doudizhu.support.files import atomic_write, link_target, user_path
from doudizhu.support.progress import console, track_games

_FORMATTERS = {".txt": format_text, ".jsonl": format_json}


def write_records(records: Iterable[Record], path: str | os.PathLike[str]) -> int:
    """Write `.txt` (the paper's format), `.jsonl`, either with `.gz`, or `.ddz` (the packed store).

    The file appears only once it is whole. Returns the number of games.
    """
    path = user_path(path)
    name = path.name.lower()
    if name.endswith(".ddz"):
        return write_store(records, link_target(path))
    formatter = _FORMATTERS.get(Path(name.removesuffix(".gz")).suffix)
    if formatter is None:
        raise DoudizhuError(Message("unknown_extension", path=path))
    count = 0
    with (
        atomic_write(link_target(path)) as file,
        gzip.GzipFile("", "wb", 6, file, mtime=0)
        if name.endswith(".gz")
        else nullcontext(file) as out,
    ):
        for record in records:
            out.write(formatter(record).encode())
            count += 1
    return count


def import_records(paths: Sequence[str], store: Path, options: ReadOptions) -> None:
    """Write the valid games in `paths` and of any query to `store`, and say what was skipped.

    Raises DoudizhuError if no game is valid.
    """
    files = find_files(paths)
    if len(files) == 1 and not options.sql and _is_valid_store(files[0]):
        copy_store(files[0], store)  # far quicker than reading it game by game
        all_passed = np.flatnonzero(~map_store(store)["bids"].any(axis=1)).tolist()
        if all_passed:
            warning = Message("played_after_passes")
            first = Fault(str(files[0]), all_passed[0] + 1, Cause.ILLEGAL, warning)
            print_warnings(len(all_passed), first)
    else:
        skipped = Skipped()
        records = skipped.valid(track_games(read_games(files, options), "Reading"))
        console.print(f"Read {write_store(records, store):,} games. {skipped}")


def _is_valid_store(path: Path) -> bool:
    if not is_store(path):
        return False
    try:
        games = map_store(path)
        for _ in store_details(path):
            pass
    except DoudizhuError:
        return False  # the reader will say what is wrong, and keep the games that it can
    return len(games) > 0 and all_valid(games)
