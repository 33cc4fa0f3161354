"""Each level's queues: for moves, for bids, for doubles and for advice."""

from functools import partial
from typing import Any

from doudizhu.agents.auction import rob_bidder
from doudizhu.agents.protocol import Bidder
from doudizhu.agents.search.agent import SearchAgent
from doudizhu.analysis.advice import advise
from doudizhu.game.auction import Auction, Doubling
from doudizhu.game.hand import Hand
from doudizhu.game.move import Move
from doudizhu.game.view import View
from doudizhu.server.batcher import Batcher, Capacity
from doudizhu.support.parallel import worker_count
from doudizhu.table.levels import Levels

# A network's call costs little more for many views than for one, so one thread does best.
QUICK = Capacity(threads=1, batch=64, queue=256)
# A search fills the networks' calls by itself, so slow agents get no batches, but every core.
_SLOW_QUEUE_PER_CORE = 16


class Dispatcher:
    def __init__(self, levels: Levels) -> None:
        self._levels, cores = levels, worker_count(None)
        slow = Capacity(threads=cores, batch=1, queue=_SLOW_QUEUE_PER_CORE * cores)
        players = {level: levels.player(level) for level in levels.names}
        self._moves = {
            player.name: Batcher(
                player.moves,
                QUICK if player.agent.deals_per_batch >= QUICK.batch else slow,
            )
            for player in players.values()
        }
        bidders = {player.name: rob_bidder(player.bidder) for player in players.values()}
        self._bids = {name: Batcher(partial(_bids, bidders[name]), QUICK) for name in bidders}
        self._doubles = {name: Batcher(bidders[name].double_batch, QUICK) for name in bidders}
        self._advice = Batcher(_advice, slow)

    async def move(self, view: View, level: str | None) -> Move:
        return await self._moves[self._levels.player(level).name].ask(view)

    async def bid(self, hand: Hand, auction: Auction, level: str | None) -> int:
        return await self._bids[self._levels.player(level).name].ask((hand, auction))

    async def double(self, doubling: Doubling, level: str | None) -> bool:
        return await self._doubles[self._levels.player(level).name].ask(doubling)

    async def advice(self, view: View, level: str | None) -> dict[str, Any]:
        return await self._advice.ask((view, self._levels.analyst_at(level)))


def _bids(bidder: Bidder, questions: list[tuple[Hand, Auction]]) -> list[int]:
    hands, auctions = zip(*questions, strict=True)
    bids = bidder.bid_batch(hands, auctions)
    return [auction.bid(bid).bids[-1] for auction, bid in zip(auctions, bids, strict=True)]


def _advice(questions: list[tuple[View, SearchAgent]]) -> list[dict[str, Any]]:
    return [advise(view, analyst) for view, analyst in questions]
