"""Simulated annealing over swaps of two cards.

A cut's rivals are the opponents who beat or tie the seat. It costs their square root, which gives
a slope to follow yet rewards beating the last one most. A set of cuts has one bit for each.
"""

import math
from collections.abc import Iterator

import numpy as np

from doudizhu.cards.codes import NUM_CARDS
from doudizhu.cards.shuffle import draw, draw_below
from doudizhu.poker.layout import BOARD_OFFSETS, HOLE_CARDS
from doudizhu.poker.limits import MAX_PLAYERS
from doudizhu.poker.stacking.trial_deck import keep_if_best, rivals_at, swap
from doudizhu.support.jit import Ints, Row, kernel, trailing_zeros

_ALL_CUTS = (1 << NUM_CARDS) - 1
_DRAWS_PER_STEP = 3
_MAX_DRAW = 2.0**63
_COSTS = np.sqrt(np.arange(MAX_PLAYERS))

_STEPS_PER_STAGE = 100_000
_HOTTEST = 0.36
# Stages and the last temperature, found by trial. Larger tables freeze sooner and need more time.
_COOLING_BY_PLAYERS = {2: (1, 0.2), 3: (10, 0.24), 4: (20, 0.26), 5: (100, 0.29), 6: (400, 0.3)}
_SLOWEST_COOLING = (3000, 0.32)


def annealing_stages(tables: Row, trial: Row, key: int) -> Iterator[None]:
    """Cool the deck once, pausing after each temperature."""
    stages, coldest = _COOLING_BY_PLAYERS.get(int(trial["players"]), _SLOWEST_COOLING)
    for left in reversed(range(stages)):
        temperature = coldest + (_HOTTEST - coldest) * left / stages
        _anneal(tables, trial, draw(key, left), _STEPS_PER_STAGE, temperature)
        yield
        if trial["best_wins"] == NUM_CARDS:
            return


@kernel
def _anneal(tables: Row, trial: Row, key: int, steps: int, temperature: float) -> None:
    """Try `steps` random swaps at one temperature, or stop at a deck that wins every cut."""
    own, board, dealt = _cuts_dealing_the_top_card(trial)
    rivals, proposed = np.zeros(NUM_CARDS, np.int64), np.zeros(NUM_CARDS, np.int64)
    for cut in range(NUM_CARDS):
        proposed[cut] = rivals_at(tables, trial, cut)
    lost = _adopt(trial, rivals, proposed, _ALL_CUTS)
    for step in range(steps):
        if not lost:
            return
        first = draw_below(key, _DRAWS_PER_STEP * step, NUM_CARDS)
        second = draw_below(key, _DRAWS_PER_STEP * step + 1, NUM_CARDS)
        touched = _either(dealt, first, second)
        # Drawing Metropolis' allowance first lets most swaps be refused after a few cuts.
        chance = (draw(key, _DRAWS_PER_STEP * step + 2) + 1.0) / _MAX_DRAW
        allowance = _cost(rivals, touched & lost) - temperature * math.log(chance)
        swap(tables, trial, first, second)
        # The likeliest to be spoilt go first: the seat's own cards, then the board's.
        left = touched
        for likely in (_either(own, first, second), _either(board, first, second), touched):
            cuts = left & likely
            left -= cuts
            while cuts and allowance >= 0:
                cut = trailing_zeros(cuts)
                cuts &= cuts - 1
                proposed[cut] = rivals_at(tables, trial, cut)
                allowance -= _COSTS[proposed[cut]]
        if allowance >= 0:
            lost = _adopt(trial, rivals, proposed, touched)
        else:
            swap(tables, trial, first, second)


@kernel
def _cuts_dealing_the_top_card(trial: Row) -> tuple[int, int, int]:
    """The cuts at which it goes to the seat, to the board, and to any hand or the board."""
    own = _cut_at_depth(trial.seat) | _cut_at_depth(trial.seat + trial.players)
    board = holes = 0
    for offset in BOARD_OFFSETS:
        board |= _cut_at_depth(HOLE_CARDS * trial.players + offset)
    for depth in range(HOLE_CARDS * trial.players):
        holes |= _cut_at_depth(depth)
    return own, board, holes | board


@kernel
def _cut_at_depth(depth: int) -> int:
    """The cut that puts `depth` cards above the top card."""
    return 1 << (NUM_CARDS - depth) % NUM_CARDS


@kernel
def _either(cuts: int, first: int, second: int) -> int:
    """The cuts that deal one of two places as `cuts` deal the top card."""
    return _rotated(cuts, first) | _rotated(cuts, second)


@kernel
def _rotated(cuts: int, places: int) -> int:
    return (cuts & _ALL_CUTS >> places) << places | cuts >> NUM_CARDS - places


@kernel
def _cost(rivals: Ints, cuts: int) -> float:
    total = 0.0
    while cuts:
        total += _COSTS[rivals[trailing_zeros(cuts)]]
        cuts &= cuts - 1
    return total


@kernel
def _adopt(trial: Row, rivals: Ints, proposed: Ints, touched: int) -> int:
    """Take over the proposed rivals of the touched cuts. Returns the cuts now lost."""
    wins = lost = 0
    for cut in range(NUM_CARDS):
        rivals[cut] = proposed[cut] if touched >> cut & 1 else rivals[cut]
        lost |= (rivals[cut] > 0) << cut
        wins += rivals[cut] == 0
    keep_if_best(trial, wins)
    return lost
