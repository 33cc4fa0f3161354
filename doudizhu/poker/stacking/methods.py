"""Two ways to improve a candidate by swaps of two cards: simulated annealing, and steepest ascent.

A cut's rivals are the opponents who beat or tie the seat. For annealing, the cost of a deck is the
sum, over its cuts, of the square root of the number of rivals. So every rival beaten lowers the
cost, and the last one lowers it most. Sets of cuts are bit masks.

Steepest ascent goes by the cuts won, as Jeremy Kun used it to find the first optimal stackings.
"""

import math
from collections.abc import Iterator

import numpy as np

from doudizhu.cards.codes import NUM_CARDS
from doudizhu.cards.shuffle import draw, draw_below
from doudizhu.poker.limits import BOARD_OFFSETS, HOLE_CARDS, MAX_PLAYERS
from doudizhu.poker.stacking.candidate import cuts_won, keep_if_best, rivals_at, swap
from doudizhu.support.jit import Ints, Row, kernel, trailing_zeros

_ALL_CUTS = (1 << NUM_CARDS) - 1
_DRAWS_PER_STEP = 3
_MAX_DRAW = 2.0**63
_COSTS = np.sqrt(np.arange(MAX_PLAYERS))

_STEPS_PER_STAGE = 100_000
_START_TEMPERATURE = 0.36
# The number of stages and the final temperature, tuned by experiment. With more players the search
# freezes at a higher temperature and needs more stages.
_COOLING_BY_PLAYERS = {2: (1, 0.2), 3: (10, 0.24), 4: (20, 0.26), 5: (100, 0.29), 6: (400, 0.3)}
_SLOWEST_COOLING = (3000, 0.32)


def annealing_stages(tables: Row, candidate: Row, key: int) -> Iterator[None]:
    """Run one cooling schedule, yielding after each temperature."""
    stages, final_temperature = _COOLING_BY_PLAYERS.get(int(candidate["players"]), _SLOWEST_COOLING)
    for left in reversed(range(stages)):
        temperature = final_temperature + (_START_TEMPERATURE - final_temperature) * left / stages
        _anneal(tables, candidate, draw(key, left), _STEPS_PER_STAGE, temperature)
        yield
        if candidate["best_wins"] == NUM_CARDS:
            return


@kernel
def _anneal(tables: Row, candidate: Row, key: int, steps: int, temperature: float) -> None:
    """Try `steps` random swaps at one temperature, or stop at a deck that wins every cut."""
    own, board, dealt = _cuts_dealing_the_top_card(candidate)
    rivals, proposed = np.zeros(NUM_CARDS, np.int64), np.zeros(NUM_CARDS, np.int64)
    for cut in range(NUM_CARDS):
        proposed[cut] = rivals_at(tables, candidate, cut)
    lost = _accept(candidate, rivals, proposed, _ALL_CUTS)
    for step in range(steps):
        if not lost:
            return
        first = draw_below(key, _DRAWS_PER_STEP * step, NUM_CARDS)
        second = draw_below(key, _DRAWS_PER_STEP * step + 1, NUM_CARDS)
        touched = _shifted_to(dealt, first, second)
        # The Metropolis threshold is drawn first, so most swaps are rejected after a few cuts.
        uniform = (draw(key, _DRAWS_PER_STEP * step + 2) + 1.0) / _MAX_DRAW
        cost_budget = _cost(rivals, touched & lost) - temperature * math.log(uniform)
        swap(tables, candidate, first, second)
        # Test first the cuts most likely to get worse: those where the swap changes the seat's
        # own cards, then those where it changes the board.
        left = touched
        for likely in (_shifted_to(own, first, second), _shifted_to(board, first, second), touched):
            cuts = left & likely
            left -= cuts
            while cuts and cost_budget >= 0:
                cut = trailing_zeros(cuts)
                cuts &= cuts - 1
                proposed[cut] = rivals_at(tables, candidate, cut)
                cost_budget -= _COSTS[proposed[cut]]
        if cost_budget >= 0:
            lost = _accept(candidate, rivals, proposed, touched)
        else:
            swap(tables, candidate, first, second)


@kernel
def _cuts_dealing_the_top_card(candidate: Row) -> tuple[int, int, int]:
    """The cuts that deal it to the seat, to the board, and to any hand or the board."""
    own = _cut_at_depth(candidate.seat) | _cut_at_depth(candidate.seat + candidate.players)
    board = holes = 0
    for offset in BOARD_OFFSETS:
        board |= _cut_at_depth(HOLE_CARDS * candidate.players + offset)
    for depth in range(HOLE_CARDS * candidate.players):
        holes |= _cut_at_depth(depth)
    return own, board, holes | board


@kernel
def _cut_at_depth(depth: int) -> int:
    """The cut that puts `depth` cards above the top card."""
    return 1 << (NUM_CARDS - depth) % NUM_CARDS


@kernel
def _shifted_to(cuts: int, first: int, second: int) -> int:
    """Given the `cuts` for the top card, the same for the card at `first` or at `second`."""
    return _rotated(cuts, first) | _rotated(cuts, second)


@kernel
def _rotated(cuts: int, shift: int) -> int:
    return (cuts & _ALL_CUTS >> shift) << shift | cuts >> NUM_CARDS - shift


@kernel
def _cost(rivals: Ints, cuts: int) -> float:
    total = 0.0
    while cuts:
        total += _COSTS[rivals[trailing_zeros(cuts)]]
        cuts &= cuts - 1
    return total


@kernel
def _accept(candidate: Row, rivals: Ints, proposed: Ints, touched: int) -> int:
    """Store the proposed rival counts of the touched cuts. Returns the cuts now lost."""
    wins = lost = 0
    for cut in range(NUM_CARDS):
        rivals[cut] = proposed[cut] if touched >> cut & 1 else rivals[cut]
        lost |= (rivals[cut] > 0) << cut
        wins += rivals[cut] == 0
    keep_if_best(candidate, wins)
    return lost


def ascent_stages(tables: Row, candidate: Row, key: int) -> Iterator[None]:
    """A climb is quick and deterministic, so it is a single stage and ignores `key`."""
    _climb(tables, candidate)
    yield


@kernel
def _climb(tables: Row, candidate: Row) -> None:
    """Evaluate every swap of two cards and make the best, until none wins more cuts."""
    while candidate.best_wins < NUM_CARDS:
        most, best_first, best_second = candidate.best_wins, 0, 0
        for first in range(NUM_CARDS):
            for second in range(first + 1, NUM_CARDS):
                swap(tables, candidate, first, second)
                wins = cuts_won(tables, candidate)
                swap(tables, candidate, first, second)
                if wins > most:
                    most, best_first, best_second = wins, first, second
        if most == candidate.best_wins:
            return
        swap(tables, candidate, best_first, best_second)
        keep_if_best(candidate, most)
