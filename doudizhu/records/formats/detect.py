"""Choosing a file's reader by its content."""

import itertools
import re
from collections.abc import Iterator
from pathlib import Path

from doudizhu.records.faults import Entry, Fault, UnplayedDeal
from doudizhu.records.files.archive import is_archive, is_workbook, read_archive
from doudizhu.records.files.lines import Line, read_lines
from doudizhu.records.formats.jsonl import REMARKS, read_json_document, read_json_lines
from doudizhu.records.formats.store import is_store, read_store
from doudizhu.records.formats.table.binary import is_parquet, read_parquet, read_workbook
from doudizhu.records.formats.table.columns import Columns
from doudizhu.records.formats.table.delimited import MAX_ROW_LINES, find_table, split_rows
from doudizhu.records.formats.table.rows import RowReader, read_rows
from doudizhu.records.formats.text.games import read_text
from doudizhu.records.formats.text.syntax import is_tidy
from doudizhu.records.record import Record

_JSON_LINES_SNIFFED = 10
_SNIFFED_LENGTH = 1 << 16
_JSON_DOCUMENT = re.compile(r'\[\s*\{\s*"|\{\n"|\{\s*"[^\n]*[^}\s],\n"')
_JSON_OBJECT = re.compile(r'\{\s*"')


def read_file(path: Path, columns: Columns) -> Iterator[Entry]:
    if is_store(path):
        yield from read_store(path)
    elif is_parquet(path):
        yield from read_parquet(path, columns)
    elif not is_archive(path):
        yield from read_games(str(path), read_lines(path), columns)
    elif is_workbook(path):
        yield from read_workbook(path, columns)
    else:
        for name, lines in read_archive(path):
            yield from read_games(name, lines, columns)


def read_games(file: str, lines: Iterator[Line | Fault], columns: Columns) -> Iterator[Entry]:
    first = _first_lines(lines)
    lines, head = itertools.chain(first, lines), [x for x in first if not isinstance(x, Fault)]
    texts = [text.strip() for _, text in head[:_JSON_LINES_SNIFFED]]
    if _JSON_DOCUMENT.match("\n".join(text for text in texts if not text.startswith(REMARKS))):
        return read_json_document(file, lines, columns)
    if sum(bool(_JSON_OBJECT.match(text)) for text in texts) >= max(len(texts) // 4, 1):
        return read_json_lines(file, lines, columns)
    if not any(map(is_tidy, texts[:2])) and (table := find_table(file, head, columns)):
        delimiter, found = table
        if isinstance(found, RowReader):
            return read_rows(file, split_rows(file, lines, delimiter), found, columns)
        if columns or not _is_text(head):
            return iter([found])
    return read_text(file, lines)


def _first_lines(lines: Iterator[Line | Fault]) -> list[Line | Fault]:
    """Enough for a table's header and first games, unless the lines are very long."""
    first, length = [], 0
    for line in itertools.islice(lines, MAX_ROW_LINES):
        first.append(line)
        length += 0 if isinstance(line, Fault) else len(line[1])
        if length > _SNIFFED_LENGTH and len(first) >= _JSON_LINES_SNIFFED:
            break
    return first


def _is_text(head: list[Line]) -> bool:
    """Hands, public cards and moves in that order are the paper's text, under any header."""
    return any(isinstance(game, Record | UnplayedDeal) for game in read_text("", head))
