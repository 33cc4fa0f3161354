"""Every kind of bidder in the auction by robbing, and in the doubling."""

import pytest

from doudizhu import Auction, Bidder, Deal, Doubling, Hand, RobAuction, Rules, Seat, load_bidder
from doudizhu.agents.protocol import bid_or_double, rob_bidder
from doudizhu.game.episode import Bid, Double, Episode

STRONG, WEAK = Hand.parse("3456789JJJAA222SB"), Hand.parse("334456688899JJQQK")
PUBLIC = Hand.parse("TTT")
ROBBERIES = [RobAuction((1,) * count) for count in range(4)]


class Opens(Bidder):
    def __init__(self, amount):
        self.amount, self.asked = amount, []

    def bid(self, hand, auction):
        self.asked.append((hand, auction))
        return self.amount


@pytest.mark.parametrize(
    ("opening", "bids", "doubles"),
    [
        (0, [0, 0, 0, 0], False),
        (1, [1, 0, 0, 0], False),
        (2, [1, 1, 0, 0], False),
        (3, [1] * 4, True),
    ],
)
def test_a_bidder_that_knows_only_points_goes_by_its_opening_bid(opening, bids, doubles):
    bidder = rob_bidder(theirs := Opens(opening))
    assert bidder.bid_batch([WEAK] * 4, ROBBERIES) == bids
    assert bidder.double(Doubling(0, WEAK + PUBLIC, PUBLIC, RobAuction((1, 0, 0)))) is doubles
    assert set(theirs.asked) == {(WEAK, Auction())}


@pytest.mark.parametrize("name", ["logic", "bidnet"])
def test_a_strong_hand_robs_and_doubles_and_a_weak_one_does_neither(name):
    bidder, robbed = load_bidder(name), RobAuction((1, 1, 0, 0))
    assert bidder.bid_batch([STRONG] * 2 + [WEAK] * 2, ROBBERIES[:2] * 2) == [1, 1, 0, 0]
    doublings = [
        Doubling(player, hand + PUBLIC if player == 1 else hand, PUBLIC, robbed)
        for hand in (STRONG, WEAK)
        for player in (1, 2)
    ]
    assert bidder.double_batch(doublings) == [True, True, False, False]


def test_a_network_of_the_first_release_robs_by_its_opening_bids(fixture_dir):
    bidder = load_bidder(fixture_dir / "v1_bidder.safetensors")
    hands = [Deal.shuffled(0, index).hands[0] for index in range(20)]
    openings = bidder.bid_batch(hands, [Auction()] * 20)
    assert bidder.bid_batch(hands, [RobAuction((1,))] * 20) == [bid >= 2 for bid in openings]


def test_a_doubler_sees_its_own_cards_and_nobodys_choice():
    class Notes(Opens):
        def double(self, doubling):
            self.asked.append(doubling)
            return doubling.seat == Seat.DOWN

    deal, bidder, auction = Deal.shuffled(0), Notes(1), RobAuction((0, 1, 0))
    game = Episode.with_auction(deal, Rules(auction="rob"))
    for bid in auction.bids:
        game = game.after(Bid(bid))
    while game.is_doubling:
        game = game.after(bid_or_double(bidder, game))
    assert game.events[3:] == (Double(False), Double(True), Double(False))
    hands = {1: deal.hands[1] + deal.public, 2: deal.hands[2], 0: deal.hands[0]}
    assert bidder.asked == [Doubling(*own, deal.public, auction) for own in hands.items()]
