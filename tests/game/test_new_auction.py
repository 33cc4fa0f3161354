"""The manual's one step for adding an auction: a subclass, listed in `AUCTIONS`."""

import random

import pytest

from doudizhu import (
    Auction,
    Bidder,
    Deal,
    DoudizhuError,
    Rules,
    duplicate_match,
    load_agent,
    load_bidder,
    read_records,
)
from doudizhu.game.auction import AUCTIONS
from doudizhu.game.episode import Bid, Episode
from doudizhu.roster.specs import AgentSpec, parse_bidder
from doudizhu.table.history import OWNER
from doudizhu.table.levels import Levels
from doudizhu.table.players import Player
from doudizhu.table.setup import Setup
from doudizhu.table.snapshot import hint, snapshot
from doudizhu.table.table import Table
from doudizhu.terminal.game import TerminalGames

RULES = Rules(auction="doubling")


class Doubling(Auction):
    """Players 0, 1, 2 and 0 again say 1 or pass. Each 1 takes the lead and doubles the stake."""

    def legal_bids(self):
        return () if self.is_over else (0, 1)

    @property
    def bidder(self):
        return len(self.bids) % 3

    @property
    def stake(self):
        return 2 ** sum(self.bids) // 2

    @property
    def is_over(self):
        return len(self.bids) == 4

    @property
    def landlord(self):
        return next((turn % 3 for turn, bid in reversed([*enumerate(self.bids)]) if bid), None)


class Eager(Bidder):
    def bid_batch(self, hands, auctions):
        return [1] * len(hands)


@pytest.fixture(autouse=True)
def listed(monkeypatch):
    monkeypatch.setitem(AUCTIONS, "doubling", Doubling)


def test_views_carry_its_bids():
    game = Episode(Deal.shuffled(0), RULES, events=map(Bid, (1, 1, 0, 0)))
    view = game.state.view()
    assert (game.actors(), game.stake, game.turn) == ([0, 1, 2, 0], 2, 1)
    assert (view.bids, view.player) == ((1, 1, 0, 0), 1)


def test_the_arena_holds_it():
    agents = load_agent("rules"), load_agent("greedy")
    result = duplicate_match(*agents, deals=20, rules=RULES, bidders=(Eager(), Eager()))
    assert result.as_landlord.tolist() == [[True, False, False]] * 20
    assert (result.points[:, 0] == 8 * duplicate_match(*agents, deals=20).points[:, 0]).all()


def test_the_table_holds_it_and_saves_the_game(history):
    levels = Levels(AgentSpec.parse("greedy"), parse_bidder("logic"), RULES)
    table = Table.open(levels, Setup(deal=str(Deal.shuffled(0))), OWNER, random.Random(0))
    while not (shown := snapshot(table, 0))["result"]:
        if shown["game"]["words"]:
            table.say(0, "bid1")
        elif shown["has_step"]:
            table.apply_agents(levels.player(None).choose(table.game))
        else:
            table.play(0, hint(levels.player(None).choose(table.game), table.suited)["cards"])
    (record,) = read_records(history)
    assert (len(record.bids), record.bids[3], record.agents[0]) == (4, 1, "you (known deal)")
    assert record.episode().payoffs()[0] == shown["result"]["points"]


def test_the_terminal_holds_it(history, monkeypatch, capsys):
    answers = {"Your bid": "0", "Beat": "pass", "Another": "n"}
    monkeypatch.setattr(
        "builtins.input",
        lambda prompt: next(
            answer for start, answer in answers.items() if prompt.startswith(start)
        ),
    )
    games = TerminalGames(Player("rules", load_agent("rules"), Eager()), RULES, seed=0)
    games.play(None)
    (record,) = read_records(history)
    assert (len(record.bids), record.rules.auction) == (4, "doubling")
    assert f"You lose {-games.total}" in capsys.readouterr().out


def test_the_bidding_network_refuses_it_but_not_a_subclass_with_the_same_rules():
    class Mine(Auction):
        pass

    bidder, hand = load_bidder("bidnet"), Deal.shuffled(0).hands[0]
    assert bidder.bid(hand, Mine().bid(1)) == bidder.bid(hand, Auction().bid(1))
    with pytest.raises(DoudizhuError, match="only in the auction by points"):
        bidder.bid(hand, Doubling())
