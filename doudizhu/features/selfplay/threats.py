"""The groups that the other two seats may hold, by kind, and their chances in a uniform deal.

A table of threats is [seat, kind, cell]: the next seat, then the one before. Its cells go down the
ranks at which a group starts, so a running sum over them covers all that beat some play. Cell 0
lies above every rank, and is always empty.
"""

import numpy as np
from numpy.typing import NDArray

from doudizhu.cards.counts import contains, count_of, highest, size
from doudizhu.game.packed.actions import (
    ACTIONS,
    BIG_JOKER,
    NUM_RANKS,
    ROCKET,
    SHAPES,
    SMALL_JOKER,
    TWO,
    Category,
)
from doudizhu.game.packed.combinations import group_starts
from doudizhu.game.packed.engine import LANDLORD, NUM_SEATS, public_held, unseen
from doudizhu.support.jit import Bits, Row, Rows, kernel

Chances = NDArray[np.float32]

KINDS = np.array(
    [
        *((category, 1) for category in (Category.SOLO, Category.PAIR, Category.TRIO)),
        (Category.BOMB, 1),  # the rocket is the one above 2222
        *((Category.SOLO_CHAIN, length) for length in range(5, 10)),
        (Category.PAIR_CHAIN, 3),
        (Category.PAIR_CHAIN, 4),
        (Category.TRIO_CHAIN, 2),
    ]
)
"""Category and length. Longer chains are hardly ever beaten, and count as safe."""
SOLOS, PAIRS, TRIOS, BOMBS = range(4)
CELLS = NUM_RANKS + 1
THREATS_SHAPE = 2, len(KINDS), CELLS
SEAT_CELLS = len(KINDS) * CELLS

_JOKERS = int(ACTIONS[ROCKET].main_group)
_SOLO_CHAINS, _PAIR_CHAINS, _TRIO_CHAINS = (
    KINDS[:, 0].tolist().index(category)  # the first kind of each
    for category in (Category.SOLO_CHAIN, Category.PAIR_CHAIN, Category.TRIO_CHAIN)
)


def _beating_cell(action: np.record) -> int:
    shape = SHAPES[action.category]
    for kind, (category, length) in enumerate(KINDS):
        is_bomb = action.category == Category.BOMB
        if (SHAPES[category].width, length) == (shape.width, action.length) and (
            kind != BOMBS or is_bomb
        ):
            return int(kind * CELLS + NUM_RANKS - 1 - action.start)
    return 0


BEATING_CELL = np.array([_beating_cell(action) for action in ACTIONS])
"""For each action, the cell of a seat's table whose running sum covers the groups that beat it."""


@kernel
def encode_threats(view: Row, tails: Chances, chances: Chances) -> None:
    """The chance of holding each group, as if each unseen card were dealt on its own.

    `tails` is scratch space of [5, 5].
    """
    public = 0 if view.seat == LANDLORD else public_held(view)
    pool = unseen(view) - public
    for other in range(2):
        seat = (view.seat + 1 + other) % NUM_SEATS
        known = public if seat == LANDLORD else 0
        share = (view.cards_left[seat] - size(known)) / max(size(pool), 1)
        _fill_tails(share, tails)
        table, cards_left = chances[other], view.cards_left[seat]
        for rank in range(NUM_RANKS):
            for width in range(1, min(cards_left, 4) + 1):
                lacking = max(width - count_of(known, rank), 0)
                table[width - 1, NUM_RANKS - rank] = tails[count_of(pool, rank), lacking]
        if cards_left > 1:
            small, big = NUM_RANKS - SMALL_JOKER, NUM_RANKS - BIG_JOKER
            table[BOMBS, small] = table[SOLOS, small] * table[SOLOS, big]
        _fill_chains(table, SOLOS, _SOLO_CHAINS, 5, min(cards_left, 9))
        _fill_chains(table, PAIRS, _PAIR_CHAINS, 3, min(cards_left // 2, 4))
        _fill_chains(table, TRIOS, _TRIO_CHAINS, 2, min(cards_left // 3, 2))


@kernel
def _fill_chains(table: Chances, links: int, first_kind: int, shortest: int, longest: int) -> None:
    """From the chances of the kind that they are made of. A longer chain extends a shorter one."""
    if longest < shortest:
        return
    for start in range(TWO - shortest + 1):
        cell, chance = NUM_RANKS - start, 1.0
        for place in range(shortest - 1):
            chance *= table[links, cell - place]
        for place in range(shortest - 1, min(longest, TWO - start)):
            chance *= table[links, cell - place]
            table[first_kind + place + 1 - shortest, cell] = chance


@kernel
def _fill_tails(share: float, tails: Chances) -> None:
    """tails[cards, n]: the chance of being dealt n or more of so many cards."""
    for count in range(5):
        tails[0, count] = count == 0
    for cards in range(1, 5):
        fewer, tails[cards, 0] = tails[cards - 1], 1
        for count in range(1, 5):
            tails[cards, count] = fewer[count] + share * (fewer[count - 1] - fewer[count])


def true_threats(states: Rows) -> Bits:
    """[N, *THREATS_SHAPE]: 1 where the seat holds a group of the cell's rank or a higher one."""
    held = np.zeros((len(states), *THREATS_SHAPE), np.uint8)
    _mark_held(states, held)
    return held


@kernel
def _mark_held(states: Rows, held: Bits) -> None:
    for game, state in enumerate(states):
        for other in range(2):
            hand = state.hands[(state.visible.seat + 1 + other) % NUM_SEATS]
            for kind in range(len(KINDS)):
                starts = group_starts(hand, KINDS[kind, 0], KINDS[kind, 1])
                if kind == BOMBS and contains(hand, _JOKERS):
                    starts = _JOKERS & -_JOKERS
                if starts:
                    held[game, other, kind, NUM_RANKS - highest(starts) :] = 1
