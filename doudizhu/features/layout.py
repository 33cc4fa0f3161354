"""Named tables that lay out an array's cells, and kernels that set those cells."""

import itertools
from collections import namedtuple
from typing import Any, NamedTuple

from doudizhu.cards.counts import at_least, lowest
from doudizhu.game.packed.actions import NUM_RANKS
from doudizhu.support.jit import Bits, kernel

COUNT_ROWS = 4
"""Cards take four rows: at least one, two, three and four of a rank."""
CARD_CELLS = NUM_RANKS * COUNT_ROWS
"""Cards in a vector: for each rank, at least 1 to 4 of it."""


class Field(NamedTuple):
    name: str
    size: int
    meaning: str


class Layout:
    """Fields end to end. Sizes, kernel offsets and the manual's tables all come from these."""

    def __init__(self, *fields: Field) -> None:
        self.fields = fields
        *starts, self.size = itertools.accumulate((field.size for field in fields), initial=0)
        self._starts = {field.name: start for field, start in zip(fields, starts, strict=True)}

    def start(self, name: str) -> int:
        return self._starts[name]

    def starts(self) -> Any:
        """The start of each field as an attribute, in a form that kernels can read."""
        return namedtuple("Starts", self._starts)(**self._starts)

    def markdown(self) -> str:
        rows = ["| Index | Name | Meaning |", "|---|---|---|"]
        for name, size, meaning in self.fields:
            first = self.start(name)
            index = f"{first}–{first + size - 1}" if size > 1 else f"{first}"
            rows.append(f"| {index} | `{name}` | {meaning} |")
        return "\n".join(rows)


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
