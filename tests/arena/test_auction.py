import json

import pandas as pd
import pytest

from doudizhu import Auction, Bidder, duplicate_match, load_agent, load_bidder, read_records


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
