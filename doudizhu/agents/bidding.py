"""The paper's logic bid module: control cards and tidiness."""

from collections.abc import Sequence

from doudizhu.agents.protocol import Bidder
from doudizhu.game.auction import Auction
from doudizhu.game.hand import Hand
from doudizhu.game.splitting import fewest_plays

# Rounded from a linear fit of the landlord's wins in 30,000 games of the rule bot against itself.
_CONTROL_POINTS = {"B": 8, "S": 5, "2": 2, "A": 1}
_BOMB_POINTS = 4
_STRENGTH_FOR_BID = {1: 2, 2: 4, 3: 6}  # where that landlord wins about 50%, 60% and 65% of games


def hand_strength(hand: Hand) -> int:
    """Points for control cards and bombs, less a point for each play that the hand needs."""
    letters = str(hand)
    control = sum(_CONTROL_POINTS.get(letter, 0) for letter in letters)
    bombs = sum(letters.count(letter) == 4 for letter in set(letters))
    return control + _BOMB_POINTS * bombs - fewest_plays(hand)


def logic_bid(hand: Hand, auction: Auction) -> int:
    """What the 17 cards are worth, or 0 if the auction is already that high."""
    strength = hand_strength(hand)
    worth = max((bid for bid, needed in _STRENGTH_FOR_BID.items() if strength >= needed), default=0)
    return worth if worth in auction.legal_bids() else 0


class LogicBidder(Bidder):
    def bid_batch(self, hands: Sequence[Hand], auctions: Sequence[Auction]) -> list[int]:
        return list(map(logic_bid, hands, auctions))


def logic_auction(hands: Sequence[Hand]) -> Auction:
    """The finished auction if all three hands bid by logic."""
    auction = Auction()
    while not auction.is_over:
        auction = auction.bid(logic_bid(hands[auction.bidder], auction))
    return auction
