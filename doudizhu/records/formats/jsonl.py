"""JSON Lines, one game a line: our own format, or Botzone's match logs.

Modules that use pydantic are imported on first use: it adds a tenth of a second to start-up.
"""

import functools
import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any

from doudizhu.errors import DoudizhuError, Message, excerpt
from doudizhu.game.hand import Hand
from doudizhu.game.move import Move
from doudizhu.game.recorded_deal import recorded_deal
from doudizhu.game.rules import ANY_PRESET, POINTS, PRESETS, Rules
from doudizhu.records.faults import (
    BadGameError,
    Cause,
    Entry,
    Fault,
    UncheckedGame,
    parse_moves,
    read_entry,
)
from doudizhu.records.lines import Line
from doudizhu.records.record import Record

VERSION = 2

_SINCE_VERSION_2 = ("doubles", "ratings", "id", "time")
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


def read_json_lines(file: str, lines: Iterable[Line | Fault]) -> Iterator[Entry]:
    for item in lines:
        if isinstance(item, Fault):
            yield item
        elif not item[1].startswith(("#", "//", "```")):
            yield read_entry(file, item[0], functools.partial(_read_line, item[1]))


def _read_line(text: str) -> UncheckedGame:
    try:
        game = _DECODER.decode(text.removesuffix(","))
    except (ValueError, RecursionError):
        raise DoudizhuError(Message("not_json", text=excerpt(text))) from None
    if isinstance(game, dict) and "version" in game and "log" not in game:
        return _read_game(game)
    if isinstance(game, dict) and "log" in game:
        from doudizhu.records.formats.botzone import read_match

        return read_match(game)
    raise DoudizhuError(Message("json_not_a_game"))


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
