"""Kernels: how easily a play can be beaten."""

import numpy as np

from doudizhu.cards.counts import BITS_PER_RANK, at_least, cards_in, highest, size
from doudizhu.game.packed.actions import ACTIONS, CATEGORY_RANKS, NUM_RANKS, PASS, SHAPES, Category
from doudizhu.game.packed.combinations import beating_starts, group_starts, is_bomb
from doudizhu.game.packed.engine import NUM_SEATS, same_side, unseen
from doudizhu.support.jit import Bits, Row, kernel

_SOLO, _LENGTHS = int(Category.SOLO), NUM_RANKS + 1
_CHAIN_RANKS = int(CATEGORY_RANKS[Category.SOLO_CHAIN])

GROUP_SHAPE = SHAPES.width[ACTIONS.category] * _LENGTHS + ACTIONS.length
"""Equal for actions whose main groups differ only in rank."""
NUM_GROUP_SHAPES = 5 * _LENGTHS
BEATING_SHAPE = np.where(ACTIONS.category < Category.BOMB, GROUP_SHAPE, 0)
"""That of the groups that can beat an action. No group has the one of bombs and the pass."""


@kernel
def count_beaters(cards: int, action: int) -> int:
    """How many groups of the action's own kind in `cards` beat it. Each solo card counts.

    Bombs are left out on both sides: they beat nothing here, and nothing beats them.
    """
    if action == PASS or is_bomb(action):
        return 0
    main = ACTIONS[action]
    starts = beating_starts(main.category, main.length, action)
    starts &= group_starts(cards, main.category, main.length)
    return size(cards_in(cards, starts) if main.category == _SOLO else starts)


@kernel
def find_tops(cards: int, most_cards: int, tops: Bits) -> None:
    """Fill `tops` with the highest rank at which a group of each GROUP_SHAPE starts, or with 0.

    Only groups of at most `most_cards` count.
    """
    tops[:] = 0
    for width in range(1, 5):
        starts, length = at_least(cards, width), 1
        while starts and width * length <= most_cards:
            tops[width * _LENGTHS + length] = highest(starts)
            starts &= (starts & _CHAIN_RANKS) >> BITS_PER_RANK
            length += 1


@kernel
def is_beaten(action: int, tops: Bits) -> bool:
    """Whether `count_beaters` would find any in the cards of these `tops`."""
    return bool(ACTIONS[action].start < tops[BEATING_SHAPE[action]])


@kernel
def count_threats(view: Row, action: int) -> int:
    """The action's beaters among the unseen cards, or 0 if no opponent has cards enough."""
    main = ACTIONS[action]
    needed = size(main.main_group) + main.kicker_width * main.kicker_count
    if needed > max(opponent_cards(view, 1), opponent_cards(view, 2)):
        return 0
    return count_beaters(unseen(view), action)


@kernel
def opponent_cards(view: Row, places_on: int) -> int:
    """The cards left of the seat so many places on, or 0 if that is the partner."""
    seat = (view.seat + places_on) % NUM_SEATS
    return 0 if same_side(seat, view.seat) else int(view.cards_left[seat])
