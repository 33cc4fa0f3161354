"""Hand strength in two table look-ups. The tables are filled from the rules in `patterns`.

A strength is a pattern's position among all 7,462, counting up from 1. A hand is a mask with a bit
for each card's code, so a rank has four bits and each suit is a packed set of ranks.

The strength depends only on the ranks of the flush, if there is one, or else on the rank counts.
A hand's key is a hash of those. The table is a perfect hash by displacement: some bits of the key
choose a bucket and the others a slot, and each bucket has an offset that avoids collisions.

A hand's histogram is the sum of one number for each card, so hands that share a board can reuse
the board's sum. Its low bits count the suits, which reveals a flush, and the rest count the ranks.
"""

import functools

import numpy as np

from doudizhu.cards.codes import NUM_CARDS, NUM_RANKS, NUM_SUITS, rank_of, suit_of
from doudizhu.cards.counts import ALL_RANKS, lowest_cards, next_choice, ranks_below, single
from doudizhu.poker.hands.patterns import HAND_SIZE, MAX_CARDS, best_pattern
from doudizhu.support.jit import Ints, Row, kernel, trailing_zeros

NUM_STRENGTHS = 7462

_SLOT_BITS, _BUCKET_BITS = 17, 14
_SLOTS = 1 << _SLOT_BITS
_KEY_SHIFT = np.uint64(64 - _BUCKET_BITS - _SLOT_BITS)
# Any multiplier works, provided that no two equivalence classes get the same key.
_MULTIPLIER = np.uint64(0x9E37_79B9_7F4A_7C15)
# A flush's ranks are hashed with a count of eight, which no other hand can have.
_FLUSH_COUNT = 8

_BITS_PER_SUIT = 3
_COUNTS_SHIFT = NUM_SUITS * _BITS_PER_SUIT
_FOUR_OF_EACH_SUIT = 0o4444

TABLES = np.dtype(
    [
        ("histograms", np.int64, NUM_CARDS),
        ("offsets", np.uint16, 1 << _BUCKET_BITS),
        ("strengths", np.uint16, _SLOTS),
        ("patterns", np.int64, NUM_STRENGTHS + 1),
    ]
)


@kernel
def strength_of(tables: Row, histogram: int, mask: int) -> int:
    """The strength of five to seven cards."""
    # A count is above four if it has the bit for four and one of the two below it.
    flush = histogram & (histogram << 1 | histogram << 2) & _FOUR_OF_EACH_SUIT
    if flush:
        ranks = mask >> trailing_zeros(flush) // _BITS_PER_SUIT & ALL_RANKS
        return strength_at(tables, _hashed(ranks * _FLUSH_COUNT))
    return strength_at(tables, _hashed(histogram >> _COUNTS_SHIFT))


@kernel
def key_of(mask: int) -> int:
    """Has no branch and reads no table, so a loop over hands compiles to vector instructions."""
    counts = flush = 0
    for suit in range(NUM_SUITS):
        ranks = mask >> suit & ALL_RANKS
        counts += ranks
        flush = ranks if bit_count(ranks) >= HAND_SIZE else flush
    return _hashed(flush * _FLUSH_COUNT if flush else counts)


@kernel
def strength_at(tables: Row, key: int) -> int:
    offset = tables.offsets[np.uint64(key >> _SLOT_BITS)]
    return int(np.int64(tables.strengths[key + offset & _SLOTS - 1]))


@kernel
def bit_count(mask: int) -> int:
    # LLVM compiles this loop to a single popcount instruction.
    count = 0
    while mask:
        mask &= mask - 1
        count += 1
    return count


@functools.cache
def lookup_tables() -> Row:
    """One row of dtype TABLES, built in a few hundredths of a second."""
    tables: Row = np.zeros(1, TABLES)[0]
    tables["histograms"] = [
        (single(rank_of(code)) << _COUNTS_SHIFT) + (1 << _BITS_PER_SUIT * suit_of(code))
        for code in range(NUM_CARDS)
    ]
    keys, patterns = np.array(_all_classes()).T
    tables["patterns"][1:] = np.unique(patterns)
    buckets = keys >> _SLOT_BITS
    # The largest buckets go first, while most slots are free.
    order = np.lexsort((buckets, -np.bincount(buckets)[buckets]))
    _fill_slots(tables, keys[order], np.searchsorted(tables["patterns"], patterns[order]))
    return tables


@kernel
def _hashed(counts: int) -> int:
    return int(np.int64(np.uint64(counts) * _MULTIPLIER >> _KEY_SHIFT))


@kernel
def _all_classes() -> list[tuple[int, int]]:
    """The key and the pattern of each choice of five to seven ranks, suited and unsuited."""
    classes = []
    for suited in (False, True):
        pool = ranks_below(NUM_RANKS) * (1 if suited else NUM_SUITS)
        for size in range(HAND_SIZE, MAX_CARDS + 1):
            counts = lowest_cards(pool, size)
            while counts:
                key = _hashed(counts * _FLUSH_COUNT if suited else counts)
                classes.append((key, best_pattern(counts, suited)))
                counts = next_choice(pool, counts)
    return classes


@kernel
def _fill_slots(tables: Row, keys: Ints, strengths: Ints) -> None:
    """Give each bucket the smallest offset with no collision. `keys` are grouped by bucket."""
    start = 0
    while start < len(keys):
        bucket, end, offset = keys[start] >> _SLOT_BITS, start, 0
        while end < len(keys) and keys[end] >> _SLOT_BITS == bucket:
            if tables.strengths[keys[end] + offset & _SLOTS - 1]:
                end, offset = start, offset + 1
            else:
                end += 1
        tables.offsets[bucket] = offset
        for index in range(start, end):
            tables.strengths[keys[index] + offset & _SLOTS - 1] = strengths[index]
        start = end
