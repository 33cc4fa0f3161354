"""The bidding network's input, and the points of an auction at which somebody bids."""

from collections.abc import Iterator

import numpy as np

from doudizhu.features.encoding import CARD_CELLS, fill, fill_cards
from doudizhu.features.layout import Field, Layout
from doudizhu.features.selfplay.options import MAX_PLAYS
from doudizhu.game.auction import MAX_BID, Auction
from doudizhu.game.packed.actions import NUM_ACTIONS
from doudizhu.support.jit import Bits, Ints, kernel
from doudizhu.tactics.splitting import BRANCH, MAX_BRANCHES, split_cost

DEALT_HAND = Layout(
    Field("hand", CARD_CELLS, "Cards"),
    Field("plays", MAX_PLAYS, "Number: the fewest plays that empty the hand"),
)
_AT = DEALT_HAND.starts()


def _unfinished(auction: Auction) -> Iterator[Auction]:
    if not auction.is_over:
        yield auction
        for bid in auction.legal_bids():
            yield from _unfinished(auction.bid(bid))


OPEN_AUCTIONS = {auction: index for index, auction in enumerate(_unfinished(Auction()))}
"""The network answers for each of these ten at once."""
LEGAL_BIDS = np.array(
    [[bid in auction.legal_bids() for bid in range(MAX_BID + 1)] for auction in OPEN_AUCTIONS]
)


def dealt_hand_input(hands: Ints) -> Bits:
    """[N, DEALT_HAND.size], from packed hands of 17 cards."""
    cells = np.zeros((len(hands), DEALT_HAND.size), np.uint8)
    _encode_all(np.ascontiguousarray(hands), cells)
    return cells


@kernel
def _encode_all(hands: Ints, cells: Bits) -> None:
    stack, every_play = np.empty(MAX_BRANCHES, BRANCH), np.ones(NUM_ACTIONS)
    for index, hand in enumerate(hands):
        fill_cards(cells[index], _AT.hand, hand)
        fill(cells[index], _AT.plays, min(int(split_cost(hand, every_play, stack)), MAX_PLAYS))
