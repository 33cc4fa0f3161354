"""The 309 actions (Table 3 of the DeepRocket paper): a main group and the type of its kickers.

Actions are numbered by category, then by length, then by lowest rank.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from doudizhu.cards.card import Rank
from doudizhu.cards.order import DOUDIZHU_ORDER
from doudizhu.errors import term

NUM_RANKS = len(DOUDIZHU_ORDER)
ACE = DOUDIZHU_ORDER.position(Rank.ACE)
TWO = DOUDIZHU_ORDER.position(Rank.TWO)
SMALL_JOKER = DOUDIZHU_ORDER.position(Rank.SMALL_JOKER)
BIG_JOKER = DOUDIZHU_ORDER.position(Rank.BIG_JOKER)


class Category(IntEnum):
    SOLO = 0
    SOLO_CHAIN = 1
    PAIR = 2
    PAIR_CHAIN = 3
    TRIO = 4
    TRIO_CHAIN = 5
    TRIO_WITH_SOLO = 6
    PLANE_WITH_SOLOS = 7
    TRIO_WITH_PAIR = 8
    PLANE_WITH_PAIRS = 9
    FOUR_WITH_SOLOS = 10
    FOUR_WITH_PAIRS = 11
    BOMB = 12
    ROCKET = 13
    PASS = 14

    @property
    def label(self) -> str:
        return term(self)


class Shape(NamedTuple):
    """A main group is `width` cards of each of `shortest` to `longest` consecutive ranks."""

    width: int
    shortest: int
    longest: int
    top_rank: int
    kicker_width: int = 0
    kickers_per_rank: int = 0
    bottom_rank: int = 0


# The longest chains are those that fit the landlord's 20 cards.
_SHAPES = {
    Category.SOLO: Shape(1, 1, 1, BIG_JOKER),
    Category.SOLO_CHAIN: Shape(1, 5, 12, ACE),
    Category.PAIR: Shape(2, 1, 1, TWO),
    Category.PAIR_CHAIN: Shape(2, 3, 10, ACE),
    Category.TRIO: Shape(3, 1, 1, TWO),
    Category.TRIO_CHAIN: Shape(3, 2, 6, ACE),
    Category.TRIO_WITH_SOLO: Shape(3, 1, 1, TWO, kicker_width=1, kickers_per_rank=1),
    Category.PLANE_WITH_SOLOS: Shape(3, 2, 5, ACE, kicker_width=1, kickers_per_rank=1),
    Category.TRIO_WITH_PAIR: Shape(3, 1, 1, TWO, kicker_width=2, kickers_per_rank=1),
    Category.PLANE_WITH_PAIRS: Shape(3, 2, 4, ACE, kicker_width=2, kickers_per_rank=1),
    Category.FOUR_WITH_SOLOS: Shape(4, 1, 1, TWO, kicker_width=1, kickers_per_rank=2),
    Category.FOUR_WITH_PAIRS: Shape(4, 1, 1, TWO, kicker_width=2, kickers_per_rank=2),
    Category.BOMB: Shape(4, 1, 1, TWO),
    Category.ROCKET: Shape(1, 2, 2, BIG_JOKER, bottom_rank=SMALL_JOKER),
    Category.PASS: Shape(0, 0, 0, top_rank=-1),
}


class Action(NamedTuple):
    category: int
    length: int
    start: int
    ranks: int
    """The set of the main group's ranks, packed."""
    main_group: int
    kicker_width: int
    kicker_count: int


def _actions() -> list[Action]:
    actions = []
    for category, shape in _SHAPES.items():
        for length in range(shape.shortest, shape.longest + 1):
            for start in range(shape.bottom_rank, shape.top_rank - length + 2):
                letters = DOUDIZHU_ORDER.letters[start : start + length]
                ranks = DOUDIZHU_ORDER.pack(map(Rank, letters))
                kickers = shape.kicker_width, shape.kickers_per_rank * length
                actions.append(
                    Action(category, length, start, ranks, ranks * shape.width, *kickers)
                )
    return actions


def _table(rows: list[Shape] | list[Action]) -> np.recarray:
    """Named tuples as a structured array, which kernels can index."""
    return np.rec.array(rows, dtype=[(name, np.int64) for name in rows[0]._fields])


SHAPES = _table(list(_SHAPES.values()))
ACTIONS = _table(_actions())
NUM_CATEGORIES = len(SHAPES)
NUM_ACTIONS = len(ACTIONS)
PASS = NUM_ACTIONS - 1
ROCKET = PASS - 1
NO_ACTION = -1

ACTION_AT = np.full((NUM_CATEGORIES, NUM_RANKS + 1, NUM_RANKS), NO_ACTION)
"""The action of a category, length and lowest rank, or NO_ACTION."""
ACTION_AT[ACTIONS.category, ACTIONS.length, ACTIONS.start] = np.arange(NUM_ACTIONS)

CATEGORY_RANKS = np.array(
    [np.bitwise_or.reduce(ACTIONS.ranks[ACTIONS.category == category]) for category in Category]
)
"""For each category, the set of ranks that its main groups may use."""
