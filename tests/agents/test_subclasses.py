"""Of `act` and `act_batch`, and their like, the one that the nearest class writes counts."""

import pytest

from doudizhu import (
    Agent,
    Auction,
    Bidder,
    Hand,
    RobBidder,
    Rules,
    duplicate_match,
    load_agent,
    load_bidder,
)

PLAYERS = """
    from doudizhu import Agent, RobBidder, load_agent
    class Parent({base}):
        def act_batch(self, views, rng):
            return load_agent("rules").act_batch(views, rng)
        def bid_batch(self, hands, auctions):
            return [0] * len(hands)
        def double_batch(self, doublings):
            return [False] * len(doublings)
    class Child(Parent):
        def act(self, view):
            return load_agent("greedy").act(view)
        def bid(self, hand, auction):
            return 3
        def double(self, doubling):
            return True
"""


class Parent(Agent):
    def act_batch(self, views, rng):
        return load_agent("rules").act_batch(views, rng)


class GreedyLandlord:
    def act(self, view):
        return super().act(view) if view.seat else load_agent("greedy").act(view)


class Child(Parent):
    def act(self, view):
        return super().act(view) if view.seat else load_agent("greedy").act(view)


class Mixed(GreedyLandlord, Parent):
    pass


class Grandchild(Child):
    def act_batch(self, views, rng):
        return super().act_batch(views, rng)


def points(agent):
    return duplicate_match(agent, load_agent("rules"), deals=20).points.tolist()


@pytest.mark.parametrize("kind", [Child, Mixed, Grandchild])
def test_a_subclasss_act_is_measured_and_may_ask_its_parent(kind):
    assert points(kind()) == points(load_agent("greedy+rules+rules")) != points(Parent())


def test_so_are_its_bid_and_double():
    class Timid(RobBidder):
        def bid_batch(self, hands, auctions):
            return [0] * len(hands)

        def double_batch(self, doublings):
            return [False] * len(doublings)

    class Bolder(Timid):
        def bid(self, hand, auction):
            return super().bid(hand, auction) + 1

        def double(self, doubling):
            return not super().double(doubling)

    assert Bolder().bid_batch([Hand.parse("3")], [Auction()]) == [1]
    assert Bolder().double_batch([None]) == [True]


@pytest.mark.parametrize("base", ["Agent, RobBidder", "Agent", "object"])
def test_the_same_by_name(write_code, base):
    name = f"python:{write_code(PLAYERS.format(base=base))}:Child"
    assert points(load_agent(name)) == points(load_agent("greedy"))
    assert load_bidder(name).bid(Hand.parse("3"), Auction()) == 3
    assert load_bidder(name).double(None) is True


def test_a_bidder_doubles_by_a_mixin_and_may_name_its_own_members_freely():
    class Doubles:
        def double(self, doubling):
            return self.robs()

    class Opens(Bidder):
        def bid(self, hand, auction):
            return auction.legal_bids()[-1]

        def robs(self):
            return True

    class Both(Opens, Doubles):
        pass

    def points_of(bidder):
        agent, rules = load_agent("rules"), Rules(auction="rob")
        bidders = bidder, load_bidder("logic")
        return duplicate_match(agent, agent, deals=5, rules=rules, bidders=bidders).points.tolist()

    assert (isinstance(Opens(), RobBidder), isinstance(Both(), RobBidder)) == (False, True)
    assert points_of(Both()) == points_of(load_bidder("always"))
