"""Asking any bidder for what comes before the first lead: bids in either auction, and doubles."""

from collections.abc import Sequence

from doudizhu.agents.protocol import Bidder, RobBidder
from doudizhu.game.auction import MAX_BID, Auction, Doubling, RobAuction
from doudizhu.game.episode import Bid, Double, Episode
from doudizhu.game.hand import Hand


def bid_or_double(bidder: Bidder, game: Episode) -> Bid | Double:
    """For whoever is to bid or to double, from what that player sees."""
    if game.is_doubling:
        return Double(rob_bidder(bidder).double(game.doubling()))
    assert game.auction
    return Bid(rob_bidder(bidder).bid(game.hand_of(game.auction.bidder), game.auction))


def rob_bidder(bidder: Bidder) -> RobBidder:
    """The bidder itself if it can double. Any other is taken to know only points."""
    return bidder if isinstance(bidder, RobBidder) else _ByPoints(bidder)


class _ByPoints(RobBidder):
    """Goes by the bid that the hand would open with: 1 calls, 2 robs, 3 robs again and doubles."""

    def __init__(self, bidder: Bidder) -> None:
        self._bidder = bidder

    def bid_batch(self, hands: Sequence[Hand], auctions: Sequence[Auction]) -> list[int]:
        asked = [Auction() if isinstance(auction, RobAuction) else auction for auction in auctions]
        return [
            int(bid > min(sum(auction.bids), MAX_BID - 1))
            if isinstance(auction, RobAuction)
            else bid
            for bid, auction in zip(self._bidder.bid_batch(hands, asked), auctions, strict=True)
        ]

    def double_batch(self, doublings: Sequence[Doubling]) -> list[bool]:
        hands = [doubling.dealt for doubling in doublings]
        return [bid == MAX_BID for bid in self._bidder.bid_batch(hands, [Auction()] * len(hands))]
