"""The paper's logic bid module: control cards and tidiness."""

from bisect import bisect_right
from collections.abc import Sequence

import numpy as np

from doudizhu.agents.protocol import RobBidder
from doudizhu.cards.counts import at_least, count_of, size
from doudizhu.game.auction import Auction, Doubling, RobAuction
from doudizhu.game.hand import Hand
from doudizhu.game.packed.actions import ACE, BIG_JOKER, NUM_ACTIONS, SMALL_JOKER, TWO
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.game.seat import Seat
from doudizhu.support.jit import Ints, kernel
from doudizhu.tactics.splitting import BRANCH, MAX_BRANCHES, split_cost

# Rounded from a linear fit of the landlord's wins in 30,000 games of the rule bot against itself.
_CONTROL_POINTS = (BIG_JOKER, 8), (SMALL_JOKER, 5), (TWO, 2), (ACE, 1)
_BOMB_POINTS = 4
_STRENGTH_FOR_BID = 2, 4, 6  # 1, 2 and 3: where that landlord wins about 50%, 60% and 65% of games
# Rounded from best responses to itself by expected score, in 30,000 deals that the rule bot played
# out with each player as landlord.
_STRENGTH_TO_TAKE = 0, 3, 9, 9  # by how often somebody has called or robbed
_LANDLORD_DOUBLES = 2, 5, 10  # by how many peasants called or robbed
_PEASANT_DOUBLES = 5


class LogicBidder(RobBidder):
    """Bids what the 17 cards are worth, or passes if the auction is already that high."""

    def bid_batch(self, hands: Sequence[Hand], auctions: Sequence[Auction]) -> list[int]:
        return [_bid(*turn) for turn in zip(_strengths(hands), auctions, strict=True)]

    def double_batch(self, doublings: Sequence[Doubling]) -> list[bool]:
        strengths = _strengths([doubling.hand for doubling in doublings])
        return [_doubles(*turn) for turn in zip(strengths, doublings, strict=True)]


def _bid(strength: int, auction: Auction) -> int:
    if isinstance(auction, RobAuction):
        return int(strength >= _STRENGTH_TO_TAKE[sum(auction.bids)])
    worth = bisect_right(_STRENGTH_FOR_BID, strength)
    return worth if worth in auction.legal_bids() else 0


def _doubles(strength: int, doubling: Doubling) -> bool:
    if doubling.seat != Seat.LANDLORD:
        return strength >= _PEASANT_DOUBLES
    bidders = sum(map(bool, doubling.auction.bids[:NUM_SEATS]))
    return strength >= _LANDLORD_DOUBLES[max(bidders - 1, 0)]


def _strengths(hands: Sequence[Hand]) -> list[int]:
    strengths: list[int] = hand_strengths(
        np.array([hand.packed for hand in hands], np.int64)
    ).tolist()
    return strengths


@kernel
def hand_strengths(hands: Ints) -> Ints:
    """Points for control cards and bombs, less a point for each play that the hand needs."""
    every_play, stack = np.ones(NUM_ACTIONS), np.empty(MAX_BRANCHES, BRANCH)
    strengths = np.empty_like(hands)
    for place, hand in enumerate(hands):
        strength = _BOMB_POINTS * size(at_least(hand, 4))
        for rank, points in _CONTROL_POINTS:
            strength += points * count_of(hand, rank)
        strengths[place] = strength - int(split_cost(hand, every_play, stack))
    return strengths
