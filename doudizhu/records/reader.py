"""The one reader: from files, folders and globs in any known format to records and faults."""

import glob
import io
import itertools
import operator
import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from doudizhu.errors import DoudizhuError, Message, excerpt, printable
from doudizhu.notation.cards import UNTOLD, Jokers, Notation
from doudizhu.records.copies import without_copies
from doudizhu.records.faults import Cause, Entry, Fault, Found, Warned, WrittenGame, entry_of
from doudizhu.records.files.containers import search_folder
from doudizhu.records.files.lines import numbered_lines
from doudizhu.records.formats.detect import games_in_file, games_in_lines
from doudizhu.records.formats.store import is_store, read_store
from doudizhu.records.formats.table.database import read_query
from doudizhu.records.options import Columns, ReadOptions
from doudizhu.records.record import Record
from doudizhu.support.files import user_path

_FOLDERS_SHOWN = 3
_GAMES_AT_ONCE = 64
_FAULTS_OF_LAYOUT = ("nested_logs", "unknown_header", "no_such_column")


def read_records(
    *paths: str | os.PathLike[str],
    sql: str | os.PathLike[str] | None = None,
    columns: Columns | None = None,
    jokers: Jokers = None,
    numbers: str | None = None,
    encoding: str | None = None,
) -> Iterator[Record | Fault]:
    """Each game in `paths`, in order: a Record, or a Fault that says what is wrong and where.

    A game that several files hold comes once. `sql` names a file with a query, whose rows
    follow. The other options are those of the commands.

    A path that does not exist raises DoudizhuError at once, and a query that fails does so when it
    is reached. For games that come with a warning, standard error says so when reading ends.
    """
    options = ReadOptions.of(
        sql=sql, columns=columns, jokers=jokers, numbers=numbers, encoding=encoding
    )
    return read_games(paths, options)


def read_games(
    paths: Sequence[str | os.PathLike[str]], options: ReadOptions
) -> Iterator[Record | Fault]:
    return _summarise_warnings(read_entries(paths, options))


def read_entries(
    paths: Sequence[str | os.PathLike[str]], options: ReadOptions, *, with_copies: bool = False
) -> Iterator[Entry]:
    """Like `read_games`, but a game that has a warning comes with it."""
    files = find_files(paths)
    if options.sql is not None:
        if not options.sql.is_file():
            raise DoudizhuError(Message("no_such_query", path=excerpt(options.sql, 200)))
        files.append(options.sql)

    def read(file: Path) -> Iterator[Entry]:
        return (_read_query if file is options.sql else _read_file)(file, options)

    if len(files) == 1:
        return read(files[0])
    return without_copies(files, read, only_count=with_copies)


def parse_records(text: str, notation: Notation = UNTOLD) -> Iterator[Record | Fault]:
    """The games in pasted text."""
    name = Message("pasted_text")
    lines = numbered_lines(name, io.StringIO(text, newline=None))
    for found in games_in_lines(name, lines, ReadOptions(notation=notation)):
        entry = entry_of(found, notation)
        yield entry.record if isinstance(entry, Warned) else entry


def _summarise_warnings(entries: Iterable[Entry]) -> Iterator[Record | Fault]:
    counts, firsts = Counter[object](), dict[object, Fault]()
    try:
        for entry in entries:
            if isinstance(entry, Warned):
                counts[entry.warning.kind] += 1
                firsts.setdefault(entry.warning.kind, entry.warning)
                yield entry.record
            else:
                yield entry
    finally:  # the caller may stop early
        for kind, first in firsts.items():
            print_warnings(counts[kind], first)


def print_warnings(count: int, first: Fault) -> None:
    games = "1 game, at" if count == 1 else f"{count:,} games, the first at"
    print(printable(f"Warning for {games} {first.place}: {first.detail}"), file=sys.stderr)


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
    print(f"Skipped {count} ({printable(shown)}). Name one to read its games.", file=sys.stderr)


def _read_query(path: Path, options: ReadOptions) -> Iterator[Entry]:
    """A row has no line to look up, so a fault names the game's id."""
    for found, entry in _with_entries(read_query(path, options), options.notation):
        if isinstance(entry, Fault) and isinstance(found, WrittenGame) and found.fields.id:
            detail = Message("game_with_id", id=excerpt(found.fields.id), reason=entry.detail)
            entry = replace(entry, detail=detail)
        yield entry


def _read_file(path: Path, options: ReadOptions) -> Iterator[Entry]:
    last = None
    try:
        if is_store(path):
            entries = read_store(path)
        else:
            pairs = _with_entries(games_in_file(path, options), options.notation)
            entries = map(operator.itemgetter(1), pairs)
        for entry in _without_repeats(entries):
            yield (last := entry)
        if last is None:
            problem = Message("no_games_in_file") if path.stat().st_size else Message("empty_file")
            yield Fault(str(path), 0, Cause.UNREADABLE, problem)
    except OSError as error:
        problem = Message("system_error", reason=error.strerror or str(error))
        yield Fault(str(path), 0, Cause.UNREADABLE, problem)


def _with_entries(games: Iterator[Found], notation: Notation) -> Iterator[tuple[Found, Entry]]:
    """A few at a time, which keeps each stage in the processor's caches and saves a sixth."""
    while batch := list(itertools.islice(games, _GAMES_AT_ONCE)):
        yield from [(game, entry_of(game, notation)) for game in batch]


def _without_repeats(entries: Iterator[Entry]) -> Iterator[Entry]:
    """Until a game is read, a fault of the layout is the whole file's, and is said once."""
    said = set()
    for entry in entries:
        if not isinstance(entry, Fault):
            yield entry
            yield from entries
        elif entry.kind not in said:
            if entry.kind[1] in _FAULTS_OF_LAYOUT:
                said.add(entry.kind)
            yield entry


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
