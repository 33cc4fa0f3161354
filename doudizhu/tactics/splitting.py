"""Splitting a hand into the cheapest set of plays."""

import numpy as np
from numpy.typing import NDArray

from doudizhu.cards.counts import contains, exactly, lowest, lowest_cards, run, single
from doudizhu.game.packed.actions import ACE, ACTION_AT, ACTIONS, ROCKET, SHAPES, Category
from doudizhu.game.packed.combinations import group_starts
from doudizhu.support.jit import Rows, kernel

Costs = NDArray[np.float64]

BRANCH = np.dtype([("rest", np.int64), ("last_chain", np.int64), ("cost", np.float64)])
MAX_BRANCHES = 256
"""Room for the search: at most three chains nest before the last, of 88 kinds between them."""

_SOLO, _PAIR, _TRIO, _BOMB = map(int, (Category.SOLO, Category.PAIR, Category.TRIO, Category.BOMB))
_CHAINS = int(Category.SOLO_CHAIN), int(Category.PAIR_CHAIN)
_TRIO_CHAIN = int(Category.TRIO_CHAIN)


@kernel
def split_cost(hand: int, costs: Costs, stack: Rows) -> float:
    """The least total of `costs`, by action, over the ways to split a hand of up to 20 cards.

    Every choice of solo and pair chains is tried. What is left then stays whole: bombs and the
    rocket are played bare, and trios and planes carry the lowest solos or pairs for free.
    """
    best = np.inf
    stack[0].rest, stack[0].last_chain, stack[0].cost = hand, 0, 0.0
    depth = 1
    while depth:
        depth -= 1
        rest, last_chain, cost = stack[depth].rest, stack[depth].last_chain, stack[depth].cost
        best = min(best, cost + _cost_without_chains(rest, costs))
        for category in _CHAINS:
            for length in range(SHAPES[category].shortest, SHAPES[category].longest + 1):
                starts = group_starts(rest, category, length)
                if not starts:
                    break
                while starts:
                    chain = ACTION_AT[category, length, lowest(starts)]
                    starts &= starts - 1
                    if chain >= last_chain:  # each set of chains in one order only
                        stack[depth].rest = rest - ACTIONS[chain].main_group
                        stack[depth].last_chain = chain
                        stack[depth].cost = cost + costs[chain]
                        depth += 1
    return best


@kernel
def _cost_without_chains(hand: int, costs: Costs) -> float:
    total = _total(exactly(hand, 4), _BOMB, costs)
    if contains(hand, ACTIONS[ROCKET].main_group):
        hand -= ACTIONS[ROCKET].main_group
        total += costs[ROCKET]
    solos, pairs, trios = exactly(hand, 1), exactly(hand, 2), exactly(hand, 3)
    while trios:
        start, length = lowest(trios), 1
        while start + length <= ACE and trios & single(start + length):
            length += 1
        trios -= run(start, length)
        total += costs[ACTION_AT[_TRIO if length == 1 else _TRIO_CHAIN, length, start]]
        solo_kickers, pair_kickers = lowest_cards(solos, length), lowest_cards(pairs, length)
        solos_save, pairs_save = (
            _total(solo_kickers, _SOLO, costs),
            _total(pair_kickers, _PAIR, costs),
        )
        if solos_save >= max(pairs_save, 0.0):
            solos -= solo_kickers
        elif pairs_save > 0:
            pairs -= pair_kickers
    return total + _total(solos, _SOLO, costs) + _total(pairs, _PAIR, costs)


@kernel
def _total(ranks: int, category: int, costs: Costs) -> float:
    """The cost of playing one group of `category` for each of `ranks`."""
    total = 0.0
    while ranks:
        total += costs[ACTION_AT[category, 1, lowest(ranks)]]
        ranks &= ranks - 1
    return total
