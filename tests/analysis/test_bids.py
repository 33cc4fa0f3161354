import json

import numpy as np
import pytest

from doudizhu import Auction, Deal, Hand, Rules, load_agent, load_bidder
from doudizhu.agents.protocol import bid_or_double
from doudizhu.analysis import bids
from doudizhu.analysis.known_game import KnownGame
from doudizhu.analysis.review import grade_auction
from doudizhu.game.episode import Bid, Episode
from doudizhu.game.scoring import SEAT_SHARES, with_doubles
from doudizhu.roster.specs import AgentSpec, AutoBidder, parse_bidder
from doudizhu.table.players import Player

WEAK, STRONG = "3344667889TTJJQQK", "34678TJJQKAAA22SB"


@pytest.fixture(scope="module")
def analyst():
    return load_agent("search:32")


def advice(cli, hand, *options):
    return json.loads(cli("advise", "--hand", hand, *options, "--json").out)


def test_a_weak_hand_passes_though_a_bid_of_one_is_worth_the_same(cli):
    first, second, *_, last = advice(cli, WEAK, "--bid")["bids"]
    assert (first["bid"], second["bid"], second["too_close"]) == (0, 1, True)
    assert (last["bid"], last["too_close"], last["score"] < first["score"] - 2) == (3, False, True)
    assert "Advice: pass. Nothing else" in cli("advise", "--hand", WEAK, "--bid").out


def test_a_pass_is_not_advised_where_a_lower_bid_clearly_gains_on_it():
    """The bid of three scores most, but its stake makes its margin too wide to tell."""
    deals, luck = bids._Deals(0, Hand.parse(WEAK), Hand(), Auction(), 4), np.array([1, -1, 1, -1])
    scores = {0: 0 * luck, 1: 0.3 + 0 * luck, 3: 0.4 + luck}
    assert bids.ChoiceEvaluation("bid", deals, scores).choices == [3, 1, 0]
    del scores[1]
    assert bids.ChoiceEvaluation("bid", deals, scores).choices == [0, 3]


def test_a_strong_hand_bids_robs_and_doubles(cli):
    assert [one["bid"] for one in advice(cli, STRONG, "--bid", "--bids", "1")["bids"]] == [3, 2, 0]
    assert (
        "Advice: rob." in cli(*f"advise --hand {STRONG} --bid --bids 1 --auction rob".split()).out
    )
    doubling = ["--double", "--seat", "up", "--public", "55K", "--bids", "call,pass,pass"]
    doubled, plain = advice(cli, STRONG, *doubling)["doubles"]
    assert (doubled["double"], doubled["score"]) == (True, pytest.approx(2 * plain["score"], 0.01))
    assert advice(cli, WEAK, *doubling)["doubles"][0]["double"] is False


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        (f"--hand {WEAK} --bid --bids 3", "the auction is over"),
        ("--hand 345 --bid", "a bidder holds 17 cards"),
        (f"--hand {WEAK} --bid --moves 33", "--moves does not go with --bid"),
        (f"--hand {WEAK}", "give your --seat"),
    ],
)
def test_a_question_that_fits_no_game_is_refused(cli, options, reason):
    assert reason in cli("advise", *options.split()).err


@pytest.mark.parametrize("rules", [Rules(), Rules(auction="rob")], ids=["points", "rob"])
def test_a_score_is_the_mean_over_auctions_that_are_held_one_by_one(rules, monkeypatch):
    """The critic is replaced by the number of twos that the landlord holds."""
    analyst, bidder, hand = load_agent("search:3"), load_bidder("bidnet"), Hand.parse(STRONG)

    def twos(states):
        counts = [str(Hand(packed)).count("2") for packed in states["hands"][:, 0].tolist()]
        return np.column_stack([counts, counts])

    def score(deal, bid):
        game = Episode.with_auction(deal, rules).after(Bid(bid))
        while game.is_bidding or game.is_doubling:
            game = game.after(bid_or_double(bidder, game))
        if game.is_passed_out:
            return 0
        shares = with_doubles(SEAT_SHARES, game.state.doubles or [0] * 3)
        return game.stake * shares[game.seat_of(0)] * str(game.state.hands[0]).count("2")

    monkeypatch.setattr(analyst, "landlord_values", twos)
    deals = list(map(Deal.from_row, bids._shuffled(0, hand, Hand(), 24)))
    opening = Episode(deals[0], rules).auction
    for option in bids.evaluate_bids(hand, opening, analyst).summary():
        expected = np.mean([score(deal, option["bid"]) for deal in deals])
        assert option["score"] == pytest.approx(expected, abs=0.001)


def test_a_bid_before_makes_the_same_hand_worth_less(analyst):
    def score_of_three(*earlier):
        evaluation = bids.evaluate_bids(Hand.parse("3456799TJQKAA22KB"), Auction(earlier), analyst)
        return next(one["score"] for one in evaluation.summary() if one["bid"] == 3)

    assert score_of_three(0, 0) > score_of_three(1, 2) + 0.5


def test_the_agents_at_a_table_pass_where_bidnet_bids_for_nothing():
    def openings(bidder):
        player = Player.load(AgentSpec.parse("level1"), bidder)
        return [player.bidder.bid(Hand.parse(hand), Auction()) for hand in (WEAK, STRONG)]

    assert (openings(AutoBidder()), openings(parse_bidder("bidnet"))) == ([0, 3], [1, 3])


def test_a_review_grades_the_bids_and_doubles_of_the_hands_that_it_knows(analyst):
    hands, public = [Hand.parse(WEAK), Hand(), Hand()], Hand.parse("345")
    rules, doubles = Rules(auction="rob"), [True, False, False]
    game = KnownGame.from_hands(hands, public, [], rules, [1, 1, 0, 1], doubles)
    call, rob, _, rob_back, double, *others = grade_auction(game, analyst)
    assert (call["seat"], call["bids"][0]["bid"], call["loss"] > 0.5) == ("landlord", 0, True)
    assert (rob_back["after"], rob_back["grade"]) == ((1, 1, 0), "blunder")
    assert (double["grade"], double["hand"]) == ("blunder", "33344456678" + "89TTJJQQK")
    assert [(one["grade"], "hand" in one) for one in (rob, *others)] == [("unknown", False)] * 3
