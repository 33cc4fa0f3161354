import json
from dataclasses import replace

import numpy as np

from doudizhu import Auction, Hand, RobAuction, Rules, load_bidder, write_records
from doudizhu.arena.generate import generate_games
from doudizhu.features.bids import OPEN_AUCTIONS, dealt_hand_input
from doudizhu.records.formats.store import pack
from doudizhu.training.supervised.bids import recorded_bids

FEW_TESTS = "checks=1", "check_deals=2", "final_deals=2", "opponent=rules", "device=cpu"


def test_each_bid_goes_with_its_players_hand_and_the_bids_before(generated):
    auctions = [*map(Auction, [(3,), (1, 3), (0, 0, 1), (1, 2, 0), (2, 0, 0)])]
    auctions += map(RobAuction, [(0, 0, 1), (1, 1, 0, 0), (1, 1, 1, 0), (0, 1, 1, 1)])
    rules = {Auction: Rules(), RobAuction: Rules(auction="rob")}
    records = [
        replace(game, rules=rules[type(auction)], bids=auction.bids)
        for game, auction in zip(generated, auctions, strict=False)
    ]
    turns = [(game, turn) for game, one in enumerate(auctions) for turn in range(len(one.bids))]
    found = recorded_bids(pack(records), np.array([6 * game + turn for game, turn in turns]))
    before = [records[game].episode().rewound(turn) for game, turn in turns]
    hands = [game.hand_of(game.turn).packed for game in before]
    assert (found.hands == dealt_hand_input(np.array(hands))).all()
    assert list(found.auctions) == [OPEN_AUCTIONS[game.auction] for game in before]
    assert list(found.made) == [auctions[game].bids[turn] for game, turn in turns]


def test_a_network_that_robs_learns_recorded_robberies(cli, tmp_path):
    write_records(
        generate_games("rules", 40, 0, auction="rob", bidder="always"), tmp_path / "g.ddz"
    )
    options = "bidding.shape.robs=true records=g.ddz batch_size=32 steps=40 learning_rate=0.02"
    assert cli("train", "method=bidding", *options.split(), *FEW_TESTS, "out=r").code == 0
    weak = Hand.parse("334456688899JJQQK")
    assert load_bidder(tmp_path / "r").bid(weak, RobAuction((1, 1, 1))) == 1


def test_a_run_learns_the_chosen_players_bids(cli, tmp_path, generated):
    # Each opens with a bid of their own, and the second player then takes the game with 3.
    records = [
        replace(game, bids=(bid, 3), agents=("x", "y", name))
        for game in generated[:80]
        for name, bid in (("ann", 1), ("bob", 2))
    ]
    robbed = replace(generated[0], rules=Rules(auction="rob"), bids=(1, 0, 0))
    others = [replace(game, agents=("x", "y", "bob")) for game in (robbed, *generated[:2])]
    write_records([*records, *others], tmp_path / "games.jsonl")
    options = "method=bidding", "records=games.jsonl", "batch_size=32", "steps=30", *FEW_TESTS
    outcome = cli("train", *options, "player=bob", "out=r")
    assert "2 game(s) that have no bids" in outcome.err
    assert "1 game(s) that were bid by robbing" in outcome.err
    assert load_bidder(tmp_path / "r").bid(generated[-1].deal.hands[0], Auction()) == 2
    report = json.loads((tmp_path / "r" / "report.json").read_text())
    assert (report["games"], report["bid_accuracy"], report["selection_loss"] < 0.5) == (
        80,
        1,
        True,
    )


def test_records_without_bids_are_refused(cli, tmp_path, store):
    outcome = cli("train", "method=bidding", f"records={store}", *FEW_TESTS, "out=r")
    assert (outcome.code, "has bids by points" in outcome.err) == (1, True)
    assert not (tmp_path / "r").exists()
