"""Games in JSON: our own lines, the rows of a table, Botzone's logs and Showdown's replays.

Modules that use pydantic are imported on first use: it adds a tenth of a second to start-up.
"""

import functools
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any

from doudizhu.errors import DoudizhuError, Message, excerpt, message_of
from doudizhu.game.hand import Hand
from doudizhu.game.move import Move
from doudizhu.game.recorded_deal import recorded_deal
from doudizhu.game.rules import ANY_PRESET, POINTS, PRESETS, Rules
from doudizhu.records.faults import (
    BadGameError,
    Cause,
    Entry,
    Fault,
    parse_moves,
    read_entry,
)
from doudizhu.records.files.lines import Line
from doudizhu.records.formats.table.columns import Columns
from doudizhu.records.formats.table.objects import ObjectReader
from doudizhu.records.record import Record
from doudizhu.records.unchecked import UncheckedGame

VERSION = 2
MAX_DOCUMENT_LENGTH = 16 << 20
"""Characters of JSON that spans lines, which is held in memory whole."""
REMARKS = "#", "//", "```"
"""How lines start that are no part of the JSON."""

_SINCE_VERSION_2 = ("doubles", "ratings", "id", "time")
_NEXT_VALUE = re.compile(r"[^\s,\[\]]")
_PRESET_NAMES = {rules: name for name, rules in PRESETS.items()}
_parse_move = functools.lru_cache(maxsize=1 << 15)(functools.partial(Move.parse, rules=ANY_PRESET))


def format_json(record: Record) -> str:
    """In version 1 if that can hold the game, so that older releases read it."""
    details = {name: value for name in _SINCE_VERSION_2 if (value := getattr(record, name))}
    game = {
        "version": VERSION if details or not record.deal.public else 1,
        "hands": [str(hand) for hand in record.deal.hands],
        "public": str(record.deal.public),
        "moves": [str(move) for move in record.moves],
        "rules": _PRESET_NAMES.get(record.rules) or _spell_rules(record.rules),
        "bids": record.bids,
        "agents": record.agents,
        **details,
    }
    return json.dumps(game, separators=(",", ":")) + "\n"


def _spell_rules(rules: Rules) -> dict[str, Any]:
    """The default auction is left out, since older releases refuse the key."""
    return {name: value for name, value in asdict(rules).items() if value != POINTS}


def read_json_lines(
    file: str, lines: Iterable[Line | Fault], columns: Columns | None = None
) -> Iterator[Entry]:
    rows = ObjectReader(columns or {})
    for item in lines:
        if isinstance(item, Fault):
            yield item
        elif not (text := item[1].strip("\x1a \t")).startswith(REMARKS) and text:
            yield read_entry(file, item[0], functools.partial(_read_line, text, rows))
    yield from _unused_columns(file, rows)


def read_json_document(
    file: str, lines: Iterable[Line | Fault], columns: Columns
) -> Iterator[Entry]:
    """Objects in an array or one after another, on any lines. A game's line is its number."""
    texts, length = [], 0
    for item in lines:
        if isinstance(item, Fault):
            yield item
        elif (length := length + len(item[1])) > MAX_DOCUMENT_LENGTH:
            problem = Message("json_not_by_line", most=MAX_DOCUMENT_LENGTH)
            yield Fault(file, 0, Cause.UNREADABLE, problem)
            return
        elif not item[1].lstrip().startswith(REMARKS):
            texts.append(item[1])
    text, rows, number, end = "\n".join(texts).rstrip("\x1a"), ObjectReader(columns), 0, 0
    while start := _NEXT_VALUE.search(text, end):
        number += 1
        try:
            game, end = _DECODER.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            yield Fault(file, number, Cause.UNREADABLE, Message("json_damaged"))
            return
        yield read_entry(file, number, functools.partial(_read_object, game, rows))
    yield from _unused_columns(file, rows)


def _unused_columns(file: str, rows: ObjectReader) -> Iterator[Fault]:
    try:
        rows.check_mapped()
    except DoudizhuError as error:
        yield Fault(file, 0, Cause.UNREADABLE, message_of(error))


def _read_line(text: str, rows: ObjectReader) -> UncheckedGame:
    try:
        game = _DECODER.decode(text.removesuffix(","))
    except (ValueError, RecursionError):
        raise DoudizhuError(Message("not_json", text=excerpt(text))) from None
    return _read_object(game, rows)


def _read_object(game: object, rows: ObjectReader) -> UncheckedGame:
    if not isinstance(game, dict):
        raise DoudizhuError(Message("json_not_a_game"))
    is_ours = "version" in game and "log" not in game
    if not (is_ours and "hands" in game) and (row := rows.game(game)):
        return row
    if is_ours:
        return _read_game(game)
    if "log" in game:
        from doudizhu.records.formats.botzone import read_match

        return read_match(game)
    if "initHands" in game:
        from doudizhu.records.formats.showdown import read_replay

        return read_replay(game)
    raise rows.refusal(game)


def _number(text: str) -> float:
    """Some tools write every number with a point."""
    return int(number) if (number := float(text)).is_integer() else number


_DECODER = json.JSONDecoder(parse_float=_number)


def _read_game(game: dict[str, Any]) -> UncheckedGame:
    from doudizhu.records.formats import schema

    if (version := schema.parse_version(game)) not in range(1, VERSION + 1):
        problem = Message("record_version", version=excerpt(version), supported=VERSION)
        raise BadGameError(Cause.UNSUPPORTED, problem)
    if version == 1:  # where these keys meant nothing, and could hold anything
        game = {name: value for name, value in game.items() if name not in _SINCE_VERSION_2}
    fields = schema.parse_fields(game)
    deal = recorded_deal(list(map(Hand.parse, fields.hands)), Hand.parse(fields.public))
    moves = parse_moves(fields.moves, _parse_move)
    rules = schema.parse_rules(fields.rules)
    by_seat = tuple(fields.agents), tuple(fields.doubles), tuple(fields.ratings)
    return UncheckedGame(deal, moves, rules, tuple(fields.bids), *by_seat, fields.id, fields.time)
