"""Choosing a file's format by its content."""

import itertools
import re
from collections.abc import Iterator
from pathlib import Path

from doudizhu.records.faults import Fault, Found, UnplayedDeal, entry_of
from doudizhu.records.files.containers import is_archive, is_workbook, read_archive
from doudizhu.records.files.lines import Line, read_lines
from doudizhu.records.formats.jsonl import REMARKS, read_json_document, read_json_lines
from doudizhu.records.formats.table.database import is_parquet, read_parquet
from doudizhu.records.formats.table.rows import read_rows
from doudizhu.records.formats.table.spreadsheets import (
    MAX_ROW_LINES,
    find_delimited,
    read_workbook,
    split_rows,
)
from doudizhu.records.formats.text.games import read_text
from doudizhu.records.options import ReadOptions
from doudizhu.records.record import Record

_JSON_LINES_SNIFFED = 10
_SNIFFED_LENGTH = 1 << 16
_JSON_DOCUMENT = re.compile(r'\[\s*\{\s*"|\{\n"|\{\s*"[^\n]*[^}\s],\n"')
_JSON_OBJECT = re.compile(r'\{\s*"')


def games_in_file(path: Path, options: ReadOptions) -> Iterator[Found]:
    if is_parquet(path):
        yield from read_parquet(path, options)
    elif not is_archive(path):
        yield from games_in_lines(str(path), read_lines(path, options.encoding), options)
    elif is_workbook(path):
        yield from read_workbook(path, options)
    else:
        for name, lines in read_archive(path, options.encoding):
            yield from games_in_lines(name, lines, options)


def games_in_lines(
    file: str, lines: Iterator[Line | Fault], options: ReadOptions
) -> Iterator[Found]:
    first = _first_lines(lines)
    lines, head = itertools.chain(first, lines), [x for x in first if not isinstance(x, Fault)]
    texts = [text.strip() for _, text in head[:_JSON_LINES_SNIFFED]]
    if _JSON_DOCUMENT.match("\n".join(text for text in texts if not text.startswith(REMARKS))):
        return read_json_document(file, lines, options)
    if sum(bool(_JSON_OBJECT.match(text)) for text in texts) >= max(len(texts) // 4, 1):
        return read_json_lines(file, lines, options)
    if table := find_delimited(file, head, options):
        if not isinstance(table, Fault):
            return read_rows(file, split_rows(file, lines, table.delimiter), table, options)
        if options.columns or not _is_text(head, options):
            return iter([*(x for x in first if isinstance(x, Fault)), table])
    return read_text(file, lines, options.notation)


def _first_lines(lines: Iterator[Line | Fault]) -> list[Line | Fault]:
    """Enough for a table's header and first games, unless the lines are very long."""
    first, length = [], 0
    for line in itertools.islice(lines, MAX_ROW_LINES):
        first.append(line)
        length += 0 if isinstance(line, Fault) else len(line[1])
        if length > _SNIFFED_LENGTH and len(first) >= _JSON_LINES_SNIFFED:
            break
    return first


def _is_text(head: list[Line], options: ReadOptions) -> bool:
    """Hands, public cards and moves in that order are the paper's text, under any header."""
    entries = (entry_of(game, options.notation) for game in read_text("", head, options.notation))
    return any(isinstance(entry, Record | UnplayedDeal) for entry in entries)
