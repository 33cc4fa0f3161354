"""Optimal stackings, with which one seat wins outright at every cut: judging and finding them."""

import itertools
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, Self

from doudizhu.cards.card import Deck
from doudizhu.cards.codes import NUM_CARDS, decode
from doudizhu.cards.shuffle import check_seed, draw
from doudizhu.errors import DoudizhuError, excerpt
from doudizhu.poker.hands.lookup import lookup_tables
from doudizhu.poker.holdem.deal import Deal
from doudizhu.poker.limits import check_between, check_players
from doudizhu.poker.stacking.candidate import new_candidate
from doudizhu.poker.stacking.methods import annealing_stages, ascent_stages
from doudizhu.support.jit import Row
from doudizhu.support.parallel import worker_count
from doudizhu.support.progress import progress_bar

Method = Callable[[Row, Row, int], Iterator[None]]
"""Makes one attempt from the lookup tables, a candidate and a random key. Yields between stages."""

METHODS: dict[str, Method] = {"anneal": annealing_stages, "ascent": ascent_stages}
MAX_SECONDS = 604_800

_SECONDS_BETWEEN_UPDATES = 0.1


def check_seat(players: int, seat: int) -> None:
    check_players(players)
    check_between("the seat", seat + 1, 1, players)


@dataclass(frozen=True)
class Cuts:
    """The deal at each cut, from 0 cards moved to 51."""

    deals: tuple[Deal, ...]

    @classmethod
    def of(cls, deck: Deck, players: int) -> Self:
        return cls(tuple(Deal.from_deck(deck.cut(cut), players) for cut in range(len(deck))))

    def wins(self, seat: int) -> int:
        """The number of cuts that `seat` wins outright."""
        return sum(deal.winners() == (seat,) for deal in self.deals)


class Stacking(NamedTuple):
    deck: Deck
    wins: int
    """The cuts that the seat wins."""
    attempt: int
    """Which shuffle it came from, counting from 0."""


def find_stacking(
    players: int,
    seat: int,
    *,
    method: str = "anneal",
    seconds: float = 60,
    seed: int = 0,
    workers: int | None = None,
) -> Stacking:
    """The deck of the earliest attempt to succeed, or the best when time is up or at Ctrl-C.

    So a search that ends in time gives the same deck for any number of workers.
    """
    check_seat(players, seat)
    check_seed(seed)
    check_between("seconds", seconds, 0, MAX_SECONDS)
    if method not in METHODS:
        raise DoudizhuError(f"{excerpt(method)} is no method: choose {' or '.join(METHODS)}")
    workers = worker_count(workers)
    search = _Search(METHODS[method], players, seat, seed)
    with ThreadPoolExecutor(workers) as pool, progress_bar("Stacking", seconds) as update:
        started = time.monotonic()
        try:
            jobs = [pool.submit(search.work) for _ in range(workers)]
            with suppress(KeyboardInterrupt):
                while (spent := time.monotonic() - started) < seconds:
                    update(spent, f"the best deck wins {search.best.wins} of {NUM_CARDS} cuts")
                    if not wait(jobs, _SECONDS_BETWEEN_UPDATES).not_done:
                        break
        finally:
            search.stopped = True
    for job in jobs:
        job.result()
    return search.best


class _Search:
    """Hands out attempts to threads, and keeps the best deck."""

    def __init__(self, method: Method, players: int, seat: int, seed: int) -> None:
        self.stopped = False
        self._method, self._players, self._seat, self._seed = method, players, seat, seed
        self._attempts, self._lock = itertools.count(), threading.Lock()
        # One stage now compiles the kernels before the clock starts, and gives a first deck.
        self.best = next(self._stages(0))

    def work(self) -> None:
        while True:
            with self._lock:
                attempt = next(self._attempts)
            if self._can_skip(attempt):
                return
            for found in self._stages(attempt):
                with self._lock:
                    self.best = max(self.best, found, key=lambda each: (each.wins, -each.attempt))
                if self._can_skip(attempt):
                    return

    def _can_skip(self, attempt: int) -> bool:
        best = self.best
        return self.stopped or (best.wins == NUM_CARDS and best.attempt <= attempt)

    def _stages(self, attempt: int) -> Iterator[Stacking]:
        tables, key = lookup_tables(), draw(self._seed, attempt)
        candidate = new_candidate(tables, self._players, self._seat, draw(key, 0))
        for _ in self._method(tables, candidate, draw(key, 1)):
            yield Stacking(
                Deck(decode(candidate["best_cards"])), int(candidate["best_wins"]), attempt
            )
