"""From files of records to the one packed store that training reads."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from doudizhu.errors import DoudizhuError
from doudizhu.records.faults import ALL_PASSED, all_passed_warning
from doudizhu.records.formats.store import (
    all_valid,
    is_store,
    map_store,
    store_details,
    write_store,
)
from doudizhu.records.formats.table.columns import Columns
from doudizhu.records.reader import Skipped, find_files, print_warnings, read_records
from doudizhu.support.files import atomic_write
from doudizhu.support.progress import console, track_games


def import_records(paths: Sequence[str], store: Path, columns: Columns | None = None) -> None:
    """Write the valid games in `paths` to `store`, and say what was skipped.

    Raises DoudizhuError if no game is valid.
    """
    files = find_files(paths)
    if len(files) == 1 and _is_valid_store(files[0]):
        _copy_store(files[0], store)  # far quicker than reading it game by game
    else:
        skipped = Skipped()
        records = skipped.valid(track_games(read_records(*files, columns=columns), "Reading"))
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


def _copy_store(source: Path, target: Path) -> None:
    with source.open("rb") as original, atomic_write(target) as copy:
        shutil.copyfileobj(original, copy)
    warned = np.flatnonzero((map_store(source)["bids"] == ALL_PASSED).all(axis=1))
    if len(warned):
        print_warnings(len(warned), all_passed_warning(str(source), int(warned[0]) + 1))
