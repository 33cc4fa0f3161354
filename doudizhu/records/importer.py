"""From files of records to the one packed store that training reads."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from doudizhu.errors import DoudizhuError, Message
from doudizhu.records.faults import Cause, Fault
from doudizhu.records.formats.store import (
    all_valid,
    copy_store,
    is_store,
    map_store,
    store_details,
    write_store,
)
from doudizhu.records.options import ReadOptions
from doudizhu.records.reader import Skipped, find_files, print_warnings, read_games
from doudizhu.support.progress import console, track_games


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
