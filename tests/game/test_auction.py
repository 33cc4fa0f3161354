import itertools

from doudizhu import Auction, IllegalMoveError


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
