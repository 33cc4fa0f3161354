"""Steepest ascent on the cuts won, as Jeremy Kun used it to find the first optimal stackings."""

from collections.abc import Iterator

from doudizhu.cards.codes import NUM_CARDS
from doudizhu.poker.stacking.trial_deck import cuts_won, keep_if_best, swap
from doudizhu.support.jit import Row, kernel


def ascent_stages(tables: Row, trial: Row, key: int) -> Iterator[None]:
    """One climb is quick and leaves nothing to chance, so it is one stage and needs no key."""
    _climb(tables, trial)
    yield


@kernel
def _climb(tables: Row, trial: Row) -> None:
    """Score every swap of two cards in full and make the best, until none wins more cuts."""
    while trial.best_wins < NUM_CARDS:
        most, best_first, best_second = trial.best_wins, 0, 0
        for first in range(NUM_CARDS):
            for second in range(first + 1, NUM_CARDS):
                swap(tables, trial, first, second)
                wins = cuts_won(tables, trial)
                swap(tables, trial, first, second)
                if wins > most:
                    most, best_first, best_second = wins, first, second
        if most == trial.best_wins:
            return
        swap(tables, trial, best_first, best_second)
        keep_if_best(trial, most)
