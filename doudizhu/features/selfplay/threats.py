"""The groups that the other two seats may hold, by kind, and their chances in a uniform deal.

A table of threats is [seat, kind, cell]: the next seat, then the one before. Its cells go down the
ranks at which a group starts, so a running sum over them covers all that beat some play. Cell 0
lies above every rank, and is always empty.
"""

import numpy as np
from numpy.typing import NDArray

from doudizhu.cards.counts import contains, count_of, highest, lowest, size
from doudizhu.game.packed.actions import ACTIONS, NUM_RANKS, ROCKET, SHAPES, TWO, Category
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
GROUP_SHAPE = SHAPES.width[ACTIONS.category] * CELLS + ACTIONS.length
"""Equal for actions whose main groups differ only in rank."""


@kernel
def encode_threats(view: Row, tails: Chances, chances: Chances) -> None:
    """The chance of holding each group, as if each unseen card were dealt on its own.

    `tails` is scratch space of [5, ranks].
    """
    public = 0 if view.seat == LANDLORD else public_held(view)
    pool = unseen(view) - public
    for other in range(2):
        seat = (view.seat + 1 + other) % NUM_SEATS
        known = public if seat == LANDLORD else 0
        share = (view.cards_left[seat] - size(known)) / max(size(pool), 1)
        _fill_tails(known, pool, share, tails)
        for kind in range(len(KINDS)):
            category, length = KINDS[kind, 0], KINDS[kind, 1]
            width = SHAPES[category].width
            fits = width * length <= view.cards_left[seat]
            starts = group_starts(known + pool, category, length) if fits else 0
            while starts:
                start, chance = lowest(starts), 1.0
                for rank in range(start, start + length):
                    chance *= tails[width, rank]
                chances[other, kind, NUM_RANKS - start] = chance
                starts &= starts - 1
        if view.cards_left[seat] > 1:
            chances[other, BOMBS, NUM_RANKS - TWO - 1] = tails[1, TWO + 1] * tails[1, TWO + 2]


@kernel
def _fill_tails(known: int, pool: int, share: float, tails: Chances) -> None:
    """tails[n, rank]: the chance of n or more cards of the rank."""
    for rank in range(NUM_RANKS):
        for count in range(5):
            tails[count, rank] = count <= count_of(known, rank)
        for _ in range(count_of(pool, rank)):
            for count in range(4, 0, -1):
                tails[count, rank] += share * (tails[count - 1, rank] - tails[count, rank])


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
