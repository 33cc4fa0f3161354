"""Short cuts in front of `read_game`, for the regular notations in which platforms export games.

A hand in letters or numbers is a sum over its cards, and moves recur, so they are remembered.
Anything irregular is left to `read_game`, which also words every refusal.
"""

import functools
import re
from collections.abc import Callable, Sequence
from typing import Any

from doudizhu.cards.counts import size
from doudizhu.cards.notation import Written
from doudizhu.cards.spelling import NUMBERS
from doudizhu.errors import DoudizhuError
from doudizhu.game.hand import Hand
from doudizhu.game.move import Move, is_pass_word
from doudizhu.game.packed.engine import FULL_DECK, MAX_HAND, MAX_TURNS, NUM_SEATS
from doudizhu.game.seat import Seat, seat_of
from doudizhu.records.typed.suited import pack_suited_game

_LONGEST_MOVE = 200
_MEMO_SIZE = 1 << 13
_SEATS_IN_TURN = tuple(range(NUM_SEATS)) * MAX_TURNS
_SEATED = re.compile(r"\s*([012](?=[,，:：])|[^\d\s,，:：]+(?=[:：])).(.*)")
_PASS = Move.from_packed(0)
_PACKED_LETTERS = {letter: Hand.parse(letter).packed for letter in "3456789TJQKA2SBXD"}
_PACKED_NUMBERS = {int(number): _PACKED_LETTERS[letter] for number, letter in NUMBERS.items()}


class _IrregularError(Exception):
    pass


class _Memo(dict[Any, Any]):
    """Twice as quick to look up as an `lru_cache`. It starts afresh when it is full."""

    def __init__(self, compute: Callable[[Any], Any]) -> None:
        self._compute = compute

    def __missing__(self, key: Any) -> Any:
        if len(self) >= _MEMO_SIZE:
            self.clear()
        value = self[key] = self._compute(key)
        return value


def read_regular_game(
    parts: Sequence[Written], moves: str | Sequence[Written], landlord: int
) -> tuple[list[Hand], list[Move]] | None:
    """What `read_game` gives for three hands and the public cards, or None if in any doubt."""
    first = parts[0]
    pack: Callable[[Any], int] | None = None
    try:
        if not isinstance(first[0], str):
            pack = _pack_numbers
        elif isinstance(first, str) and first.isascii() and first.isalnum():
            pack = _pack_letters
        packed = list(map(pack, parts)) if pack else pack_suited_game(parts, moves, landlord)
        held, played = packed[: len(parts)], packed[len(parts) :]
        if FULL_DECK not in (sum(held), sum(held[:NUM_SEATS])):  # so B is the big joker
            return None
        turns = _turns(moves, pack, landlord) if pack else list(map(Move.from_packed, played))
        return list(map(Hand, held)), turns
    except (_IrregularError, DoudizhuError, LookupError, TypeError):
        return None


def _turns(moves: Any, pack: Callable[[Any], int], landlord: int) -> list[Move]:
    items: Sequence[Any]
    if isinstance(moves, str):
        separator = ";" if ";" in moves else "；" if "；" in moves else ","
        if separator == "," and pack is not _pack_letters:
            raise _IrregularError
        items = moves.removesuffix(separator).split(separator)
    else:
        items = moves if isinstance(moves[0], str) else list(map(tuple, moves))
    if not NUM_SEATS <= len(items) <= MAX_TURNS or (isinstance(moves, str) and "" in items):
        raise _IrregularError
    seats, played = zip(*map(_moves_memo(pack, landlord).__getitem__, items), strict=True)
    if seats in (_SEATS_IN_TURN[: len(seats)], (None,) * len(seats)):
        return list(played)
    if None in seats:
        raise _IrregularError
    turns: list[Move] = []
    due = 0
    for seat, move in zip(seats, played, strict=True):
        if seat != due:
            turns += [_PASS] * ((seat - due) % NUM_SEATS)
        turns.append(move)
        due = (seat + 1) % NUM_SEATS
    return turns


@functools.cache
def _moves_memo(pack: Callable[[Any], int], landlord: int) -> _Memo:
    return _Memo(functools.partial(_seat_and_move, pack, landlord))


def _seat_and_move(pack: Callable[[Any], int], landlord: int, item: Any) -> tuple[Any, Move]:
    seat = None
    if len(item) > _LONGEST_MOVE:
        raise _IrregularError
    if isinstance(item, str) and (seated := _SEATED.fullmatch(item)):
        who, item = seated.groups()
        seat = _seat_named(who, landlord)
    try:
        return seat, Move.from_packed(pack(item))
    except (_IrregularError, KeyError):
        if isinstance(item, str) and is_pass_word(item):
            return seat, _PASS
        raise


@functools.lru_cache(maxsize=1 << 6)
def _seat_named(who: str, landlord: int) -> int:
    return seat_of(int(who), landlord) if who.isdecimal() else int(Seat.parse(who))


def _pack_letters(letters: Any) -> int:
    return _checked(sum(map(_PACKED_LETTERS.__getitem__, letters)), len(letters))


def _pack_numbers(numbers: Any) -> int:
    return _checked(sum(map(_PACKED_NUMBERS.__getitem__, numbers)), len(numbers))


def _checked(packed: int, count: int) -> int:
    """Sixteen of a kind would carry into the next rank."""
    if count > MAX_HAND or size(packed) != count:
        raise _IrregularError
    return packed
