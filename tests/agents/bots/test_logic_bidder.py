import numpy as np
import pytest

from doudizhu import Auction, Deal, Hand, Rules, load_agent
from doudizhu.agents.bots.logic_bidder import LogicBidder
from doudizhu.arena.play import play_deals, seat_players
from doudizhu.game.deal import Stream, shuffled_deals


def logic_bid(hand, auction):
    return LogicBidder().bid_batch([hand], [auction])[0]


@pytest.mark.parametrize(
    ("hand", "bids", "expected"),
    [
        ("3456789TJJJAA22SB", (), 3),
        ("3456789TJJJAA22SB", (1, 2), 3),
        ("334467799TTQQKK58", (), 0),
    ],
)
def test_logic_bids(hand, bids, expected):
    assert logic_bid(Hand.parse(hand), Auction(bids)) == expected


def test_a_batch_of_auctions_ends_as_each_does_alone():
    deals = shuffled_deals(Stream.EVALUATION, 0, range(500))
    seated, winners = seat_players(deals, Rules(), [LogicBidder()] * 3), np.full(500, -1)
    winners[seated.kept] = seated.games.visible["landlord"]
    assert set(winners) == {-1, 0, 1, 2}
    for deal, winner in zip(map(Deal.from_row, deals), winners, strict=True):
        auction = Auction()
        while not auction.is_over:
            auction = auction.bid(logic_bid(deal.hands[auction.bidder], auction))
        assert auction.landlord == (None if winner < 0 else winner)


def test_hands_that_bid_higher_win_more():
    games = play_deals([load_agent("rules")] * 3, Rules(), Stream.EVALUATION, 0, range(4000))
    hands = [Deal.from_row(deal).hands[0] for deal in games.deals]
    bids = np.array([logic_bid(hand, Auction()) for hand in hands])
    has_won = games.games.states["hands"][:, 0] == 0
    win_rates = [has_won[bids == bid].mean() for bid in range(4)]
    assert win_rates == sorted(win_rates)
    assert win_rates[0] < 0.4 < 0.6 < win_rates[3]
    assert {logic_bid(hand, Auction((2,))) for hand in hands} == {0, 3}
