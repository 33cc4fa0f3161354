"""The hidden cards as the belief network deals them.

A sample is the next seat's hand. The seat before holds the rest of the unseen cards.
"""

import math
from typing import NamedTuple

import numpy as np

from doudizhu.cards.counts import count_of, size
from doudizhu.game.packed.actions import NUM_RANKS
from doudizhu.game.packed.engine import DECK_SIZE, LANDLORD, NUM_SEATS, public_held, unseen
from doudizhu.game.view import ViewBatch
from doudizhu.support.jit import Ints, Rows, kernel
from doudizhu.support.sampling import Floats


class HiddenCards(NamedTuple):
    """For each view, as packed cards."""

    known: Ints
    """The public cards, if the next seat is the landlord and holds them still."""
    pool: Ints
    """The cards that either other seat may hold."""
    needed: Ints
    """How many of those the next seat holds."""

    @classmethod
    def of(cls, views: ViewBatch) -> "HiddenCards":
        hidden = cls(*np.empty((3, len(views)), np.int64))
        _find_hidden(views.rows, *hidden)
        return hidden


_WAYS = np.array(
    [[math.comb(cards, taken) for taken in range(DECK_SIZE)] for cards in range(DECK_SIZE)], float
)


def true_hands(states: Rows) -> Ints:
    """The next seat's hand in each of an array of dtype STATE."""
    hands: Ints = states["hands"][
        np.arange(len(states)), (states["visible"]["seat"] + 1) % NUM_SEATS
    ]
    return hands


def uniform_chances(views: ViewBatch, hands: Ints) -> Floats:
    """The chance of each of [views, samples] in a uniform deal."""
    chances = np.empty(hands.shape)
    _count_ways(*HiddenCards.of(views), hands, chances)
    return chances


@kernel
def _count_ways(known: Ints, pools: Ints, needed: Ints, hands: Ints, chances: Floats) -> None:
    for view, pool in enumerate(pools):
        for sample, hand in enumerate(hands[view]):
            ways = 1.0
            for rank in range(NUM_RANKS):
                ways *= _WAYS[count_of(pool, rank), count_of(hand - known[view], rank)]
            chances[view, sample] = ways / _WAYS[size(pool), needed[view]]


@kernel
def _find_hidden(views: Rows, known: Ints, pools: Ints, needed: Ints) -> None:
    for game, view in enumerate(views):
        seat = (view.seat + 1) % NUM_SEATS
        public = 0 if view.seat == LANDLORD else public_held(view)
        known[game], pools[game] = public if seat == LANDLORD else 0, unseen(view) - public
        needed[game] = view.cards_left[seat] - size(known[game])
