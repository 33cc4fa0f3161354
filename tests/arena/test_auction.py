import json

import pandas as pd
import pytest

from doudizhu import Auction, Bidder, Rules, duplicate_match, load_agent, load_bidder, read_records
from doudizhu.arena.config import EvaluateConfig

ROB, FIXED = Rules(auction="rob"), ("always", "never")


class Always(Bidder):
    def __init__(self, amount):
        self.amount = amount

    def bid_batch(self, hands, auctions):
        return [self.amount * (self.amount in auction.legal_bids()) for auction in auctions]


def test_equal_players_break_even_on_every_deal():
    bot, logic = load_agent("rules"), load_bidder("logic")
    result = duplicate_match(bot, bot, deals=200, bidders=(logic, logic))
    assert result.points.any()
    assert not result.points.sum(axis=1).any()


def test_whoever_always_bids_is_landlord_at_that_stake():
    agents = load_agent("rules"), load_agent("greedy")
    result = duplicate_match(*agents, deals=50, bidders=(Always(2), Always(0)))
    assert result.as_landlord.all()
    assert (result.points[:, 0] == 2 * duplicate_match(*agents, deals=50).points[:, 0]).all()
    assert result.summary()["peasants"] is None


def test_deals_that_all_pass_score_nothing():
    bot = load_agent("rules")
    summary = duplicate_match(bot, bot, deals=5, bidders=(Always(0), Always(0))).summary()
    assert (summary["wp"], summary["adp"], summary["landlord"]) == (None, 0, None)


def test_the_files_agree_with_the_games(cli, tmp_path):
    cli("evaluate", "agent=rules", "opponent=greedy", "auction=true", "deals=100", "out=m")
    rows = pd.read_csv(tmp_path / "m" / "games.csv")
    played = rows[rows.agent_role != "all passed"]
    assert 200 < len(played) < len(rows) == 300
    records = read_records(tmp_path / "m" / "games.jsonl")
    for row, record in zip(played.itertuples(), records, strict=True):
        auction, seat = Auction(record.bids), record.agents.index("rules")
        assert (auction.landlord + seat) % 3 == row.Index % 3
        assert record.state().scores(auction.stake)[seat] == row.agent_points
        assert record.moves[seat] == load_agent("rules").act(record.state(seat).view())
    result = json.loads((tmp_path / "m" / "result.json").read_text())
    assert (result["wp"], result["adp"]) == pytest.approx(
        (played.agent_won.mean(), rows.agent_points.mean())
    )


def test_who_always_robs_and_doubles_plays_for_that_much():
    agents, always, never = (load_agent("rules"), load_agent("greedy")), *map(load_bidder, FIXED)
    plain = duplicate_match(*agents, deals=20).points[:, 0]
    alone, contested = (
        duplicate_match(*agents, deals=20, rules=ROB, bidders=(always, other)).points[:, 0]
        for other in (never, always)
    )
    assert (alone == 2 * plain).all()  # stake 1, and the landlord doubles
    assert (contested == 8 * 4 * plain).all()  # three robberies, and all double


@pytest.mark.parametrize(("rival", "deals"), [("always", 200), ("never", 1000)])
@pytest.mark.parametrize("name", ["logic", "bidnet"])
def test_our_bidders_beat_the_fixed_ones_at_robbing(name, rival, deals):
    bot, bidders = load_agent("rules"), (load_bidder(name), load_bidder(rival))
    assert duplicate_match(bot, bot, deals=deals, rules=ROB, bidders=bidders).adp().low > 0


def test_the_files_of_a_match_by_robbing_agree_with_the_games(cli, tmp_path):
    cli("evaluate", "agent=rules", "opponent=greedy", "auction=rob", "deals=40", "out=m")
    rows = pd.read_csv(tmp_path / "m" / "games.csv").query("agent_role != 'all passed'")
    records = list(read_records(tmp_path / "m" / "games.jsonl"))
    for points, record in zip(rows.agent_points, records, strict=True):
        landlord, down, up = record.doubles
        each = record.score // 2 * 2 ** (sum(record.bids) - 1) * (1 + landlord)
        by_seat = each * (2 + down + up), -each * (1 + down), -each * (1 + up)
        assert (record.rules.auction, points) == ("rob", by_seat[record.agents.index("rules")])
    assert len({record.doubles for record in records}) > 2
    assert json.loads((tmp_path / "m" / "result.json").read_text())["auction"] == "rob"


@pytest.mark.parametrize(
    ("given", "meant"),
    [(True, True), ("points", True), ("yes", True), (1, True), ("off", False), ("ROB", "rob")],
)
def test_the_names_of_the_auction_setting(given, meant):
    config = EvaluateConfig("rules", "rules", 2, 0, 1, "cpu", auction=given)
    assert (config.auction, config.game_rules.auction == "rob") == (meant, meant == "rob")


def test_an_unknown_auction_is_refused(cli):
    outcome = cli("evaluate", "auction=grab")
    assert (outcome.code, "'grab'; choose from points, rob" in outcome.err) == (1, True)
