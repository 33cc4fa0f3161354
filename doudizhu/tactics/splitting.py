"""Splitting a hand into the cheapest set of plays."""

import numpy as np
from numpy.typing import NDArray

from doudizhu.cards.counts import (
    BITS_PER_RANK,
    contains,
    exactly,
    lowest,
    lowest_cards,
    ranks_below,
    single,
    size,
)
from doudizhu.game.packed.actions import ACE, ACTION_AT, ACTIONS, ROCKET, SHAPES, Category
from doudizhu.game.packed.combinations import group_starts
from doudizhu.support.jit import Bits, Ints, Rows, kernel, widen
from doudizhu.tactics.threats import GROUP_SHAPE, is_beaten

Costs = NDArray[np.float64]

BRANCH = np.dtype([("rest", np.int64), ("chains", np.int64), ("cost", np.float64)])
MAX_BRANCHES = 256
"""Room for the search: at most three chains nest before the last, of 88 kinds between them."""
_CHAIN_BITS = 8  # `chains` packs the actions of a branch's chains, the last one lowest
_CHAIN_MASK = (1 << _CHAIN_BITS) - 1

_SOLO, _PAIR, _TRIO, _BOMB = map(int, (Category.SOLO, Category.PAIR, Category.TRIO, Category.BOMB))
_CHAINS = int(Category.SOLO_CHAIN), int(Category.PAIR_CHAIN)
_TRIO_CHAIN = int(Category.TRIO_CHAIN)
_SOLO_SHAPE, _PAIR_SHAPE = (int(GROUP_SHAPE[ACTION_AT[one, 1, 0]]) for one in (_SOLO, _PAIR))


@kernel
def split_cost(hand: int, costs: Costs, stack: Rows) -> float:
    """The least total of `costs`, by action, over the ways to split a hand of up to 20 cards.

    Every choice of solo and pair chains is tried. What is left then stays whole: bombs and the
    rocket are played bare, and trios and planes carry the lowest solos or pairs for free.
    """
    return _cheapest_chains(hand, costs, stack)[0]


@kernel
def cheapest_split(hand: int, costs: Costs, stack: Rows, plays: Ints) -> int:
    """Fill `plays` with the actions of that split, kickers left out, and return their number."""
    _, chains = _cheapest_chains(hand, costs, stack)
    count = 0
    while chains:
        plays[count] = chains & _CHAIN_MASK
        hand -= ACTIONS[plays[count]].main_group
        chains >>= _CHAIN_BITS
        count += 1
    if contains(hand, ACTIONS[ROCKET].main_group):
        plays[count] = ROCKET
        count += 1
    trios = exactly(hand, 3)
    while trios:
        plays[count] = _lowest_trios(trios)
        trios -= ACTIONS[plays[count]].ranks
        count += 1
    _, solos, pairs = _split_without_chains(hand, costs)
    for category, ranks in ((_BOMB, exactly(hand, 4)), (_PAIR, pairs), (_SOLO, solos)):
        while ranks:
            plays[count] = ACTION_AT[category, 1, lowest(ranks)]
            ranks &= ranks - 1
            count += 1
    return count


@kernel
def count_plays(hand: int, tops: Bits, stack: Rows) -> tuple[int, int]:
    """The fewest plays of those splits, and the fewest that the cards of `tops` can beat.

    Each is a `split_cost` with costs of 0 and 1. The networks' inputs need them for every legal
    move, and counting ranks is several times as fast as adding up costs.
    """
    fewest = fewest_beaten = size(hand)
    stack[0].rest, stack[0].chains = hand, 0
    depth = 1
    while depth:
        depth -= 1
        rest, chains = stack[depth].rest, stack[depth].chains
        depth = _branch(rest, chains, stack, depth)
        plays, beaten = _count_without_chains(rest, tops)
        while chains:
            plays, beaten = plays + 1, beaten + is_beaten(chains & _CHAIN_MASK, tops)
            chains >>= _CHAIN_BITS
        fewest, fewest_beaten = min(fewest, plays), min(fewest_beaten, beaten)
    return fewest, fewest_beaten


@kernel
def _cheapest_chains(hand: int, costs: Costs, stack: Rows) -> tuple[float, int]:
    best, best_chains = np.inf, 0
    stack[0].rest, stack[0].chains, stack[0].cost = hand, 0, 0.0
    depth = 1
    while depth:
        depth -= 1
        rest, chains, cost = stack[depth].rest, stack[depth].chains, stack[depth].cost
        total = cost + _split_without_chains(rest, costs)[0]
        if total < best:
            best, best_chains = total, chains
        first, depth = depth, _branch(rest, chains, stack, depth)
        for added in range(first, depth):
            stack[added].cost = cost + costs[stack[added].chains & _CHAIN_MASK]
    return best, best_chains


@kernel
def _branch(rest: int, chains: int, stack: Rows, depth: int) -> int:
    """Push each way to take one more chain from `rest`, and return the stack's new depth."""
    for category in _CHAINS:
        length = SHAPES[category].shortest
        of_length = group_starts(rest, category, length)
        while of_length:
            starts = of_length
            while starts:
                chain = ACTION_AT[category, length, lowest(starts)]
                starts &= starts - 1
                stack[depth].rest = rest - ACTIONS[chain].main_group
                stack[depth].chains = chains << _CHAIN_BITS | chain
                depth += chain >= chains & _CHAIN_MASK  # each set of chains in one order only
            of_length, length = of_length & of_length >> BITS_PER_RANK, length + 1
    return depth


@kernel
def _split_without_chains(hand: int, costs: Costs) -> tuple[float, int, int]:
    """The cost, and the ranks of the solos and of the pairs that are not carried as kickers."""
    total = _total(exactly(hand, 4), _BOMB, costs)
    if contains(hand, ACTIONS[ROCKET].main_group):
        hand -= ACTIONS[ROCKET].main_group
        total += costs[ROCKET]
    solos, pairs, trios = exactly(hand, 1), exactly(hand, 2), exactly(hand, 3)
    while trios:
        action = _lowest_trios(trios)
        length = ACTIONS[action].length
        trios -= ACTIONS[action].ranks
        total += costs[action]
        solo_kickers, pair_kickers = lowest_cards(solos, length), lowest_cards(pairs, length)
        solos_save, pairs_save = (
            _total(solo_kickers, _SOLO, costs),
            _total(pair_kickers, _PAIR, costs),
        )
        if solos_save >= max(pairs_save, 0.0):
            solos -= solo_kickers
        elif pairs_save > 0:
            pairs -= pair_kickers
    return total + _total(solos, _SOLO, costs) + _total(pairs, _PAIR, costs), solos, pairs


@kernel
def _count_without_chains(hand: int, tops: Bits) -> tuple[int, int]:
    has_rocket = contains(hand, ACTIONS[ROCKET].main_group)
    hand -= has_rocket * ACTIONS[ROCKET].main_group
    solos, pairs, trios = size(exactly(hand, 1)), size(exactly(hand, 2)), exactly(hand, 3)
    weak_solos = size(exactly(hand, 1) & ranks_below(widen(tops[_SOLO_SHAPE])))
    weak_pairs = size(exactly(hand, 2) & ranks_below(widen(tops[_PAIR_SHAPE])))
    plays, beaten = has_rocket + size(exactly(hand, 4)), 0
    all_solos, all_pairs = solos, pairs  # the two counts may choose different kickers
    while trios:
        action = _lowest_trios(trios)
        length = ACTIONS[action].length
        trios -= ACTIONS[action].ranks
        plays, beaten = plays + 1, beaten + is_beaten(action, tops)
        all_solos, all_pairs, _, _ = _carry(length, all_solos, all_pairs, all_solos, all_pairs)
        solos, pairs, weak_solos, weak_pairs = _carry(length, solos, pairs, weak_solos, weak_pairs)
    return plays + all_solos + all_pairs, beaten + weak_solos + weak_pairs


@kernel
def _carry(
    kickers: int, solos: int, pairs: int, weak_solos: int, weak_pairs: int
) -> tuple[int, int, int, int]:
    """The four counts after trios take the kickers that rid the hand of more weak plays."""
    solos_save = min(weak_solos, kickers) * (solos >= kickers)
    pairs_save = min(weak_pairs, kickers) * (pairs >= kickers)
    if solos_save >= pairs_save:
        return solos - kickers * (solos >= kickers), pairs, weak_solos - solos_save, weak_pairs
    return solos, pairs - kickers, weak_solos, weak_pairs - pairs_save


@kernel
def _lowest_trios(trios: int) -> int:
    """The action of the lowest of these ranks' trios, with all that follow it in a run."""
    start, length = lowest(trios), 1
    while start + length <= ACE and trios & single(start + length):
        length += 1
    return int(ACTION_AT[_TRIO if length == 1 else _TRIO_CHAIN, length, start])


@kernel
def _total(ranks: int, category: int, costs: Costs) -> float:
    """The cost of playing one group of `category` for each of `ranks`."""
    total = 0.0
    while ranks:
        total += costs[ACTION_AT[category, 1, lowest(ranks)]]
        ranks &= ranks - 1
    return total
