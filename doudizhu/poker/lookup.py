"""Hand strength in two table look-ups. The tables are filled from the rules in `patterns`.

A strength is a pattern's place among all 7,462, counting up from 1. Each card has a key and a bit,
and a hand is the sum of its cards' keys and the sum of their bits, so hands that share a board
share most of the work.

- A key's low 16 bits count the suits, which reveals a flush. That suit's bits then index a table.
- The rest of a key is a random number for the card's rank. Some bits of the sum name a bucket and
  some a slot, and each bucket has an offset that moves its hands to slots of their own.
"""

import functools

import numpy as np

from doudizhu.cards.codes import NUM_CARDS, NUM_RANKS, NUM_SUITS, rank_of, suit_of
from doudizhu.cards.counts import (
    BITS_PER_RANK,
    count_of,
    lowest,
    lowest_cards,
    next_choice,
    ranks_below,
    single,
)
from doudizhu.cards.shuffle import draw
from doudizhu.jit import Ints, Row, kernel
from doudizhu.poker.patterns import HAND_SIZE, MAX_CARDS, best_pattern

NUM_STRENGTHS = 7462

_SUIT_WIDTH = 16
_SUIT_BITS = (1 << NUM_RANKS) - 1
NO_CARD = 1 << NUM_RANKS
"""The bit of every byte that is no card's code."""

# With a start of three, a suit's count reaches its top bit at the fifth card.
_SUIT_COUNT_START = 0x3333
_FIVE_OF_A_SUIT = 0x8888
_SLOT_SHIFT, _SLOTS = NUM_SUITS * BITS_PER_RANK, 1 << 17
_BUCKET_SHIFT, _BUCKETS = 40, 1 << 14
# Under this seed no two hands share both a bucket and a slot.
_KEY_SEED = 0
_BYTES = 256

TABLES = np.dtype(
    [
        ("keys", np.int64, _BYTES),
        ("bits", np.int64, _BYTES),
        ("offsets", np.uint16, _BUCKETS),
        ("unsuited", np.uint16, _SLOTS),
        ("suited", np.uint16, _SUIT_BITS + 1),
        ("patterns", np.int64, NUM_STRENGTHS + 1),
    ]
)


@kernel
def strength_of(tables: Row, key: int, bits: int) -> int:
    """The strength of five to seven cards, from the sums of their keys and of their bits."""
    flush = (key + _SUIT_COUNT_START) & _FIVE_OF_A_SUIT
    if flush:
        return int(np.int64(tables.suited[bits >> _SUIT_WIDTH * lowest(flush) & _SUIT_BITS]))
    offset = tables.offsets[key >> _BUCKET_SHIFT & _BUCKETS - 1]
    return int(np.int64(tables.unsuited[(key >> _SLOT_SHIFT) + offset & _SLOTS - 1]))


@functools.cache
def lookup_tables() -> Row:
    """One row of dtype TABLES, built in a few hundredths of a second."""
    tables: Row = np.zeros(1, TABLES)[0]
    # Short enough that seven add up without overflow.
    rank_keys = np.array([draw(_KEY_SEED, rank) >> 20 for rank in range(NUM_RANKS)]) << _SLOT_SHIFT
    tables["bits"] = NO_CARD
    for code in range(NUM_CARDS):
        tables["keys"][code] = rank_keys[rank_of(code)] + single(suit_of(code))
        tables["bits"][code] = 1 << _SUIT_WIDTH * suit_of(code) + rank_of(code)

    keys, unsuited = np.array(_all_hands(rank_keys, False)).T
    bits, suited = np.array(_all_hands(1 << np.arange(NUM_RANKS), True)).T
    tables["patterns"][1:] = np.union1d(unsuited, suited)
    tables["suited"][bits] = np.searchsorted(tables["patterns"], suited)

    buckets = keys >> _BUCKET_SHIFT & _BUCKETS - 1
    # Crowded buckets go first, while there is most room.
    order = np.lexsort((buckets, -np.bincount(buckets)[buckets]))
    strengths = np.searchsorted(tables["patterns"], unsuited)
    _place(tables, buckets[order], keys[order] >> _SLOT_SHIFT, strengths[order])
    return tables


@kernel
def _all_hands(weights: Ints, suited: bool) -> list[tuple[int, int]]:
    """For each choice of five to seven ranks, the sum of their weights and their pattern."""
    pool = ranks_below(NUM_RANKS) * (1 if suited else NUM_SUITS)
    hands = []
    for size in range(HAND_SIZE, MAX_CARDS + 1):
        counts = lowest_cards(pool, size)
        while counts:
            total = 0
            for rank in range(NUM_RANKS):
                total += count_of(counts, rank) * weights[rank]
            hands.append((total, best_pattern(counts, suited)))
            counts = next_choice(pool, counts)
    return hands


@kernel
def _place(tables: Row, buckets: Ints, slots: Ints, strengths: Ints) -> None:
    """Give each bucket the least offset that finds its slots free. Its hands are consecutive."""
    start = 0
    while start < len(buckets):
        end, offset = start, 0
        while end < len(buckets) and buckets[end] == buckets[start]:
            if tables.unsuited[slots[end] + offset & _SLOTS - 1]:
                end, offset = start, offset + 1
            else:
                end += 1
        tables.offsets[buckets[start]] = offset
        for hand in range(start, end):
            tables.unsuited[slots[hand] + offset & _SLOTS - 1] = strengths[hand]
        start = end
