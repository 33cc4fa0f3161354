"""The rules of hand ranking.

A pattern is an integer that decides a showdown: the category, then the ranks of the best five cards
from the most significant to the least, four bits each. The greater pattern wins. Ranks and packed
counts here follow `ACE_HIGH_OR_LOW`.
"""

from enum import IntEnum

from doudizhu.cards.card import Rank
from doudizhu.cards.counts import (
    BITS_PER_RANK,
    RANK_MASK,
    at_least,
    cards_in,
    count_of,
    highest,
    run_starts,
    single,
)
from doudizhu.cards.order import ACE_HIGH, ACE_HIGH_OR_LOW
from doudizhu.support.jit import kernel

HAND_SIZE = 5
MAX_CARDS = 7

_ACE = ACE_HIGH.position(Rank.ACE)


class HandCategory(IntEnum):
    HIGH_CARD = 1
    PAIR = 2
    TWO_PAIR = 3
    TRIPS = 4
    STRAIGHT = 5
    FLUSH = 6
    FULL_HOUSE = 7
    QUADS = 8
    STRAIGHT_FLUSH = 9


@kernel
def best_pattern(counts: int, suited: bool) -> int:
    """The pattern of five to seven cards, packed in `ACE_HIGH`; `suited` if all share a suit."""
    high = counts << BITS_PER_RANK
    straights = run_starts(at_least(high + count_of(counts, _ACE), 1), HAND_SIZE)
    pairs, trips = at_least(high, 2), at_least(high, 3)
    two_groups = pairs != 0 and pairs != single(highest(pairs))
    if straights and suited:
        return _straight(HandCategory.STRAIGHT_FLUSH.value, highest(straights))
    if at_least(high, 4):
        return _groups(HandCategory.QUADS.value, high, 4, 1)
    if trips and two_groups:
        return _groups(HandCategory.FULL_HOUSE.value, high, 3, 2)
    if suited:
        return _groups(HandCategory.FLUSH.value, high, 1, 1)
    if straights:
        return _straight(HandCategory.STRAIGHT.value, highest(straights))
    if trips:
        return _groups(HandCategory.TRIPS.value, high, 3, 1)
    if two_groups:
        return _groups(HandCategory.TWO_PAIR.value, high, 2, 2)
    if pairs:
        return _groups(HandCategory.PAIR.value, high, 2, 1)
    return _groups(HandCategory.HIGH_CARD.value, high, 1, 1)


@kernel
def _straight(category: int, start: int) -> int:
    pattern = category
    for rank in range(start + HAND_SIZE - 1, start - 1, -1):
        pattern = pattern << BITS_PER_RANK | rank
    return pattern


@kernel
def _groups(category: int, counts: int, first: int, second: int) -> int:
    """The highest `first` of a kind, the highest `second` of another, and then kickers."""
    pattern, taken = category, 0
    while taken < HAND_SIZE:
        width = first if taken == 0 else second if taken == first else 1
        rank = highest(at_least(counts, width))
        counts -= cards_in(counts, single(rank))
        for _ in range(width):
            pattern = pattern << BITS_PER_RANK | rank
        taken += width
    return pattern


def unpack(pattern: int) -> tuple[HandCategory, list[Rank]]:
    category, *positions = (
        pattern >> BITS_PER_RANK * field & RANK_MASK for field in range(HAND_SIZE, -1, -1)
    )
    return HandCategory(category), [Rank(ACE_HIGH_OR_LOW.letters[at]) for at in positions]
