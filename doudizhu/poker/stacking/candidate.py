"""The search's candidate deck: kernels that shuffle it, swap two cards and evaluate a cut."""

import numpy as np

from doudizhu.cards.codes import NUM_CARDS
from doudizhu.cards.shuffle import shuffle
from doudizhu.poker.hands.lookup import strength_of
from doudizhu.poker.limits import BOARD_OFFSETS, HOLE_CARDS
from doudizhu.support.jit import Row, kernel

CANDIDATE = np.dtype(
    [
        ("players", np.int64),
        ("seat", np.int64),
        ("cards", np.int64, NUM_CARDS),
        # Each card's histogram and mask, stored twice so that a deal never wraps round.
        ("histograms", np.int64, 2 * NUM_CARDS),
        ("masks", np.int64, 2 * NUM_CARDS),
        # The order that has won most cuts so far.
        ("best_cards", np.int64, NUM_CARDS),
        ("best_wins", np.int64),
    ]
)


def new_candidate(tables: Row, players: int, seat: int, key: int) -> Row:
    """A row of dtype CANDIDATE, shuffled by `key`."""
    candidate: Row = np.zeros(1, CANDIDATE)[0]
    _start(tables, candidate, players, seat, key)
    return candidate


@kernel
def _start(tables: Row, candidate: Row, players: int, seat: int, key: int) -> None:
    candidate.players, candidate.seat, candidate.best_wins = players, seat, -1
    for position in range(NUM_CARDS):
        candidate.cards[position] = position
    shuffle(candidate.cards, key)
    for position in range(NUM_CARDS):
        _put(tables, candidate, position, candidate.cards[position])
    keep_if_best(candidate, cuts_won(tables, candidate))


@kernel
def _put(tables: Row, candidate: Row, position: int, card: int) -> None:
    candidate.cards[position] = card
    for stored_at in (position, position + NUM_CARDS):
        candidate.histograms[stored_at] = tables.histograms[card]
        candidate.masks[stored_at] = 1 << card


@kernel
def swap(tables: Row, candidate: Row, first: int, second: int) -> None:
    card = candidate.cards[first]
    _put(tables, candidate, first, candidate.cards[second])
    _put(tables, candidate, second, card)


@kernel
def rivals_at(tables: Row, candidate: Row, cut: int) -> int:
    """How many opponents beat or tie the seat at `cut`."""
    histogram = mask = 0
    for offset in BOARD_OFFSETS:
        position = np.uint64(cut + HOLE_CARDS * candidate.players + offset)
        histogram += candidate.histograms[position]
        mask += candidate.masks[position]
    ours = _strength(tables, candidate, cut + candidate.seat, histogram, mask)
    rivals = 0
    for opponent in range(candidate.players - 1):
        seat = opponent + (opponent >= candidate.seat)
        rivals += _strength(tables, candidate, cut + seat, histogram, mask) >= ours
    return rivals


@kernel
def _strength(
    tables: Row, candidate: Row, position: int, board_histogram: int, board_mask: int
) -> int:
    """The strength of the player whose first card lies at `position`."""
    # With unsigned indices, numba skips its check for negative ones.
    first, second = np.uint64(position), np.uint64(position + candidate.players)
    histogram = board_histogram + candidate.histograms[first] + candidate.histograms[second]
    return strength_of(
        tables, histogram, board_mask + candidate.masks[first] + candidate.masks[second]
    )


@kernel
def cuts_won(tables: Row, candidate: Row) -> int:
    wins = 0
    for cut in range(NUM_CARDS):
        wins += rivals_at(tables, candidate, cut) == 0
    return wins


@kernel
def keep_if_best(candidate: Row, wins: int) -> None:
    if wins > candidate.best_wins:
        candidate.best_wins = wins
        for position in range(NUM_CARDS):
            candidate.best_cards[position] = candidate.cards[position]
