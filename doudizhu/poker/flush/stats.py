"""The counters of many games of Three Card Flush."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from doudizhu.cards.shuffle import check_seed
from doudizhu.poker.flush.game import FlushGame
from doudizhu.poker.flush.players import Players
from doudizhu.poker.flush.rules import COUNTERS, count_game
from doudizhu.poker.intervals import Interval, mean_interval
from doudizhu.poker.limits import check_between
from doudizhu.support.jit import Row
from doudizhu.support.parallel import map_ahead, worker_count
from doudizhu.support.progress import progress_bar

MAX_GAMES = 1_000_000_000


@dataclass(frozen=True)
class FlushStats:
    wins: tuple[int, ...]
    both_flush: int
    games_by_turns: tuple[int, ...]

    @classmethod
    def simulate(cls, players: Players, games: int, seed: int, workers: int | None = None) -> Self:
        check_between("games", games, 1, MAX_GAMES)
        check_seed(seed)

        def play_batch(start: int) -> Row:
            return players.count_games(seed, range(start, min(start + size, games)))

        batches, size = [], players.games_per_batch
        with progress_bar("Playing", games) as update:
            for counters in map_ahead(play_batch, range(0, games, size), worker_count(workers)):
                batches.append(counters)
                update(done := min(len(batches) * size, games), f"{done:,} games")
        return cls._total(batches)

    @classmethod
    def of(cls, played: FlushGame) -> Self:
        counters: Row = np.zeros(1, COUNTERS)[0]
        count_game(counters, played.row)
        return cls._total([counters])

    @classmethod
    def _total(cls, batches: list[Row]) -> Self:
        wins, both_flush, games_by_turns = (
            np.sum([counters[name] for counters in batches], axis=0).tolist()
            for name in ("wins", "both_flush", "games_by_turns")
        )
        return cls(tuple(wins), both_flush, tuple(games_by_turns))

    @property
    def games(self) -> int:
        return sum(self.games_by_turns)

    @property
    def turns(self) -> int:
        return sum(turns * games for turns, games in enumerate(self.games_by_turns))

    @property
    def draws(self) -> int:
        return self.games - sum(self.wins)

    @property
    def turns_interval(self) -> Interval:
        """For the mean turns of a game."""
        return mean_interval(range(1, len(self.games_by_turns)), self.games_by_turns[1:])
