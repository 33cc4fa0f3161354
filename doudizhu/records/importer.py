"""From record files to one packed store."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from doudizhu.errors import DoudizhuError
from doudizhu.records.formats.store import all_valid, is_store, map_store, write_store
from doudizhu.records.reader import Skipped, find_files, read_records
from doudizhu.support.files import atomic_write
from doudizhu.support.progress import console, track_games


def import_records(paths: Sequence[str], store: Path) -> None:
    if source := _sound_store(paths):
        with source.open("rb") as file, atomic_write(store) as copy:
            shutil.copyfileobj(file, copy)
    else:
        skipped = Skipped()
        records = skipped.valid(track_games(read_records(*paths), "Reading"))
        console.print(f"Read {write_store(records, store):,} games. {skipped}")


def _sound_store(paths: Sequence[str]) -> Path | None:
    """The one store that `paths` name, if it is whole: copying is far quicker than reading."""
    files = find_files(paths)
    if len(files) > 1 or not is_store(files[0]):
        return None
    try:
        games = map_store(files[0])
    except DoudizhuError:
        return None  # the reader will say what is wrong, and save what it can
    return files[0] if len(games) and all_valid(games) else None
