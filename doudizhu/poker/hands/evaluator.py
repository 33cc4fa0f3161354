"""The strengths of many hands at once."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from doudizhu.cards.card import Card
from doudizhu.cards.codes import NUM_CARDS, decode, encode
from doudizhu.errors import InvalidCardsError
from doudizhu.poker.hands.lookup import bit_count, key_of, lookup_tables, strength_at
from doudizhu.poker.hands.patterns import HAND_SIZE, MAX_CARDS
from doudizhu.support.jit import Bits, Ints, Row, kernel, widen

# Hands are evaluated in blocks whose keys fit in the L1 cache.
_BLOCK = 1024
_DECK_MASK = (1 << NUM_CARDS) - 1
_NO_KEY = -1

_Columns = tuple[int, ...]
"""An entry for each card. A tuple's length is known at compile time, so the loop vectorises."""


def card_codes(text: str) -> Bits:
    """The cards in `text` as uint8 codes: 4 × rank + suit, from 0 for 2c to 51 for As."""
    return encode(Card.parse_all(text)).astype(np.uint8)


def evaluate(hands: ArrayLike) -> NDArray[np.int16]:
    """The strength of each row of card codes, [N, 5 to 7]: from 1 up to 7,462 for a royal flush.

    A C-contiguous uint8 array is read in index. Every row is checked.
    """
    try:
        codes = np.asarray(hands)
    except ValueError:
        raise InvalidCardsError("every hand must have the same number of cards") from None
    if codes.ndim != 2 or not HAND_SIZE <= codes.shape[1] <= MAX_CARDS:
        raise InvalidCardsError(f"hands must have the shape [N, 5 to 7], not {list(codes.shape)}")
    if codes.dtype.kind not in "iu":
        raise InvalidCardsError(f"card codes must be integers, not {codes.dtype}")
    # Without clipping, an invalid code such as 260 would wrap round to a valid one.
    narrow = codes if codes.dtype == np.uint8 else codes.clip(-1, NUM_CARDS).astype(np.uint8)
    strengths = np.empty(len(codes), np.int16)
    done = _evaluate(lookup_tables(), narrow.ravel(), tuple(range(codes.shape[1])), strengths)
    if done < len(codes):
        raise InvalidCardsError(f"in row {done}, {_why_invalid(codes[done].tolist())}")
    return strengths


def _why_invalid(codes: list[int]) -> str:
    for code in codes:
        if not 0 <= code < NUM_CARDS:
            return f"{code} is not a card code: they run from 0 to {NUM_CARDS - 1}"
    return f"{decode([max(codes, key=codes.count)])[0]} appears twice"


@kernel
def _evaluate(tables: Row, codes: Bits, columns: _Columns, strengths: NDArray[np.int16]) -> int:
    """`codes` is flattened. Returns the first invalid row, or else the number of rows."""
    buffer = np.empty(_BLOCK, np.int64)
    for start in range(0, len(strengths), _BLOCK):
        block = strengths[start : start + _BLOCK]
        keys = buffer[: len(block)]
        if not _fill_keys(codes[start * len(columns) :], columns, keys):
            return start + list(keys).index(_NO_KEY)
        for row in range(len(block)):
            block[row] = strength_at(tables, keys[row])
    return len(strengths)


@kernel
def _fill_keys(codes: Bits, columns: _Columns, keys: Ints) -> bool:
    """Whether every hand is valid. Those that are not get `_NO_KEY`."""
    all_valid = True
    for row in range(len(keys)):
        mask = 0
        for column in range(len(columns)):
            code = codes[np.uint64(row * len(columns) + column)]
            mask |= 1 << min(widen(code), NUM_CARDS)
        # A repeated card or an invalid code sets too few of the deck's 52 bits.
        valid = bit_count(mask & _DECK_MASK) == len(columns)
        keys[row] = key_of(mask) if valid else _NO_KEY
        all_valid &= valid
    return all_valid
