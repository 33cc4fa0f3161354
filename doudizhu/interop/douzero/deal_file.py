"""DouZero's evaluation deals: `eval_data.pkl`, a pickled list of dictionaries of card lists."""

import io
import pickle
import pickletools
import re
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
from pydantic import TypeAdapter

from doudizhu.errors import DoudizhuError, excerpt
from doudizhu.game.deal import Deal
from doudizhu.game.packed.engine import DEAL, MAX_HAND
from doudizhu.interop.douzero.infoset import POSITIONS, hand_of
from doudizhu.records.formats.schema import validate
from doudizhu.support.jit import Row, Rows

MAX_BYTES = 32 << 20

# Any pickle of protocol 2 or later, or a list in protocol 0 or 1.
_PICKLE_START = re.compile(rb"\x80[\x02-\x05]|\(l[p(.]|\][q(}.]")
_LIST, _INTEGERS = TypeAdapter(list[Any]), TypeAdapter(list[int])
_OBJECT = TypeAdapter(dict[Any, Any])
_MEMO_WRITES = {"PUT", "BINPUT", "LONG_BINPUT"}
_PLAIN_OPCODES = {
    *("PROTO", "FRAME", "STOP", "MARK", "MEMOIZE", "GET", "BINGET", "LONG_BINGET", *_MEMO_WRITES),
    *("EMPTY_LIST", "LIST", "APPEND", "APPENDS", "EMPTY_DICT", "DICT", "SETITEM", "SETITEMS"),
    *("INT", "BININT", "BININT1", "BININT2", "UNICODE", "BINUNICODE", "SHORT_BINUNICODE"),
}


class _CutOffError(Exception):
    pass


class _NoGlobals(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> NoReturn:
        raise pickle.UnpicklingError(f"it refers to {excerpt(f'{module}.{name}')}")


def is_deal_file(path: Path) -> bool:
    """Whether it is a pickle, by its name or its first bytes."""
    with path.open("rb") as file:
        return path.suffix in (".pkl", ".pickle") or bool(_PICKLE_START.match(file.read(3)))


def read_deal_file(path: Path) -> Rows:
    """The deals, as an array of dtype DEAL."""
    if path.stat().st_size > MAX_BYTES:
        raise DoudizhuError(f"{path} is larger than {MAX_BYTES >> 20} MiB, the limit for deals")
    try:
        games = validate(_LIST, _unpickle(path.read_bytes()), "deals")
    except _CutOffError:
        raise DoudizhuError(f"{path} is cut off: copy or download it again") from None
    except (
        pickle.UnpicklingError,
        ValueError,
        TypeError,
        AttributeError,
        LookupError,
        EOFError,
    ) as error:
        raise DoudizhuError(f"{path} is not a DouZero deal file: {str(error)[:100]}") from None
    deals = np.empty(len(games), DEAL)
    for index, game in enumerate(games):
        try:
            deals[index] = _deal(game)
        except DoudizhuError as error:
            raise DoudizhuError(f"{path}, deal {index + 1}: {error}") from None
    return deals


def _unpickle(content: bytes) -> object:
    # Even without globals, a few bytes can ask for gigabytes, or for a hash that never ends.
    stream, largest = io.BytesIO(content), 0
    refusal = pickle.UnpicklingError("it holds more than plain lists and dictionaries")
    try:
        for opcode, argument, _ in pickletools.genops(stream):
            if opcode.name not in _PLAIN_OPCODES:
                raise refusal
            if opcode.name in _MEMO_WRITES or opcode.name == "FRAME":
                largest = max(largest, int(argument or 0))
    except ValueError:
        if _PICKLE_START.match(content) and stream.tell() == len(content):
            raise _CutOffError from None
        raise
    if largest > len(content):
        raise refusal
    return _NoGlobals(io.BytesIO(content)).load()


def _deal(game: object) -> Row:
    fields, parts = validate(_OBJECT, game, "deal"), []
    for name in (*POSITIONS, "three_landlord_cards"):
        if len(cards := validate(_LIST, fields.get(name), name)) > MAX_HAND:
            raise DoudizhuError(f"'{name}' has {len(cards)} cards")
        parts.append(hand_of(validate(_INTEGERS, cards, name)))
    landlord, down, up, public = parts
    return Deal((landlord - public, down, up), public).to_row()
