"""Playing games out in fixed batches, so that results do not depend on the number of workers."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import numpy as np

from doudizhu.agents.protocol import Agent
from doudizhu.errors import DoudizhuError, IllegalMoveError
from doudizhu.game.batch import GameBatch
from doudizhu.game.deal import Deal, Stream, shuffled_deals
from doudizhu.game.rules import Rules
from doudizhu.parallel import map_ahead, worker_count
from doudizhu.records.record import Record

Result = TypeVar("Result")

DEALS_PER_BATCH = 500


def play_deals(
    seats: Sequence[Agent], rules: Rules, stream: Stream, seed: int, indices: range
) -> GameBatch:
    """Play these deals to the end, with one agent for each seat."""
    games = GameBatch(shuffled_deals(stream, seed, indices), rules)
    rng = np.random.default_rng([stream, seed, indices.start])
    while not games.is_over:
        agent = seats[games.views().rows['seat'][0]]
        moves = agent.act_batch(games.views(), rng)
        try:
            games.play(moves)
        except DoudizhuError as error:
            raise IllegalMoveError(f"{type(agent).__name__} broke the rules: {error}") from None
    return games


def records_of(games: GameBatch, agents: tuple[str, ...]) -> Iterator[Record]:
    for game, deal in enumerate(games.deals):
        yield Record(Deal.from_row(deal), games.moves(game), games.rules, agents=agents)


def map_batches(
    play: Callable[[range], Result], deals: int, workers: int | None
) -> Iterator[Result]:
    """`play` of each batch of deal indices, in order."""
    firsts = range(0, deals, DEALS_PER_BATCH)
    batches = (range(first, min(first + DEALS_PER_BATCH, deals)) for first in firsts)
    return map_ahead(play, batches, worker_count(workers))
