"""The rules again, slowly and on plain strings, as an independent answer for the kernels."""

import functools
import itertools
import statistics
from collections import Counter

RANKS = "3456789TJQKA2SB"
CHAIN_RANKS = RANKS[:12]
DECK = "".join(rank * 4 for rank in RANKS[:13]) + "SB"


def ordered(cards):
    return "".join(sorted(cards, key=RANKS.index))


def holds(hand, cards):
    return not Counter(cards) - Counter(hand)


def remove(hand, cards):
    for card in cards:
        hand = hand.replace(card, "", 1)
    return ordered(hand)


def runs(shortest, longest):
    for length in range(shortest, longest + 1):
        for start in range(len(CHAIN_RANKS) - length + 1):
            yield CHAIN_RANKS[start : start + length]


def solo_kickers(ranks, count, width):
    others = [rank for rank in RANKS if rank not in ranks]
    for kickers in itertools.combinations_with_replacement(others, count):
        counts = Counter(kickers)
        lengthens_chain = width == 3 and any(
            counts[rank] == 3 and (rank + ranks in CHAIN_RANKS or ranks + rank in CHAIN_RANKS)
            for rank in others
        )
        if max(counts.values()) < 4 and counts["S"] + counts["B"] < 2 and not lengthens_chain:
            yield "".join(kickers)


def pair_kickers(ranks, count):
    others = [rank for rank in RANKS[:13] if rank not in ranks]
    return ("".join(kickers) * 2 for kickers in itertools.combinations(others, count))


@functools.cache
def standard_moves():
    """Every standard move but the pass: cards -> (kind, ranks of the main group)."""
    moves = {"SB": ("rocket", "SB"), "S": ("solo", "S"), "B": ("solo", "B")}

    def add(kind, ranks, width, kickers=""):
        cards = ordered(ranks * width + kickers)
        assert cards not in moves, f"{cards} has two readings"
        moves[cards] = (kind, ranks)

    for rank in RANKS[:13]:
        for width, kind in enumerate(("solo", "pair", "trio", "bomb"), 1):
            add(kind, rank, width)
        for kickers in solo_kickers(rank, 1, 3):
            add("trio with solo", rank, 3, kickers)
        for kickers in pair_kickers(rank, 1):
            add("trio with pair", rank, 3, kickers)
        for kickers in solo_kickers(rank, 2, 4):
            add("four with solos", rank, 4, kickers)
        for kickers in pair_kickers(rank, 2):
            add("four with pairs", rank, 4, kickers)
    for kind, width, shortest, longest in (
        ("solo chain", 1, 5, 12),
        ("pair chain", 2, 3, 10),
        ("trio chain", 3, 2, 6),
    ):
        for ranks in runs(shortest, longest):
            add(kind, ranks, width)
    for ranks in runs(2, 5):
        for kickers in solo_kickers(ranks, len(ranks), 3):
            add("plane with solos", ranks, 3, kickers)
    for ranks in runs(2, 4):
        for kickers in pair_kickers(ranks, len(ranks)):
            add("plane with pairs", ranks, 3, kickers)
    return moves


def beats(cards, other):
    (kind, ranks), (other_kind, other_ranks) = standard_moves()[cards], standard_moves()[other]
    if kind == other_kind:
        is_higher = RANKS.index(ranks[0]) > RANKS.index(other_ranks[0])
        return len(ranks) == len(other_ranks) and is_higher
    return kind == "rocket" or (kind == "bomb" and other_kind != "rocket")


def leads(hand):
    counts = Counter(hand)
    choices = [[rank * n for n in range(counts[rank] + 1)] for rank in RANKS if counts[rank]]
    return set(map("".join, itertools.product(*choices))) & standard_moves().keys()


def padded_interval(values, least, most):
    """The normal interval, once z²/2 values have been added at each of two extremes."""
    values, weights = [*values, least, most], [1] * len(values) + [1.96**2 / 2] * 2
    mean = statistics.fmean(values, weights)
    variance = statistics.fmean([(value - mean) ** 2 for value in values], weights)
    margin = 1.96 * (variance / (sum(weights) - 1)) ** 0.5
    return mean - margin, mean + margin
