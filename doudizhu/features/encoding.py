"""Kernels that set cells of a zeroed [rank, row, plane] array, or in a zeroed vector."""

from doudizhu.cards.counts import at_least, lowest
from doudizhu.features.layout import COUNT_ROWS
from doudizhu.game.packed.actions import NUM_RANKS
from doudizhu.support.jit import Bits, kernel

CARD_CELLS = NUM_RANKS * COUNT_ROWS
"""Cards in a vector: for each rank, at least 1 to 4 of it."""


@kernel
def encode_ranks(planes: Bits, row: int, plane: int, ranks: int) -> None:
    while ranks:
        planes[lowest(ranks), row, plane] = 1
        ranks &= ranks - 1


@kernel
def encode_cards(planes: Bits, plane: int, cards: int) -> None:
    """Fill the count rows, which come first in every plane."""
    for row in range(COUNT_ROWS):
        encode_ranks(planes, row, plane, at_least(cards, row + 1))


@kernel
def fill(cells: Bits, start: int, count: int) -> None:
    """A number in a vector fills that many cells."""
    for cell in range(start, start + count):
        cells[cell] = 1


@kernel
def fill_cards(cells: Bits, start: int, cards: int) -> None:
    for row in range(COUNT_ROWS):
        ranks = at_least(cards, row + 1)
        while ranks:
            cells[start + lowest(ranks) * COUNT_ROWS + row] = 1
            ranks &= ranks - 1
