import functools
import random
from collections import Counter

import numpy as np
import pytest

from doudizhu import Auction, Deal, Hand, Rules, ViewBatch, load_agent
from doudizhu.agents.bots.logic_bidder import LogicBidder, logic_landlords
from doudizhu.arena.play import hold_auctions, play_deals
from doudizhu.game.deal import Stream, shuffled_deals
from doudizhu.game.packed.actions import NUM_ACTIONS
from doudizhu.tactics.splitting import BRANCH, MAX_BRANCHES, split_cost
from tests import reference


def fewest_plays(hand):
    return split_cost(hand.packed, np.ones(NUM_ACTIONS), np.empty(MAX_BRANCHES, BRANCH))


def logic_bid(hand, auction):
    return LogicBidder().bid_batch([hand], [auction])[0]


def test_random_plays_every_legal_move_equally_often(endgame):
    view = endgame(["3344", "5", "6"], 0)
    moves = load_agent("random").act_batch(ViewBatch.of(*[view] * 4000), np.random.default_rng(0))
    counts = Counter(moves.tolist())
    assert len(counts) == 4
    assert all(900 < count < 1100 for count in counts.values())


@pytest.mark.parametrize(
    ("to_beat", "expected"), [(None, "4"), ("5", "6"), ("55", "66"), ("22", "9999"), ("SB", "pass")]
)
def test_greedy_plays_the_smallest_move_that_fits(endgame, to_beat, expected):
    view = endgame(["4669999K", "3", "3"], 0, to_beat, played_by=2)
    assert str(load_agent("greedy").act(view)) == expected


@pytest.mark.parametrize(
    ("hand", "plays"),
    [("", 0), ("3", 1), ("SB", 1), ("34567789TJ", 2), ("33344456", 1), ("3344556789TJJJK", 3)],
)
def test_fewest_plays(hand, plays):
    assert fewest_plays(Hand.parse(hand)) == plays


def test_splitting_is_all_but_optimal():
    @functools.cache
    def optimum(hand):
        moves = (move for move in reference.leads(hand) if hand[0] in move)
        return 1 + min(optimum(reference.remove(hand, move)) for move in moves) if hand else 0

    rng, excess = random.Random(0), []
    for _ in range(200):
        hand = reference.ordered(rng.sample(reference.DECK[:36], 13))
        if max(Counter(hand).values()) < 4:  # the split keeps bombs whole on purpose
            excess.append(fewest_plays(Hand.parse(hand)) - optimum(hand))
    assert set(excess) <= {0, 1}
    assert sum(excess) <= 0.05 * len(excess)


@pytest.mark.parametrize(
    ("why", "hands", "seat", "to_beat", "played_by", "expected"),
    [
        ("goes out", ["3334", "5566", "778"], 0, None, None, "3334"),
        ("plays its sure winner first", ["3B", "52", "6S"], 0, None, None, "B"),
        ("keeps a chain whole", ["345679K", "4488TTJJQA2", "3355TTJJQA2"], 0, "4", 2, "9"),
        ("keeps a bomb", ["3467TTTT", "55889JJQKA2", "55669JJQKA2"], 0, "QQ", 2, "pass"),
        ("keeps its control card", ["3468TQ2", "55889JJQKAS", "55669JJQKAB"], 0, "3", 2, "4"),
        ("lets its partner win", ["345678", "4689KA2", "34TQ"], 1, "5", 2, "pass"),
        ("leaves a strong play alone", ["34567J", "4689", "34TQB"], 2, "2", 1, "pass"),
        ("overtakes to go out", ["345678", "K", "34TQ"], 1, "5", 2, "K"),
        ("feeds a partner's last card", ["44AAB", "33TTJJ", "5"], 1, None, None, "3"),
        ("leads no solo to a last card", ["K", "3578", "4699J"], 2, None, None, "99"),
        ("blocks a last card high", ["K", "3578", "469TJ"], 2, "5", 1, "J"),
    ],
)
def test_the_rule_bot(endgame, why, hands, seat, to_beat, played_by, expected):
    assert str(load_agent("rules").act(endgame(hands, seat, to_beat, played_by))) == expected, why


def test_the_rule_bot_finds_the_papers_cooperation(example_record):
    assert str(load_agent("rules").act(example_record.state(34).view())) == "3"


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


def test_logic_landlords_are_those_who_win_the_auction():
    deals = shuffled_deals(Stream.EVALUATION, 0, range(500))
    winners = [game.landlord for game in hold_auctions(deals, Rules(), [LogicBidder()] * 3)]
    assert set(winners) == {None, 0, 1, 2}
    assert logic_landlords(deals["hands"]).tolist() == [winner or 0 for winner in winners]


def test_hands_that_bid_higher_win_more():
    games = play_deals([load_agent("rules")] * 3, Rules(), Stream.EVALUATION, 0, range(4000))
    hands = [Deal.from_row(deal).hands[0] for deal in games.deals]
    bids = np.array([logic_bid(hand, Auction()) for hand in hands])
    win_rates = [(games.landlord_scores()[bids == bid] > 0).mean() for bid in range(4)]
    assert win_rates == sorted(win_rates)
    assert win_rates[0] < 0.4 < 0.6 < win_rates[3]
    assert {logic_bid(hand, Auction((2,))) for hand in hands} == {0, 3}
