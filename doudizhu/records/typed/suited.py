"""Packing a game whose cards have suits, where nearly every hand is a text never seen before.

Its words are the same 54, so the reader of notations is asked once for each of them.
"""

import functools
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from doudizhu.cards.spelling import Clue, fold, one_token
from doudizhu.errors import DoudizhuError
from doudizhu.game.hand import Hand
from doudizhu.game.move import is_pass_word
from doudizhu.game.packed.engine import MAX_TURNS, NUM_SEATS
from doudizhu.game.seat import Seat
from doudizhu.records.typed.vocabulary import Vocabulary
from doudizhu.support.jit import Ints, kernel

_PARTS = NUM_SEATS + 1
_ALL_RANKS = int("1" * 15, 16)
_EVEN_BITS, _LOW_PAIRS = 0b0101 * _ALL_RANKS, 0b0011 * _ALL_RANKS

# A card means its suit's bit among the four bits of its rank. Other words are negative.
_PLAYER_0, _SEAT_0, _PASS, _GAP, _END_OF_PART, _END_OF_MOVE = -10, -7, -4, -3, -2, -1
_MARKS = {" ": _GAP, ",": _GAP, "\0": _END_OF_PART, ";": _END_OF_MOVE}
_PLAYER = re.compile(r"[012][,:]")
_WORD = re.compile(r"([\w♠-♧❤\ufe0f]+)(:?)")
_NOT_SUITED = Clue.NO_SUIT | Clue.JOKER_LETTER | Clue.NUMBER


def pack_suited_game(parts: Sequence[Any], moves: Any, landlord: int) -> list[int]:
    """The three hands, the public cards and then every turn, packed; empty if in any doubt."""
    if isinstance(moves, str):
        text = moves.removesuffix(";").removesuffix("；")
    elif (text := ";".join(_spaced(move) or "pass" for move in moves)).count(";") >= len(moves):
        return []
    words = _VOCABULARY.read("\0".join([*map(_spaced, parts), text + ";"]))
    if words is None:
        return []
    packed = np.empty(_PARTS + MAX_TURNS + NUM_SEATS, np.int64)
    return packed[: _pack(words, landlord, packed)].tolist()  # type: ignore[no-any-return]


def _spaced(cards: str | Sequence[str]) -> str:
    return cards if isinstance(cards, str) else " ".join(cards)


@functools.lru_cache(maxsize=1 << 10)
def _meaning(typed: str) -> int:
    if (word := fold(typed)) in _MARKS and typed != "、":  # which may part cards or moves
        return _MARKS[word]
    if _PLAYER.fullmatch(word):
        return _PLAYER_0 + int(word[0])
    if not (match := _WORD.fullmatch(word)):
        return 0
    if match[2]:
        with suppress(DoudizhuError):
            return 0 if match[1].isdecimal() else _SEAT_0 + Seat.parse(match[1])
        return 0
    if is_pass_word(word):
        return _PASS
    token = one_token(word)
    if not token or len(token.ranks) != 1 or token.clues & _NOT_SUITED:
        return 0
    return Hand.from_letters(token.ranks).packed << "cdhs".index(token.card[1:] or "c")


_VOCABULARY = Vocabulary(_meaning)


@kernel
def _pack(words: Ints, landlord: int, packed: Ints) -> int:
    """Returns how much of `packed` is filled, with a pass for each seat that a move skips."""
    count = moves = seated_moves = cards = 0
    seat, passes = -1, False
    for word in words:
        if word > 0:
            if passes or cards & word:
                return 0
            cards |= word
        elif word <= _PASS:
            if count < _PARTS or cards or passes or (word != _PASS and seat >= 0):
                return 0
            passes = word == _PASS
            if not passes:
                seat = word - _SEAT_0 if word >= _SEAT_0 else word - _PLAYER_0 - landlord
                seat %= NUM_SEATS
        elif word != _GAP:
            if (word == _END_OF_PART) != (count < _PARTS) or count >= _PARTS + MAX_TURNS:
                return 0
            if word == _END_OF_MOVE:
                if not (cards or passes or seat >= 0):
                    return 0
                moves, seated_moves = moves + 1, seated_moves + (seat >= 0)
            while seat >= 0 and (count - _PARTS) % NUM_SEATS != seat:
                packed[count], count = 0, count + 1
            cards -= cards >> 1 & _EVEN_BITS  # count the suits of each rank
            packed[count] = (cards & _LOW_PAIRS) + (cards >> 2 & _LOW_PAIRS)
            count, cards, seat, passes = count + 1, 0, -1, False
    return count if moves >= NUM_SEATS and seated_moves in (0, moves) else 0
