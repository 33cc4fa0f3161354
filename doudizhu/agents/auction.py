"""Asking any bidder for what comes before the first lead: bids in either auction, and doubles."""

from collections.abc import Sequence

from doudizhu.agents.protocol import Bidder, RobBidder
from doudizhu.game.auction import MAX_BID, Auction, Doubling, RobAuction
from doudizhu.game.episode import Bid, Double, Episode
from doudizhu.game.hand import Hand


def bid_or_double(bidder: Bidder, game: Episode) -> Bid | Double:
    """For whoever is to bid or to double, from what that player sees."""
    return bids_or_doubles(bidder, [game])[0]


def bids_or_doubles(bidder: Bidder, games: Sequence[Episode]) -> Sequence[Bid | Double]:
    """In one call of the bidder, so the games must all be bidding, or all be doubling."""
    if games[0].is_doubling:
        doubles = rob_bidder(bidder).double_batch([game.doubling() for game in games])
        return [Double(bool(doubled)) for doubled in doubles]
    turns = [(game.hand_of(game.auction.bidder), game.auction) for game in games if game.auction]
    hands, auctions = map(list, zip(*turns, strict=True))
    return [Bid(int(bid)) for bid in rob_bidder(bidder).bid_batch(hands, auctions)]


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
