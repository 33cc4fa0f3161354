"""The one reader: from files, folders and globs in any known format to records and faults."""

import glob
import io
import itertools
import os
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from doudizhu.errors import DoudizhuError, Message
from doudizhu.records.archive import is_archive, is_skipped, read_archive
from doudizhu.records.faults import Cause, Entry, Fault, Warned
from doudizhu.records.formats.jsonl import read_json_lines
from doudizhu.records.formats.store import is_store, read_store
from doudizhu.records.formats.table.columns import Columns, checked_columns
from doudizhu.records.formats.text.games import read_text
from doudizhu.records.lines import Line, decode_lines, read_lines
from doudizhu.records.record import Record
from doudizhu.support.files import user_path

_SNIFFED_LINES = 10
_JSON_DOCUMENT = re.compile(r'\[\s*\{|\{\n"')
_JSON_OBJECT = re.compile(r'\{\s*"')


def read_records(
    *paths: str | os.PathLike[str], columns: Columns | None = None
) -> Iterator[Record | Fault]:
    """Each game in `paths`, in order: a Record, or a Fault that says what is wrong and where.

    A path that does not exist raises DoudizhuError at once. If any games come with a warning, one
    line on standard error says so when reading ends.
    """
    return _summarise_warnings(read_entries(*paths, columns=columns))


def read_entries(*paths: str | os.PathLike[str], columns: Columns | None = None) -> Iterator[Entry]:
    """Like `read_records`, but a game that has a warning comes with it, and nothing is printed."""
    checked_columns(columns)
    return itertools.chain.from_iterable(map(_read_file, find_files(paths)))


def parse_records(text: str) -> Iterator[Record | Fault]:
    """The games in pasted text."""
    name = Message("pasted_text")
    entries = _read_games(name, decode_lines(name, io.BytesIO(text.encode(errors="replace"))))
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
    print(f"Warning for {games} {first.file}:{first.line}: {first.detail}", file=sys.stderr)


def find_files(paths: Iterable[str | os.PathLike[str]]) -> list[Path]:
    files: list[Path] = []
    for given in paths:
        path = user_path(given)
        matches = [path] if path.exists() else _glob(path)
        if not matches or not str(given):
            raise DoudizhuError(Message("no_such_path", path=given))
        found = [file for match in matches for file in _files_in(match)]
        if not found:
            raise DoudizhuError(Message("no_files_at_path", path=given))
        files += dict.fromkeys(found)
    return files


def _glob(pattern: Path) -> list[Path]:
    """Windows shells leave globs to the program, and Path.glob takes no absolute pattern."""
    return sorted(map(Path, glob.glob(str(pattern), recursive=True)))  # noqa: PTH207


def _files_in(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    return sorted(
        file
        for file in path.rglob("*")
        if file.is_file() and not is_skipped(file.relative_to(path))
    )


def _read_file(path: Path) -> Iterator[Entry]:
    is_empty = True
    try:
        for game in _read_by_content(path):
            is_empty = False
            yield game
        if is_empty:
            problem = Message("no_games_in_file") if path.stat().st_size else Message("empty_file")
            yield Fault(str(path), 0, Cause.UNREADABLE, problem)
    except OSError as error:
        problem = Message("system_error", reason=error.strerror or str(error))
        yield Fault(str(path), 0, Cause.UNREADABLE, problem)


def _read_by_content(path: Path) -> Iterator[Entry]:
    if is_store(path):
        yield from read_store(path)
    elif is_archive(path):
        for name, lines in read_archive(path):
            yield from _read_games(name, lines)
    else:
        yield from _read_games(str(path), read_lines(path))


def _read_games(file: str, lines: Iterator[Line | Fault]) -> Iterator[Entry]:
    head = list(itertools.islice(lines, _SNIFFED_LINES))
    texts = [line[1] for line in head if not isinstance(line, Fault)]
    if texts and _JSON_DOCUMENT.match("\n".join(texts[:2])):
        return iter([Fault(file, 0, Cause.UNREADABLE, Message("json_not_by_line"))])
    is_json = sum(bool(_JSON_OBJECT.match(text)) for text in texts) >= max(len(head) // 4, 1)
    return (read_json_lines if is_json else read_text)(file, itertools.chain(head, lines))


class Skipped:
    """Filters out bad games, and counts them by cause."""

    def __init__(self) -> None:
        self.causes: Counter[Cause] = Counter()
        self.first: Fault | None = None

    def valid(self, games: Iterable[Record | Fault]) -> Iterator[Record]:
        """Raises DoudizhuError at the end if no game was valid."""
        any_valid = False
        for game in games:
            if isinstance(game, Record):
                any_valid = True
                yield game
            else:
                self.causes[game.cause] += 1
                self.first = self.first or game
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
