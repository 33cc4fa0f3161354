import json

import pytest
import safetensors.torch
import torch

from doudizhu import Auction, Hand, RobAuction, duplicate_match, load_agent, load_bidder
from doudizhu.features.bids import OPEN_AUCTIONS, WON_AUCTIONS
from doudizhu.models.config import BidderShape
from doudizhu.models.families.bidding import BidNetwork
from doudizhu.training.bidding import expected_gain

STRONG, WEAK = Hand.parse("3456789JJJAA222SB"), Hand.parse("334456688899JJQQK")


def test_a_bid_is_pushed_by_its_own_players_score():
    logits = torch.zeros(3, 1, len(OPEN_AUCTIONS), 4, requires_grad=True)
    answers = logits.masked_fill(
        BidNetwork(BidderShape(1, 1, robs=True)).is_illegal, -1e4
    ).log_softmax(3)
    gain, _ = expected_gain(Auction(), answers, torch.tensor([[-2.0], [0.0], [0.5]]))
    gain.backward()
    # After 1, 0 the last player gets +1 by passing, +1 by bidding 2 and +1.5 by bidding 3. That
    # point is reached a quarter of a third of the time, and each of its bids has a third.
    pushes = logits.grad[2, 0, OPEN_AUCTIONS[Auction((1, 0))]] * 12 * 3
    assert pushes.tolist() == pytest.approx([-1 / 6, 0, -1 / 6, 1 / 3], abs=1e-5)


def test_a_double_is_pushed_by_its_own_players_score():
    answers = torch.zeros(3, 1, len(OPEN_AUCTIONS), 4) + torch.tensor(0.5).log()
    doubles = torch.zeros(2, 3, 1, len(WON_AUCTIONS), 3, requires_grad=True)
    gain, _ = expected_gain(RobAuction(), answers, torch.tensor([[0.0], [2.0], [0.0]]), doubles)
    gain.backward()
    # One auction in 16 ends so, at stake 2. With the other's half a double, a peasant pays 3, and a
    # double adds as much again. At even chances, a logit moves the chance by a quarter.
    pushes = doubles.grad[:, :, 0, WON_AUCTIONS[RobAuction((1, 1, 0, 0))]] * 16 * 4
    found = {tuple(place): pushes[*place].item() for place in pushes.nonzero().tolist()}
    assert found == pytest.approx({(0, 1, 0): 6, (1, 2, 1): -3, (1, 0, 2): -3})


def test_a_run_learns_to_bid_and_resumes(cli, tmp_path):
    options = "steps=120 batch_size=128 checks=1 check_deals=10 final_deals=10 opponent=rules out=r"
    assert "play --bidder r" in cli("train", "method=bidding", *options.split()).out
    bidder = load_bidder(tmp_path / "r")
    assert [bidder.bid(hand, Auction()) for hand in (STRONG, WEAK)] == [3, 0]
    assert [bidder.bid(hand, RobAuction((1,))) for hand in (STRONG, WEAK)] == [1, 0]
    result = json.loads((tmp_path / "r" / "match" / "result.json").read_text())
    assert (result["bidder"], result["opponent_bidder"]) == ("r", "logic")
    assert "Resuming at step 120." in cli("train", "resume=r", "steps=122").err


def test_the_shipped_network_outbids_the_logic_module():
    player, bidders = load_agent("selfplay"), (load_bidder("bidnet"), load_bidder("logic"))
    assert duplicate_match(player, player, deals=1000, bidders=bidders).adp().value > 0


@pytest.mark.parametrize("optimizer", ["adamw", "muon"])
def test_the_chosen_optimizer_trains_the_hidden_matrices(cli, tmp_path, optimizer):
    options = "steps=2 batch_size=8 checks=1 check_deals=2 final_deals=2 opponent=rules out=r"
    assert cli("train", "method=bidding", f"optimizer={optimizer}", *options.split()).code == 0
    stored = safetensors.torch.load_file(tmp_path / "r" / "checkpoint.safetensors")
    assert ("bidder.trunk.0.weight/momentum" in stored) == (optimizer == "muon")
    assert "bidder.head.weight/exp_avg" in stored
