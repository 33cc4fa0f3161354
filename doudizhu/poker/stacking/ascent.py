"""Steepest ascent on the cuts won, as Jeremy Kun used it to find the first optimal stackings."""

from collections.abc import Iterator

from doudizhu.cards.codes import NUM_CARDS
from doudizhu.poker.stacking.candidate import cuts_won, keep_if_best, swap
from doudizhu.support.jit import Row, kernel


def ascent_stages(tables: Row, candidate: Row, key: int) -> Iterator[None]:
    """A climb is quick and deterministic, so it is a single stage and ignores `key`."""
    _climb(tables, candidate)
    yield


@kernel
def _climb(tables: Row, candidate: Row) -> None:
    """Evaluate every swap of two cards and make the best, until none wins more cuts."""
    while candidate.best_wins < NUM_CARDS:
        most, best_first, best_second = candidate.best_wins, 0, 0
        for first in range(NUM_CARDS):
            for second in range(first + 1, NUM_CARDS):
                swap(tables, candidate, first, second)
                wins = cuts_won(tables, candidate)
                swap(tables, candidate, first, second)
                if wins > most:
                    most, best_first, best_second = wins, first, second
        if most == candidate.best_wins:
            return
        swap(tables, candidate, best_first, best_second)
        keep_if_best(candidate, most)
