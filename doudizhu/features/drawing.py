"""Kernels that mark cells in a zeroed [rank, row, plane] array."""

from doudizhu.cards.counts import at_least, lowest
from doudizhu.features.layout import COUNT_ROWS
from doudizhu.jit import Bits, kernel


@kernel
def draw_ranks(planes: Bits, row: int, plane: int, ranks: int) -> None:
    while ranks:
        planes[lowest(ranks), row, plane] = 1
        ranks &= ranks - 1


@kernel
def draw_cards(planes: Bits, plane: int, cards: int) -> None:
    """Fill the count rows, which come first in every plane."""
    for row in range(COUNT_ROWS):
        draw_ranks(planes, row, plane, at_least(cards, row + 1))
