"""Games in JSON: our own lines, the rows of a table, Botzone's logs and Showdown's replays.

Modules that use pydantic are imported on first use: it adds a tenth of a second to start-up.
"""

import itertools
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any, TypeAlias

from doudizhu.errors import DoudizhuError, Message, excerpt
from doudizhu.game.rules import PRESETS
from doudizhu.records.faults import Cause, Fault, Found, WrittenGame
from doudizhu.records.fields import Fields
from doudizhu.records.files.lines import MAX_DOCUMENT_LENGTH, Line
from doudizhu.records.formats.shapes import is_nested
from doudizhu.records.formats.table.layout import (
    HEAD_ROWS,
    Table,
    guess_layout,
    has_a_row_for_each_move,
    is_complete,
    layout_of,
    misnamed_column,
    texts_of,
    unknown_header,
)
from doudizhu.records.formats.table.rows import RowReader
from doudizhu.records.options import ReadOptions
from doudizhu.records.record import Record

VERSION = 3
REMARKS = "#", "//", "```"
"""How lines start that are no part of the JSON."""

_Value: TypeAlias = tuple[int, Any] | Fault
"""With its line."""

_MAX_READERS = 64
_NEXT_VALUE = re.compile(r"[^\s,\[\]]")
_PRESET_NAMES = {rules: name for name, rules in PRESETS.items()}


def format_json(record: Record) -> str:
    details = ("doubles", "ratings", "id", "time", "auto")
    game = {
        "version": VERSION,
        "hands": [str(hand) for hand in record.deal.hands],
        "public": str(record.deal.public),
        "moves": [str(move) for move in record.moves],
        "rules": _PRESET_NAMES.get(record.rules) or asdict(record.rules),
        "bids": record.bids,
        "agents": record.agents,
        **{name: value for name in details if (value := getattr(record, name))},
    }
    return json.dumps(game, separators=(",", ":")) + "\n"


def read_json_lines(
    file: str, lines: Iterable[Line | Fault], options: ReadOptions
) -> Iterator[Found]:
    return _read_values(file, _values_by_line(file, lines), options)


def read_json_document(
    file: str, lines: Iterable[Line | Fault], options: ReadOptions
) -> Iterator[Found]:
    """Objects in an array or one after another, on any lines. A game's line is its number."""
    return _read_values(file, _values_in_document(file, lines), options)


def _number(text: str) -> float:
    """Some tools write every number with a point."""
    return int(number) if (number := float(text)).is_integer() else number


_DECODER = json.JSONDecoder(parse_float=_number)


def _values_by_line(file: str, lines: Iterable[Line | Fault]) -> Iterator[_Value]:
    for item in lines:
        if isinstance(item, Fault):
            yield item
        elif not (text := item[1].strip("\x1a \t")).startswith(REMARKS) and text:
            try:
                yield item[0], _DECODER.decode(text.removesuffix(","))
            except (ValueError, RecursionError):
                yield Fault(
                    file, item[0], Cause.UNREADABLE, Message("not_json", text=excerpt(text))
                )


def _values_in_document(file: str, lines: Iterable[Line | Fault]) -> Iterator[_Value]:
    texts, length = [], 0
    for item in lines:
        if isinstance(item, Fault):  # without this line, an object could still pass for whole
            yield item
            return
        if (length := length + len(item[1])) > MAX_DOCUMENT_LENGTH:
            yield Fault(
                file, 0, Cause.UNREADABLE, Message("json_too_long", most=MAX_DOCUMENT_LENGTH)
            )
            return
        if not item[1].lstrip().startswith(REMARKS):
            texts.append(item[1])
    text, number, end = "\n".join(texts).rstrip("\x1a"), 0, 0
    while start := _NEXT_VALUE.search(text, end):
        number += 1
        try:
            value, end = _DECODER.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            yield Fault(file, number, Cause.UNREADABLE, Message("json_damaged"))
            return
        yield number, value


def _read_values(file: str, values: Iterator[_Value], options: ReadOptions) -> Iterator[Found]:
    first, objects = list(itertools.islice(values, HEAD_ROWS)), _ObjectReader(options)
    rows = [item[1] for item in first if not isinstance(item, Fault) and isinstance(item[1], dict)]
    keys = list(rows[0]) if rows and not any(map(is_nested, rows[0].values())) else []
    if has_a_row_for_each_move(keys, [texts_of(list(map(x.get, keys))) for x in rows], options):
        yield Fault(file, 0, Cause.UNSUPPORTED, Message("row_for_each_move"))
        return
    for item in itertools.chain(first, values):
        if isinstance(item, Fault):
            yield item
            continue
        try:
            yield WrittenGame(file, item[0], objects.fields(item[1]))
        except DoudizhuError as error:
            yield Fault.of(file, item[0], error)
    # At the end, since any one row may leave out a key.
    if objects.widest_keys and (problem := misnamed_column(objects.widest_keys, options.columns)):
        yield Fault(file, 0, Cause.UNREADABLE, problem)


class _ObjectReader:
    """For the objects of one file. As rows of a table, their keys are the headers."""

    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._readers: dict[tuple[str, ...], RowReader | None] = {}
        self.widest_keys: tuple[str, ...] = ()

    def fields(self, game: object) -> Fields:
        if not isinstance(game, dict):
            raise DoudizhuError(Message("json_not_a_game"))
        is_ours = "version" in game and "log" not in game
        if not (is_ours and "hands" in game) and (reader := self._reader(tuple(game))):
            return reader.fields(list(game.values()))
        if "log" in game:
            from doudizhu.records.formats.botzone import read_match

            return read_match(game)
        if "initHands" in game:
            from doudizhu.records.formats.showdown import read_replay

            return read_replay(game)
        if is_ours and ("hands" in game or not any(map(is_nested, game.values()))):
            from doudizhu.records.formats.schema import read_versioned

            return read_versioned(game, VERSION)
        raise DoudizhuError(self._why_no_game(game))

    def _reader(self, keys: tuple[str, ...]) -> RowReader | None:
        """None if the keys do not name the cards."""
        if keys not in self._readers:
            if len(self._readers) == _MAX_READERS:
                self._readers.clear()
            layout = layout_of(keys, self._options.columns)
            self._readers[keys] = RowReader(Table(layout)) if is_complete(layout) else None
            if is_complete(layout):
                self.widest_keys = max(self.widest_keys, keys, key=len)
        return self._readers[keys]

    def _why_no_game(self, game: dict[str, Any]) -> Message:
        keys, columns = list(game), self._options.columns
        guess = guess_layout(texts_of(list(game.values())), self._options.notation)
        if any(map(is_nested, game.values())) and not is_complete(guess):
            return Message("nested_logs")
        if not guess:
            return Message("json_not_a_game")
        return misnamed_column(keys, columns) or unknown_header(
            keys, guess, layout_of(keys, columns)
        )
