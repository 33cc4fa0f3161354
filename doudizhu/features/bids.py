"""The bidding network's inputs, and the points of an auction at which somebody bids or doubles."""

import numpy as np

from doudizhu.errors import DoudizhuError
from doudizhu.features.layout import CARD_CELLS, Field, Layout, fill, fill_cards
from doudizhu.features.selfplay.options import MAX_PLAYS
from doudizhu.game.auction import MAX_BID, Auction, RobAuction
from doudizhu.game.packed.actions import NUM_ACTIONS
from doudizhu.support.jit import Bits, Ints, kernel
from doudizhu.support.parallel import in_parts
from doudizhu.tactics.splitting import BRANCH, MAX_BRANCHES, split_cost

DEALT_HAND = Layout(
    Field("hand", CARD_CELLS, "Cards"),
    Field("plays", MAX_PLAYS, "Number: the fewest plays that empty the hand"),
)
DOUBLING = Layout(*DEALT_HAND.fields, Field("public", CARD_CELLS, "Cards"))
_AT = DOUBLING.starts()
PLAYS_CELLS = range(_AT.plays, _AT.public)
"""Of either input. They come from a search, which an exported graph cannot make."""

_BY_POINTS, _BY_ROBBING = list(Auction().branches()), list(RobAuction().branches())
_OPEN = [auction for auction in _BY_POINTS + _BY_ROBBING if not auction.is_over]
_WON = [auction for auction in _BY_ROBBING if auction.is_over and auction.stake]

OPEN_AUCTIONS = {auction: index for index, auction in enumerate(_OPEN)}
"""The network answers for all at once: ten by points, and then eleven by robbing."""
OPEN_BY_POINTS = sum(not auction.is_over for auction in _BY_POINTS)
LEGAL_BIDS = np.array(
    [[bid in auction.legal_bids() for bid in range(MAX_BID + 1)] for auction in OPEN_AUCTIONS]
)
WON_AUCTIONS: dict[Auction, int] = {auction: index for index, auction in enumerate(_WON)}
"""The eleven by robbing that a doubling follows. The first is a call after two passes."""


def known_auction(auction: Auction, robs: bool) -> Auction:
    """Its equal in OPEN_AUCTIONS. A subclass with the same legal bids counts as the same."""
    for kind in (Auction, RobAuction) if robs else (Auction,):
        if type(auction).legal_bids is kind.legal_bids:
            return kind(auction.bids)
    known = "the auction by points" + ", or by robbing" * robs
    raise DoudizhuError(f"this network can bid only in {known}")


def dealt_hand_input(hands: Ints) -> Bits:
    """[N, DEALT_HAND.size], from packed hands of 17 cards."""
    return np.ascontiguousarray(doubling_input(hands, np.zeros_like(hands))[:, : DEALT_HAND.size])


def doubling_input(hands: Ints, public: Ints) -> Bits:
    """[N, DOUBLING.size], from packed cards. A landlord's hand includes the public ones."""
    cells = np.zeros((len(hands), DOUBLING.size), np.uint8)
    in_parts(
        _encode_all, len(hands), np.ascontiguousarray(hands), np.ascontiguousarray(public), cells
    )
    return cells


@kernel
def _encode_all(first: int, stop: int, hands: Ints, public: Ints, cells: Bits) -> None:
    stack, every_play = np.empty(MAX_BRANCHES, BRANCH), np.ones(NUM_ACTIONS)
    for index in range(first, stop):
        hand = hands[index]
        fill_cards(cells[index], _AT.hand, hand)
        fill(cells[index], _AT.plays, min(int(split_cost(hand, every_play, stack)), MAX_PLAYS))
        fill_cards(cells[index], _AT.public, public[index])
