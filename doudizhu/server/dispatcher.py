"""All work that is too slow for the event loop: the agents' choices, and analysis.

Each player has a queue each for moves, bids and doubles, and analysis has its own. Every queue has
its own threads, so a quick answer shares the cores with searches but never waits behind them.
What needs torch is imported late, since the service of an exported player runs without it.
"""

import math
import sys
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeVar, cast

from doudizhu.agents.protocol import Bidder, rob_bidder
from doudizhu.errors import DoudizhuError
from doudizhu.game.auction import Auction, Doubling
from doudizhu.game.episode import Bid, Double, Episode, Event
from doudizhu.game.hand import Hand
from doudizhu.game.move import Move
from doudizhu.game.view import View
from doudizhu.server.batcher import Batcher, Capacity
from doudizhu.support.parallel import worker_count
from doudizhu.table.levels import Levels
from doudizhu.table.players import Player

Result = TypeVar("Result")


class Capacities(NamedTuple):
    quick: Capacity
    """For moves of agents that take a whole batch of this size. On one thread, bids and doubles."""
    slow: Capacity
    """For moves of other agents."""
    analysis: Capacity


def service_capacities() -> Capacities:
    """Short queues, since a program would rather be refused at once than answered late."""
    cores = worker_count(None)
    # A search fills the networks' calls by itself, so slow agents get no batches, but every core.
    slow = Capacity(threads=cores, batch=1, queue=16 * cores)
    # A network's call costs little more for many views than for one, so one thread does best.
    return Capacities(Capacity(threads=1, batch=64, queue=256), slow, analysis=slow)


def table_capacities() -> Capacities:
    """A game must go on however late, so only a flood of hints could fill a queue."""
    moves = Capacity(threads=worker_count(None), batch=20, queue=1000, patience=math.inf)
    return Capacities(moves, moves, analysis=moves._replace(batch=1, queue=sys.maxsize))


class _Queues:
    def __init__(self, player: Player, capacities: Capacities) -> None:
        is_quick = player.agent.deals_per_batch >= capacities.quick.batch
        self.moves = Batcher(player.moves, capacities.quick if is_quick else capacities.slow)
        bidder, words = rob_bidder(player.bidder), capacities.quick._replace(threads=1)
        self.bids = Batcher(partial(_bids, bidder), words)
        self.doubles = Batcher(bidder.double_batch, words)


class Dispatcher:
    """Its methods raise RefusalError if a queue is full or an agent fails."""

    def __init__(self, levels: Levels, capacities: Capacities) -> None:
        self._levels, self._capacities = levels, capacities
        self._queues: dict[int, _Queues] = {}  # by id, since a user's agent need not be hashable
        self._analysis = Batcher(_outcomes, capacities.analysis)

    async def move(self, player: Player, view: View) -> Move:
        return await self._queues_of(player).moves.ask(view)

    async def bid(self, player: Player, hand: Hand, auction: Auction) -> int:
        return await self._queues_of(player).bids.ask((hand, auction))

    async def double(self, player: Player, doubling: Doubling) -> bool:
        return bool(await self._queues_of(player).doubles.ask(doubling))

    async def choose(self, player: Player, game: Episode) -> Event:
        """For whoever's turn it is, from what that player may see."""
        if game.is_doubling:
            return Double(await self.double(player, game.doubling()))
        if game.state is None:
            assert game.auction
            return Bid(await self.bid(player, game.hand_of(game.auction.bidder), game.auction))
        from doudizhu.agents.search.agent import SearchAgent

        view = game.state.view()
        # A forced move need not queue behind searches. Other agents may count on every turn.
        if isinstance(player.agent, SearchAgent) and len(moves := view.legal_moves()) == 1:
            return moves[0]
        return await self.move(player, view)

    async def analyse(self, work: Callable[..., Result], *arguments: Any) -> Result:
        """Runs `work` when a core is free. A DoudizhuError from it reaches the caller as it is."""
        outcome = await self._analysis.ask(partial(work, *arguments))
        if isinstance(outcome, DoudizhuError):
            raise outcome
        return cast(Result, outcome)

    def _queues_of(self, player: Player) -> _Queues:
        if id(player) not in self._queues:
            self._queues[id(player)] = _Queues(player, self._capacities)
        return self._queues[id(player)]


def _bids(bidder: Bidder, questions: list[tuple[Hand, Auction]]) -> list[int]:
    """Raises DoudizhuError if one is illegal."""
    hands, auctions = zip(*questions, strict=True)
    bids = map(int, bidder.bid_batch(hands, auctions))
    return [auction.bid(bid).bids[-1] for auction, bid in zip(auctions, bids, strict=True)]


def _outcomes(jobs: list[Callable[[], object]]) -> list[object]:
    """A DoudizhuError is an answer, such as to an illegal move in a puzzle, and no failure."""
    outcomes = []
    for job in jobs:
        try:
            outcomes.append(job())
        except DoudizhuError as refused:
            outcomes.append(refused)
    return outcomes
