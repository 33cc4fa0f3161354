"""The paper's logic bid module: control cards and tidiness."""

from collections.abc import Sequence

import numpy as np

from doudizhu.agents.protocol import Bidder
from doudizhu.cards.counts import at_least, count_of, size
from doudizhu.game.auction import Auction
from doudizhu.game.hand import Hand
from doudizhu.game.packed.actions import ACE, BIG_JOKER, NUM_ACTIONS, SMALL_JOKER, TWO
from doudizhu.support.jit import Ints, kernel
from doudizhu.tactics.splitting import BRANCH, MAX_BRANCHES, split_cost

# Rounded from a linear fit of the landlord's wins in 30,000 games of the rule bot against itself.
_CONTROL_POINTS = (BIG_JOKER, 8), (SMALL_JOKER, 5), (TWO, 2), (ACE, 1)
_BOMB_POINTS = 4
_STRENGTH_FOR_BID = 2, 4, 6  # 1, 2 and 3: where that landlord wins about 50%, 60% and 65% of games


class LogicBidder(Bidder):
    """Bids what the 17 cards are worth, or passes if the auction is already that high."""

    def bid_batch(self, hands: Sequence[Hand], auctions: Sequence[Auction]) -> list[int]:
        worths = _worths(np.array([hand.packed for hand in hands], np.int64)).tolist()
        return [
            worth if worth in auction.legal_bids() else 0
            for worth, auction in zip(worths, auctions, strict=True)
        ]


def logic_landlords(hands: Ints) -> Ints:
    """For [deals, players] packed hands: who wins if all bid by logic; the first, if all pass."""
    landlords: Ints = _worths(hands.flatten()).reshape(hands.shape).argmax(axis=1)
    return landlords


def _worths(hands: Ints) -> Ints:
    return np.searchsorted(_STRENGTH_FOR_BID, hand_strengths(hands), side="right")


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
