"""Packed rank counts, and the n-of-a-kind and run primitives on them.

Four bits hold the count of one rank, so up to 15 ranks fit an int64, and adding or removing cards
is `+` or `-`. A `rank` here is a place in some `RankOrder`. A set of ranks is packed the same way,
as one card of each, so `ranks * 2` is a pair of each.
"""

import numpy as np

from doudizhu.support.jit import kernel, leading_zeros, trailing_zeros

BITS_PER_RANK = 4
RANK_MASK = 0xF
ALL_RANKS = 0x111_1111_1111_1111
# No count exceeds 7, so each rank's top bit is free to catch a carry or a borrow.
_GUARD_SHIFT = 3
_GUARD = 1 << _GUARD_SHIFT
_GUARDS = ALL_RANKS * _GUARD
_LOW_NIBBLES = 0x0F0F_0F0F_0F0F_0F0F
_EACH_BYTE = np.uint64(0x0101_0101_0101_0101)


@kernel
def single(rank: int) -> int:
    """One card of `rank`."""
    return 1 << BITS_PER_RANK * rank


@kernel
def count_of(counts: int, rank: int) -> int:
    return counts >> BITS_PER_RANK * rank & RANK_MASK


@kernel
def size(counts: int) -> int:
    """The number of cards."""
    per_byte = (counts + (counts >> BITS_PER_RANK)) & _LOW_NIBBLES
    # The product's top byte sums all bytes. It wraps around, which only unsigned numbers may.
    return int(np.int64(np.uint64(per_byte) * _EACH_BYTE >> np.uint64(56)))


@kernel
def is_counts(number: int) -> bool:
    """Whether an arbitrary integer is safe to use as packed counts."""
    return number & ~(_GUARDS - ALL_RANKS) == 0


@kernel
def contains(counts: int, part: int) -> bool:
    return ((counts | _GUARDS) - part) & _GUARDS == _GUARDS


@kernel
def cards_in(counts: int, ranks: int) -> int:
    """The cards whose rank is in the set `ranks`."""
    return counts & ranks * RANK_MASK


@kernel
def without(counts: int, part: int) -> int:
    """`counts` less `part`, where a rank that runs out stops at zero."""
    difference = (counts | _GUARDS) - part
    return cards_in(difference & ~_GUARDS, difference >> _GUARD_SHIFT & ALL_RANKS)


@kernel
def at_least(counts: int, n: int) -> int:
    """The set of ranks with `n` or more of a kind."""
    return (counts + (_GUARD - n) * ALL_RANKS) >> _GUARD_SHIFT & ALL_RANKS


@kernel
def exactly(counts: int, n: int) -> int:
    """The set of ranks with just `n` of a kind."""
    return at_least(counts, n) - at_least(counts, n + 1)


@kernel
def lowest(counts: int) -> int:
    """The lowest rank present. `counts` must not be empty."""
    return trailing_zeros(counts) // BITS_PER_RANK


@kernel
def highest(counts: int) -> int:
    """The highest rank present. `counts` must not be empty."""
    return (63 - leading_zeros(counts)) // BITS_PER_RANK


@kernel
def ranks_below(rank: int) -> int:
    return (single(rank) - 1) & ALL_RANKS


@kernel
def run(start: int, length: int) -> int:
    """The set of `length` consecutive ranks from `start` up."""
    return ranks_below(length) << BITS_PER_RANK * start


@kernel
def run_starts(ranks: int, length: int) -> int:
    """The set of ranks at which `length` consecutive members of the set `ranks` begin."""
    for _ in range(length - 1):
        ranks &= ranks >> BITS_PER_RANK
    return ranks


@kernel
def run_members(ranks: int, length: int) -> int:
    """The members of the set `ranks` that lie in a run of `length` or more."""
    members = run_starts(ranks, length)
    for _ in range(length - 1):
        members |= members << BITS_PER_RANK
    return members


@kernel
def lowest_cards(counts: int, n: int) -> int:
    """The `n` lowest cards, or 0 if there are fewer."""
    if size(counts) < n:
        return 0
    taken = 0
    for _ in range(n):
        taken += single(lowest(counts - taken))
    return taken


@kernel
def next_choice(pool: int, choice: int) -> int:
    """The next way to choose as many cards from `pool`, or 0 after the last.

    Starting from `lowest_cards(pool, n)`, this visits every choice once, in increasing order.
    """
    spare = cards_in(pool - choice, ALL_RANKS - ranks_below(lowest(choice) + 1))
    if spare == 0:
        return 0
    raised = lowest(spare)
    freed = cards_in(choice, ranks_below(raised))
    return choice - freed + single(raised) + lowest_cards(pool, size(freed) - 1)
