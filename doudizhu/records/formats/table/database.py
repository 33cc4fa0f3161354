"""Tables that DuckDB reads: a user's query, and Parquet files."""

import glob
import itertools
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from doudizhu.errors import DoudizhuError, Message, printable
from doudizhu.records.faults import Cause, Fault, Found
from doudizhu.records.files.lines import is_compression_bomb, read_lines
from doudizhu.records.formats.table.layout import (
    HEAD_ROWS,
    Cells,
    Table,
    has_a_row_for_each_move,
    is_complete,
    layout_of,
    listed,
    misnamed_column,
    missing_fields,
    texts_of,
)
from doudizhu.records.formats.table.rows import RowReader, read_sheet
from doudizhu.records.options import FIELDS, ReadOptions

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

MAX_QUERY_BYTES = 1 << 20
MEMORY_LIMIT = "500.0 MiB"

_PARQUET_MAGIC = b"PAR1"
_ROWS_PER_FETCH = 64  # small batches are freed before they can trigger garbage collection
_RESULT = "doudizhu_result"
_SETTINGS: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    # Reading the rows takes longer than making them, and one thread keeps their order repeatable.
    "threads": 1,
}
_SETTINGS_OF_A_QUERY = ["memory_limit", "threads", "temp_directory", "TimeZone"]
_STATEMENTS = {"SELECT", "CREATE", "SET", "VARIABLE_SET", "MULTI"}


def read_query(path: Path, options: ReadOptions) -> Iterator[Found]:
    """A row's line is its number. Raises DoudizhuError if the query fails."""
    import duckdb

    try:
        with _connection() as database:
            _run(database, _checked_query(database, path))
            header, rows = _result(database)
            first = list(itertools.islice(rows, HEAD_ROWS))
            reader = RowReader(_table_of_query(path, header, first, options))
            for number, cells in enumerate(itertools.chain(first, rows), 1):
                yield reader.game(str(path), number, cells)
    except duckdb.Error as error:
        reason = Message("system_error", reason=str(error).strip())
        raise DoudizhuError(Message("query_failed", file=path, reason=reason)) from None


def _checked_query(database: "DuckDBPyConnection", path: Path) -> str:
    if path.stat().st_size > MAX_QUERY_BYTES:
        raise DoudizhuError(Message("query_too_long", file=path, most=MAX_QUERY_BYTES))
    lines = {}
    for line in read_lines(path):
        if isinstance(line, Fault):
            raise DoudizhuError(line.message_with_place)
        lines[line[0]] = line[1]
    query = "\n".join(lines.get(number + 1, "") for number in range(max(lines, default=0)))
    try:
        kinds = [statement.type.name for statement in database.extract_statements(query)]
    except ValueError:  # one that DuckDB's own list of statements lacks
        kinds = []
    if kinds[-1:] not in (["SELECT"], ["MULTI"]) or not _STATEMENTS.issuperset(kinds):
        raise DoudizhuError(Message("not_a_query", file=path))
    return query


def _run(database: "DuckDBPyConnection", query: str) -> None:
    """Into a table, which can go to disk, so that the query has ended before a game is read."""
    import duckdb

    games = database.sql(query)
    try:
        games.to_table(_RESULT)
    except duckdb.OutOfMemoryException:
        if database.sql("SELECT current_setting('memory_limit')").fetchall() != [(MEMORY_LIMIT,)]:
            raise  # the query set a limit of its own
        print(Message("query_needs_memory", limit=MEMORY_LIMIT), file=sys.stderr)
        database.execute("RESET memory_limit")
        games.to_table(_RESULT)
    database.execute(f"FROM {_RESULT}")


def _table_of_query(
    path: Path, header: list[str], rows: list[Cells], options: ReadOptions
) -> Table:
    layout = layout_of(header, options.columns)
    problem = misnamed_column(header, options.columns)
    if has_a_row_for_each_move(header, list(map(texts_of, rows)), options):
        problem = Message("query_row_for_each_move")
    elif not is_complete(layout):
        fields, columns, choices = missing_fields(layout), listed(header), ", ".join(FIELDS)
        problem = problem or Message(
            "query_columns", fields=fields, columns=columns, choices=choices
        )
    elif not rows:
        problem = Message("query_without_rows")
    if problem:
        raise DoudizhuError(Message("query_failed", file=path, reason=problem))
    if unused := [name for place, name in enumerate(header) if place not in layout.values()]:
        note = f"{path}: no field is named {listed(unused)}, so that is not read."
        print(printable(note), file=sys.stderr)
    return Table(layout)


def is_parquet(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_PARQUET_MAGIC)) == _PARQUET_MAGIC


def read_parquet(path: Path, options: ReadOptions) -> Iterator[Found]:
    """A row's line is its number, as the header has none."""
    import duckdb

    name = [glob.escape(str(path.absolute()))]
    try:
        with _connection() as database:
            database.execute("SELECT sum(total_uncompressed_size) FROM parquet_metadata(?)", name)
            if is_compression_bomb(path.stat().st_size, database.fetchall()[0][0] or 0):
                problem = Message("compression_bomb", format="Parquet")
                yield Fault(str(path), 0, Cause.UNREADABLE, problem)
                return
            database.execute("FROM read_parquet(?, hive_partitioning = false)", name)
            header, rows = _result(database)
            yield from read_sheet(str(path), enumerate(itertools.chain([header], rows)), options)
    except (duckdb.Error, UnicodeError):
        yield Fault(str(path), 0, Cause.UNREADABLE, Message("table_damaged", format="Parquet"))


@contextmanager
def _connection() -> Iterator["DuckDBPyConnection"]:
    """In this process, without extensions to download. What exceeds its memory goes to disk."""
    import duckdb

    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        duckdb.connect(config=_SETTINGS | {"temp_directory": scratch}) as database,
    ):
        database.execute(f"SET memory_limit = '{MEMORY_LIMIT}'")
        database.execute("SET TimeZone = 'UTC'")
        database.execute("SET enable_progress_bar = false")  # it would print among the results
        database.execute(f"SET allowed_configs = {_SETTINGS_OF_A_QUERY}")
        database.execute("SET lock_configuration = true")
        try:
            yield database
        except RuntimeError as error:
            if str(error) == "Query interrupted":  # which is how DuckDB passes on Ctrl-C
                raise KeyboardInterrupt from None
            raise


def _result(database: "DuckDBPyConnection") -> tuple[list[str], Iterator[Cells]]:
    batches = iter(lambda: database.fetchmany(_ROWS_PER_FETCH), [])
    return [column[0] for column in database.description], itertools.chain.from_iterable(batches)
