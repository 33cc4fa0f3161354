"""The strengths of many hands at once."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from doudizhu.cards.card import Card
from doudizhu.cards.codes import NUM_CARDS, decode, encode
from doudizhu.errors import InvalidCardsError
from doudizhu.jit import Bits, Row, kernel
from doudizhu.poker.lookup import NO_CARD, lookup_tables, strength_of
from doudizhu.poker.patterns import HAND_SIZE, MAX_CARDS


def card_codes(text: str) -> Bits:
    """The cards in `text` as uint8 codes: 4 × rank + suit, from 0 for 2c to 51 for As."""
    return encode(Card.parse_all(text)).astype(np.uint8)


def evaluate(hands: ArrayLike) -> NDArray[np.int16]:
    """The strength of each row of card codes, [N, 5 to 7]: from 1 up to 7,462 for a royal flush.

    A C-contiguous uint8 array is read in place. Every row is checked.
    """
    try:
        codes = np.asarray(hands)
    except ValueError:
        raise InvalidCardsError("every hand must have the same number of cards") from None
    if codes.ndim != 2 or not HAND_SIZE <= codes.shape[1] <= MAX_CARDS:
        raise InvalidCardsError(f"hands must have the shape [N, 5 to 7], not {list(codes.shape)}")
    if codes.dtype.kind not in "iu":
        raise InvalidCardsError(f"card codes must be integers, not {codes.dtype}")
    # Clipping keeps a wrong code from wrapping round to a right one.
    narrow = codes if codes.dtype == np.uint8 else codes.clip(-1, NUM_CARDS).astype(np.uint8)
    strengths = np.empty(len(codes), np.int16)
    done = _evaluate(lookup_tables(), np.ascontiguousarray(narrow), strengths)
    if done < len(codes):
        raise InvalidCardsError(f"in row {done}, {_fault(codes[done].tolist())}")
    return strengths


def _fault(codes: list[int]) -> str:
    for code in codes:
        if not 0 <= code < NUM_CARDS:
            return f"{code} is not a card code: they run from 0 to {NUM_CARDS - 1}"
    return f"{decode([max(codes, key=codes.count)])[0]} appears twice"


@kernel
def _evaluate(tables: Row, hands: Bits, strengths: NDArray[np.int16]) -> int:
    """Fills `strengths` up to the first bad row, and returns how many it filled."""
    # A constant size lets the compiler unroll the loop over the cards.
    if hands.shape[1] == MAX_CARDS:
        return _evaluate_rows(tables, hands, MAX_CARDS, strengths)
    return _evaluate_rows(tables, hands, hands.shape[1], strengths)


@kernel
def _evaluate_rows(tables: Row, hands: Bits, size: int, strengths: NDArray[np.int16]) -> int:
    for row in range(len(hands)):
        key = bits = seen = 0
        for place in range(size):
            code = hands[row, place]
            key += tables.keys[code]
            bits += tables.bits[code]
            seen |= tables.bits[code]
        # A repeated card carries in the sum, and a wrong code sets a bit that is dropped here.
        if bits != seen & ~NO_CARD:
            return row
        strengths[row] = strength_of(tables, key, bits)
    return len(hands)
