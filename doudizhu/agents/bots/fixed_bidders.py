"""Bidders that never look at their cards, to measure others against."""

from collections.abc import Sequence

from doudizhu.agents.protocol import RobBidder
from doudizhu.game.auction import Auction, Doubling
from doudizhu.game.hand import Hand


class AlwaysBidder(RobBidder):
    """Bids the most, so it calls and robs whenever it may, and doubles."""

    def bid_batch(self, hands: Sequence[Hand], auctions: Sequence[Auction]) -> list[int]:
        return [max(auction.legal_bids()) for auction in auctions]

    def double_batch(self, doublings: Sequence[Doubling]) -> list[bool]:
        return [True] * len(doublings)


class NeverBidder(RobBidder):
    def bid_batch(self, hands: Sequence[Hand], auctions: Sequence[Auction]) -> list[int]:
        return [0] * len(auctions)

    def double_batch(self, doublings: Sequence[Doubling]) -> list[bool]:
        return [False] * len(doublings)
