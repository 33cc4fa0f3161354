"""Guesses at the hidden cards, and the guesser's input.

A guess is the next seat's hand. The seat before holds the rest of the unseen cards.
"""

from typing import NamedTuple

import numpy as np

from doudizhu.cards.counts import lowest, single, size
from doudizhu.cards.shuffle import MAX_SEED, draw, shuffle
from doudizhu.features.drawing import CARD_CELLS, fill, fill_cards
from doudizhu.features.layout import Field, Layout
from doudizhu.features.options import MAX_PLAYS, positions_input
from doudizhu.game.packed.actions import NUM_ACTIONS
from doudizhu.game.packed.engine import LANDLORD, NUM_SEATS, public_held, unseen
from doudizhu.game.view import ViewBatch
from doudizhu.support.jit import Bits, Ints, Rows, kernel
from doudizhu.tactics.splitting import BRANCH, MAX_BRANCHES, split_cost

GUESS = Layout(
    Field("hands", 2 * CARD_CELLS, "Cards of down, and of up"),
    Field("plays", 2 * MAX_PLAYS, "Numbers: the fewest plays that empty each"),
)
_AT = GUESS.starts()


class GuessesInput(NamedTuple):
    positions: Bits
    """[N, POSITION.size]"""
    guesses: Bits
    """[N, K, GUESS.size]"""


def blind_guesses(views: ViewBatch, count: int, rng: np.random.Generator) -> Ints:
    """[N, count]: fair deals of the unseen cards, which leave the landlord its public ones."""
    guesses = np.empty((len(views), count), np.int64)
    _deal_all(views.rows, int(rng.integers(MAX_SEED)), guesses)
    return guesses


def guesses_input(views: ViewBatch, guesses: Ints) -> GuessesInput:
    cells = np.zeros((*guesses.shape, GUESS.size), np.uint8)
    _draw_all(views.rows, guesses, cells)
    return GuessesInput(positions_input(views), cells)


@kernel
def _deal_all(views: Rows, key: int, guesses: Ints) -> None:
    for game, view in enumerate(views):
        seat = (view.seat + 1) % NUM_SEATS
        public = 0 if view.seat == LANDLORD else public_held(view)
        known, pool = public if seat == LANDLORD else 0, unseen(view) - public
        deck = np.empty(size(pool), np.int64)
        for place in range(len(deck)):
            deck[place] = single(lowest(pool))
            pool -= deck[place]
        for index in range(guesses.shape[1]):
            shuffle(deck, draw(draw(key, game), index))
            guesses[game, index] = known + deck[: view.cards_left[seat] - size(known)].sum()


@kernel
def _draw_all(views: Rows, guesses: Ints, cells: Bits) -> None:
    every_play, stack = np.ones(NUM_ACTIONS), np.empty(MAX_BRANCHES, BRANCH)
    for game, view in enumerate(views):
        for index, guess in enumerate(guesses[game]):
            for other, hand in enumerate((guess, unseen(view) - guess)):
                fill_cards(cells[game, index], _AT.hands + other * CARD_CELLS, hand)
                plays = min(int(split_cost(hand, every_play, stack)), MAX_PLAYS)
                fill(cells[game, index], _AT.plays + other * MAX_PLAYS, plays)
