"""A deck under search: kernels that shuffle it, swap two cards and judge a cut."""

import numpy as np

from doudizhu.cards.codes import NUM_CARDS
from doudizhu.cards.shuffle import shuffle
from doudizhu.poker.hands.lookup import strength_of
from doudizhu.poker.layout import BOARD_OFFSETS, HOLE_CARDS
from doudizhu.support.jit import Row, kernel

TRIAL = np.dtype(
    [
        ("players", np.int64),
        ("seat", np.int64),
        ("cards", np.int64, NUM_CARDS),
        # Each place's tally and mask, laid out twice so that a deal never wraps round.
        ("tallies", np.int64, 2 * NUM_CARDS),
        ("masks", np.int64, 2 * NUM_CARDS),
        # The order that has won most cuts so far.
        ("best_cards", np.int64, NUM_CARDS),
        ("best_wins", np.int64),
    ]
)


def new_trial(tables: Row, players: int, seat: int, key: int) -> Row:
    """A row of dtype TRIAL, shuffled by `key`."""
    trial: Row = np.zeros(1, TRIAL)[0]
    _start(tables, trial, players, seat, key)
    return trial


@kernel
def _start(tables: Row, trial: Row, players: int, seat: int, key: int) -> None:
    trial.players, trial.seat, trial.best_wins = players, seat, -1
    for place in range(NUM_CARDS):
        trial.cards[place] = place
    shuffle(trial.cards, key)
    for place in range(NUM_CARDS):
        _put(tables, trial, place, trial.cards[place])
    keep_if_best(trial, cuts_won(tables, trial))


@kernel
def _put(tables: Row, trial: Row, place: int, card: int) -> None:
    trial.cards[place] = card
    trial.tallies[place] = trial.tallies[place + NUM_CARDS] = tables.tallies[card]
    trial.masks[place] = trial.masks[place + NUM_CARDS] = 1 << card


@kernel
def swap(tables: Row, trial: Row, first: int, second: int) -> None:
    card = trial.cards[first]
    _put(tables, trial, first, trial.cards[second])
    _put(tables, trial, second, card)


@kernel
def rivals_at(tables: Row, trial: Row, cut: int) -> int:
    """How many opponents beat or tie the seat at `cut`."""
    tally = mask = 0
    for offset in BOARD_OFFSETS:
        place = np.uint64(cut + HOLE_CARDS * trial.players + offset)
        tally += trial.tallies[place]
        mask += trial.masks[place]
    ours = _strength(tables, trial, cut + trial.seat, tally, mask)
    rivals = 0
    for opponent in range(trial.players - 1):
        seat = opponent + (opponent >= trial.seat)
        rivals += _strength(tables, trial, cut + seat, tally, mask) >= ours
    return rivals


@kernel
def _strength(tables: Row, trial: Row, place: int, board_tally: int, board_mask: int) -> int:
    """The strength of the player whose first card lies at `place`."""
    # Unsigned indices spare numba's test for negative ones.
    first, second = np.uint64(place), np.uint64(place + trial.players)
    tally = board_tally + trial.tallies[first] + trial.tallies[second]
    return strength_of(tables, tally, board_mask + trial.masks[first] + trial.masks[second])


@kernel
def cuts_won(tables: Row, trial: Row) -> int:
    wins = 0
    for cut in range(NUM_CARDS):
        wins += rivals_at(tables, trial, cut) == 0
    return wins


@kernel
def keep_if_best(trial: Row, wins: int) -> None:
    if wins > trial.best_wins:
        trial.best_wins = wins
        for place in range(NUM_CARDS):
            trial.best_cards[place] = trial.cards[place]
