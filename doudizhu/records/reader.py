"""The one reader: from files, folders and globs in any known format to records and faults."""

import glob
import io
import itertools
import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from doudizhu.errors import DoudizhuError, Message
from doudizhu.records.faults import Cause, Entry, Fault, Warned
from doudizhu.records.files.folders import search_folder
from doudizhu.records.files.lines import decode_lines
from doudizhu.records.formats.detect import read_file, read_games
from doudizhu.records.formats.table.columns import Columns, checked_columns
from doudizhu.records.record import Record
from doudizhu.support.files import user_path

_FOLDERS_SHOWN = 3


def read_records(
    *paths: str | os.PathLike[str], columns: Columns | None = None
) -> Iterator[Record | Fault]:
    """Each game in `paths`, in order: a Record, or a Fault that says what is wrong and where.

    `columns` maps fields to the headers that tables have for them. A path that does not exist
    raises DoudizhuError at once. If any games come with a warning, one line on standard error says
    so when reading ends.
    """
    return _summarise_warnings(read_entries(*paths, columns=columns))


def read_entries(*paths: str | os.PathLike[str], columns: Columns | None = None) -> Iterator[Entry]:
    """Like `read_records`, but a game that has a warning comes with it, and nothing is printed."""
    headers, files = checked_columns(columns), find_files(paths)
    return itertools.chain.from_iterable(_read_file(file, headers) for file in files)


def parse_records(text: str) -> Iterator[Record | Fault]:
    """The games in pasted text."""
    name = Message("pasted_text")
    entries = read_games(name, decode_lines(name, io.BytesIO(text.encode(errors="replace"))), {})
    return (entry.record if isinstance(entry, Warned) else entry for entry in entries)


def _summarise_warnings(entries: Iterable[Entry]) -> Iterator[Record | Fault]:
    count, first = 0, None
    try:
        for entry in entries:
            if isinstance(entry, Warned):
                count, first = count + 1, first or entry.warning
                yield entry.record
            else:
                yield entry
    finally:  # the caller may stop early
        if first:
            print_warnings(count, first)


def print_warnings(count: int, first: Fault) -> None:
    games = "1 game, at" if count == 1 else f"{count:,} games, the first at"
    print(f"Warning for {games} {first.place}: {first.detail}", file=sys.stderr)


def find_files(paths: Iterable[str | os.PathLike[str]]) -> list[Path]:
    """Says on standard error which folders of runs and matches a search left out."""
    files: list[Path] = []
    for given in paths:
        path = user_path(given)
        matches = [path] if path.exists() else _glob(path)
        if not matches or not str(given):
            raise DoudizhuError(Message("no_such_path", path=given))
        searches = [([one], []) if one.is_file() else search_folder(one) for one in matches]
        found = [file for inside, _ in searches for file in inside]
        if outputs := [folder for _, left_out in searches for folder in left_out]:
            _print_left_out(outputs)
        if not found:
            raise DoudizhuError(Message("no_files_at_path", path=given))
        files += dict.fromkeys(found)
    return files


def _glob(pattern: Path) -> list[Path]:
    """Windows shells leave globs to the program, and Path.glob takes no absolute pattern."""
    return sorted(map(Path, glob.glob(str(pattern), recursive=True)))  # noqa: PTH207


def _print_left_out(folders: list[Path]) -> None:
    count = "1 folder of a run or match"
    if len(folders) > 1:
        count = f"{len(folders):,} folders of runs and matches"
    shown = ", ".join(map(str, folders[:_FOLDERS_SHOWN])) + ", ..." * (
        len(folders) > _FOLDERS_SHOWN
    )
    print(f"Skipped {count} ({shown}). Name one to read its games.", file=sys.stderr)


def _read_file(path: Path, columns: Columns) -> Iterator[Entry]:
    is_empty = True
    try:
        for game in read_file(path, columns):
            is_empty = False
            yield game
        if is_empty:
            problem = Message("no_games_in_file") if path.stat().st_size else Message("empty_file")
            yield Fault(str(path), 0, Cause.UNREADABLE, problem)
    except OSError as error:
        problem = Message("system_error", reason=error.strerror or str(error))
        yield Fault(str(path), 0, Cause.UNREADABLE, problem)


class Skipped:
    """Filters out bad games, and counts them by cause."""

    def __init__(self) -> None:
        self.causes: Counter[Cause] = Counter()
        self.first: Fault | None = None

    def add(self, fault: Fault) -> None:
        self.causes[fault.cause] += 1
        self.first = self.first or fault

    def valid(self, games: Iterable[Record | Fault]) -> Iterator[Record]:
        """Raises DoudizhuError at the end if no game was valid."""
        any_valid = False
        for game in games:
            if isinstance(game, Record):
                any_valid = True
                yield game
            else:
                self.add(game)
        if not any_valid:
            raise DoudizhuError(Message("no_usable_games", skipped=str(self)))

    def __str__(self) -> str:
        if self.first is None:
            return "Skipped 0 records."
        total = self.causes.total()
        causes = ", ".join(f"{count:,} {cause}" for cause, count in self.causes.most_common())
        if total == 1:
            return f"Skipped 1 record:\n{self.first}"
        return f"Skipped {total:,} records ({causes}). The first:\n{self.first}"
