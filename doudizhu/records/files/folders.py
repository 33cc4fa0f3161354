"""Searching a folder for files of records."""

import os
import re
from contextlib import suppress
from pathlib import Path, PurePath

# The start of a run's settings and of a match's result, as every release writes them.
_OUR_JSON = re.compile(rb'\{\s*"version": \d+,\s*"(config|agent|agents)":')
_OUR_JSON_FILES = "run.json", "result.json"
_JOURNAL_FILE = "unfinished.journal"


def search_folder(folder: Path) -> tuple[list[Path], list[Path]]:
    """The files at every depth, and the folders of runs and matches that were left out.

    Those hold copies of games and games between bots, which nobody means to learn from again.
    """
    files, outputs = [], []
    for name, subfolders, names in os.walk(folder):
        here = Path(name)
        if here != folder and _is_output(here, names):
            outputs.append(here)
            subfolders.clear()
            continue
        subfolders[:] = [name for name in subfolders if not _is_hidden(name)]
        files += [here / name for name in names if not is_skipped(PurePath(name))]
    return sorted(filter(Path.is_file, files)), sorted(outputs)


def is_skipped(inside: PurePath) -> bool:
    """Whether a file in a folder or an archive is hidden, or is Markdown."""
    return any(map(_is_hidden, inside.parts)) or inside.suffix.lower() == ".md"


def _is_hidden(name: str) -> bool:
    """Excel keeps ~$x.xlsx beside an open file, and Spark an empty _SUCCESS beside its parts."""
    return name.startswith((".", "__MACOSX", "~$", "_SUCCESS"))


def _is_output(folder: Path, names: list[str]) -> bool:
    for path in filter(Path.is_file, (folder / name for name in _OUR_JSON_FILES)):
        with suppress(OSError), path.open("rb") as file:
            if _OUR_JSON.match(file.read(64)):
                return True
    return _JOURNAL_FILE in names
