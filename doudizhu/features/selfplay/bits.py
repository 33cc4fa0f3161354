"""Cells that are 0 or 1, packed eight to a byte. Kernels set a whole field at once.

Cell `i` of a row is bit `i % 8` of byte `i // 8`, and a row is padded to whole 64-bit words.
"""

import numpy as np

from doudizhu.cards.counts import at_least, lowest
from doudizhu.features.layout import COUNT_ROWS
from doudizhu.support.jit import Bits, Ints, kernel

_WORD = 64


def empty_rows(rows: int, cells: int) -> Bits:
    """The kernels below write to a row of its `view(np.int64)`."""
    return np.zeros((rows, -(-cells // _WORD) * _WORD // 8), np.uint8)


@kernel
def put(row: Ints, start: int, field: int) -> None:
    """Set the cells from `start` on that are set in `field`, which has 63 bits at most."""
    word, offset = start // _WORD, start % _WORD
    row[word] |= field << offset
    row[min(word + 1, len(row) - 1)] |= field >> _WORD - 1 - offset >> 1


@kernel
def number(count: int, most: int) -> int:
    """A field that fills `count` cells, or `most` if that is fewer."""
    return (1 << min(max(count, 0), most)) - 1


@kernel
def card_cells(cards: int) -> int:
    """A field with four cells for each rank: at least 1, 2, 3 and 4 of it."""
    field = 0
    for row in range(COUNT_ROWS):
        field |= at_least(cards, row + 1) << row
    return field


@kernel
def rank_cells(cards: int) -> int:
    """A field with a cell for each rank."""
    field = 0
    while cards:
        field |= 1 << lowest(cards)
        cards &= cards - 1
    return field
