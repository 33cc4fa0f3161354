"""Samples of the hidden cards, and the belief network's input.

A sample is the next seat's hand. The seat before holds the rest of the unseen cards.
"""

import math
from typing import NamedTuple

import numpy as np

from doudizhu.cards.counts import BITS_PER_RANK, RANK_MASK, lowest, single, size
from doudizhu.cards.shuffle import MAX_SEED, draw, shuffle
from doudizhu.features.encoding import CARD_CELLS, fill, fill_cards
from doudizhu.features.layout import Field, Layout
from doudizhu.features.selfplay.options import MAX_PLAYS, positions_input
from doudizhu.game.packed.actions import NUM_ACTIONS, NUM_RANKS
from doudizhu.game.packed.engine import LANDLORD, NUM_SEATS, public_held, unseen
from doudizhu.game.view import ViewBatch
from doudizhu.support.jit import Bits, Ints, Rows, kernel
from doudizhu.support.sampling import Floats
from doudizhu.tactics.splitting import BRANCH, MAX_BRANCHES, split_cost

HIDDEN_HANDS = Layout(
    Field("hands", 2 * CARD_CELLS, "Cards of down, and of up"),
    Field("plays", 2 * MAX_PLAYS, "Numbers: the fewest plays that empty each"),
)
_AT = HIDDEN_HANDS.starts()


class HiddenHandsInput(NamedTuple):
    positions: Bits
    """[N, POSITION.size]"""
    hands: Bits
    """[N, K, HIDDEN_HANDS.size]"""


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


_SHIFTS = BITS_PER_RANK * np.arange(NUM_RANKS)
_WAYS = np.array([[math.comb(cards, taken) for taken in range(5)] for cards in range(5)], float)


def rank_counts(cards: Ints) -> Ints:
    """Packed cards to [..., ranks]."""
    return cards[..., None] >> _SHIFTS & RANK_MASK


def packed_counts(counts: Ints) -> Ints:
    cards: Ints = (counts << _SHIFTS).sum(axis=-1)
    return cards


def true_hands(states: Rows) -> Ints:
    """The next seat's hand in each of an array of dtype STATE."""
    hands: Ints = states["hands"][
        np.arange(len(states)), (states["visible"]["seat"] + 1) % NUM_SEATS
    ]
    return hands


def uniform_hands(views: ViewBatch, count: int, rng: np.random.Generator) -> Ints:
    """[N, count]: uniform deals of the unseen cards, which leave the landlord its public ones."""
    hands = np.empty((len(views), count), np.int64)
    _deal_all(*HiddenCards.of(views), int(rng.integers(MAX_SEED)), hands)
    return hands


def uniform_chances(view: ViewBatch, hands: Ints) -> Floats:
    """The chance of each in a uniform deal, for a batch of one view."""
    known, pool, needed = HiddenCards.of(view)
    in_pool = rank_counts(pool)
    ways: Floats = _WAYS[in_pool, rank_counts(hands - known)].prod(axis=1)
    return ways / math.comb(in_pool.sum(), needed[0])


def hidden_hands_input(views: ViewBatch, hands: Ints) -> HiddenHandsInput:
    cells = np.zeros((*hands.shape, HIDDEN_HANDS.size), np.uint8)
    _encode_all(views.rows, hands, cells)
    return HiddenHandsInput(positions_input(views), cells)


@kernel
def _find_hidden(views: Rows, known: Ints, pools: Ints, needed: Ints) -> None:
    for game, view in enumerate(views):
        seat = (view.seat + 1) % NUM_SEATS
        public = 0 if view.seat == LANDLORD else public_held(view)
        known[game], pools[game] = public if seat == LANDLORD else 0, unseen(view) - public
        needed[game] = view.cards_left[seat] - size(known[game])


@kernel
def _deal_all(known: Ints, pools: Ints, needed: Ints, key: int, hands: Ints) -> None:
    for game, pool in enumerate(pools):
        deck = np.empty(size(pool), np.int64)
        for place in range(len(deck)):
            deck[place] = single(lowest(pool))
            pool -= deck[place]
        for index in range(hands.shape[1]):
            shuffle(deck, draw(draw(key, game), index))
            hands[game, index] = known[game] + deck[: needed[game]].sum()


@kernel
def _encode_all(views: Rows, hands: Ints, cells: Bits) -> None:
    every_play, stack = np.ones(NUM_ACTIONS), np.empty(MAX_BRANCHES, BRANCH)
    for game, view in enumerate(views):
        for index, next_hand in enumerate(hands[game]):
            for other, hand in enumerate((next_hand, unseen(view) - next_hand)):
                fill_cards(cells[game, index], _AT.hands + other * CARD_CELLS, hand)
                plays = min(int(split_cost(hand, every_play, stack)), MAX_PLAYS)
                fill(cells[game, index], _AT.plays + other * MAX_PLAYS, plays)
