import itertools

import pytest

from doudizhu import Auction, IllegalMoveError, Rules
from doudizhu.game.auction import auction_of


def test_auctions():
    outcomes = {}
    for bids in itertools.chain.from_iterable(
        itertools.product(range(5), repeat=n) for n in range(5)
    ):
        try:
            auction = Auction(bids)
        except IllegalMoveError:
            continue
        if auction.is_over:
            outcomes["".join(map(str, bids))] = auction.landlord
    by_landlord = {
        None: "000",
        0: "3 200 100",
        1: "03 13 23 010 020 120",
        2: "001 002 003 012 013 023 102 103 123 203",
    }
    assert outcomes == {bids: seat for seat, text in by_landlord.items() for bids in text.split()}
    assert Auction((0, 0, 0)).legal_bids() == ()
    assert Auction((1, 2)).legal_bids() == (0, 3)


@pytest.mark.parametrize(
    ("bids", "speakers", "landlord", "stake"),
    [
        ((1, 0, 0), [0, 1, 2], 0, 1),
        ((0, 0, 1), [0, 1, 2], 2, 1),
        ((1, 1, 0, 0), [0, 1, 2, 0], 1, 2),
        ((1, 1, 1, 1), [0, 1, 2, 0], 0, 8),
        ((0, 1, 1, 1), [0, 1, 2, 1], 1, 4),
        ((0, 1, 1, 0), [0, 1, 2, 1], 2, 2),
        ((0, 0, 0), [0, 1, 2], None, 0),
    ],
)
def test_calling_and_robbing(bids, speakers, landlord, stake):
    *earlier, end = (auction_of(Rules(auction="rob"), bids[:n]) for n in range(len(bids) + 1))
    assert [(auction.bidder, auction.legal_bids()) for auction in earlier] == [
        (speaker, (0, 1)) for speaker in speakers
    ]
    assert (end.is_over, end.landlord, end.stake) == (True, landlord, stake)
    with pytest.raises(IllegalMoveError, match="the auction is over"):
        end.bid(1)
