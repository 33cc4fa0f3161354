"""Measuring an agent on records or on packed games, a chunk at a time on several threads."""

import itertools
from collections.abc import Iterable

import numpy as np

from doudizhu.accuracy.comparison import Outcomes, compare
from doudizhu.accuracy.tally import Accuracy
from doudizhu.agents.protocol import Agent
from doudizhu.cards.shuffle import check_seed
from doudizhu.datasets.samples import Decisions, Games, Selection
from doudizhu.records.players import EVERYONE, PlayerFilter
from doudizhu.records.record import Record
from doudizhu.support.parallel import map_ahead, worker_count

_MOST_GAMES_PER_CHUNK = 50


def accuracy_on_records(
    agent: Agent,
    records: Iterable[Record],
    players: PlayerFilter = EVERYONE,
    seed: int = 0,
    workers: int | None = None,
) -> Accuracy:
    """On the turns of `players`. Raises DoudizhuError if they play in no game."""
    check_seed(seed)
    remaining, size = players.games(records), _chunk_size(agent)
    batches = iter(lambda: list(itertools.islice(remaining, size)), [])
    chunks = (Games.of(batch, players) for batch in batches)
    return _measure(agent, chunks, Selection(), seed, workers)


def accuracy_on_games(
    agent: Agent, games: Games, selection: Selection, workers: int | None
) -> Accuracy:
    size = _chunk_size(agent)
    chunks = (games.take(slice(first, first + size)) for first in range(0, len(games), size))
    return _measure(agent, chunks, selection, 0, workers)


def _chunk_size(agent: Agent) -> int:
    return min(agent.deals_per_batch, _MOST_GAMES_PER_CHUNK)


def _measure(
    agent: Agent, chunks: Iterable[Games], selection: Selection, seed: int, workers: int | None
) -> Accuracy:
    def work(numbered: tuple[int, Games]) -> tuple[Decisions, dict[str, Outcomes]]:
        number, games = numbered
        turns = games.decisions(selection)
        return turns, compare(agent, turns, np.random.default_rng([seed, number]))

    accuracy = Accuracy()
    for turns, outcomes in map_ahead(work, enumerate(chunks), worker_count(workers)):
        accuracy.add(turns, outcomes)
    return accuracy
