import json
from dataclasses import replace

import numpy as np

from doudizhu import Auction, Rules, load_bidder, write_records
from doudizhu.features.bids import OPEN_AUCTIONS, dealt_hand_input
from doudizhu.records.formats.store import pack
from doudizhu.training.supervised.bids import recorded_bids

FEW_TESTS = "checks=1", "check_deals=2", "final_deals=2", "opponent=rules", "device=cpu"


def test_each_bid_goes_with_its_players_hand_and_the_bids_before(generated):
    auctions = (3,), (1, 3), (0, 0, 1), (1, 2, 0), (2, 0, 0)
    records = [replace(game, bids=bids) for game, bids in zip(generated, auctions, strict=False)]
    turns = [(game, player) for game, bids in enumerate(auctions) for player in range(len(bids))]
    found = recorded_bids(pack(records), np.array([3 * game + player for game, player in turns]))
    hands = [records[game].episode().deal.hands[player].packed for game, player in turns]
    assert (found.hands == dealt_hand_input(np.array(hands))).all()
    assert list(found.auctions) == [OPEN_AUCTIONS[Auction(auctions[g][:p])] for g, p in turns]
    assert list(found.made) == [auctions[game][player] for game, player in turns]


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
