"""The agents and bidders that `python:` names stand for. Their failures become plain reports."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from doudizhu.agents.answers import (
    bids_at_once,
    bids_one_by_one,
    doubles_at_once,
    doubles_one_by_one,
    moves_at_once,
    moves_one_by_one,
)
from doudizhu.agents.protocol import Agent, Bidder, RobBidder, writes_batch
from doudizhu.errors import DoudizhuError
from doudizhu.game.auction import Auction, Doubling
from doudizhu.game.hand import Hand
from doudizhu.game.view import ViewBatch
from doudizhu.support.jit import Ints
from doudizhu.user_code.failures import described, reported
from doudizhu.user_code.names import CodeName


def user_agent(name: CodeName, agent: Any) -> Agent:
    """`agent` is what the name gave. If it can also bid, so can the result."""
    if not (hasattr(agent, "act") or hasattr(agent, "act_batch")):
        if hasattr(agent, "state_dict"):
            raise DoudizhuError(
                f"{name} is a network; add the folder of its run, as in {name}:runs/mine,"
                " or name a function that returns a PlanesAgent of it"
            )
        raise DoudizhuError(f"{name} gives {described(agent)}, which has no act(view) method")
    if not _bids(agent):
        return _UserAgent(name, agent)
    return _UserRobPlayer(name, agent) if _doubles(agent) else _UserPlayer(name, agent)


def user_bidder(name: CodeName, bidder: Any) -> Bidder:
    if not _bids(bidder):
        raise DoudizhuError(
            f"{name} gives {described(bidder)}, which has no bid(hand, auction) method"
        )
    return _UserRobBidder(name, bidder) if _doubles(bidder) else _UserBidder(name, bidder)


def _bids(player: object) -> bool:
    return hasattr(player, "bid") or hasattr(player, "bid_batch")


def _doubles(player: object) -> bool:
    return hasattr(player, "double") or hasattr(player, "double_batch")


class _UserAgent(Agent):
    def __init__(self, name: CodeName, player: Any) -> None:
        self._name, self._player = name, player
        self.deals_per_batch = getattr(player, "deals_per_batch", Agent.deals_per_batch)
        if type(self.deals_per_batch) is not int or self.deals_per_batch < 1:
            raise DoudizhuError(f"the deals_per_batch of {name} must be an int from 1 up")
        self._moves = moves_at_once if writes_batch(type(player), "act") else moves_one_by_one

    def act_batch(self, views: ViewBatch, rng: np.random.Generator) -> Ints:
        with reported(f"{self._name} failed to move"):
            return self._moves(self._player, views, rng)


class _UserBidder(Bidder):
    def __init__(self, name: CodeName, player: Any) -> None:
        self._name, self._player = name, player

    def bid_batch(self, hands: Sequence[Hand], auctions: Sequence[Auction]) -> list[int]:
        ask = bids_at_once if writes_batch(type(self._player), "bid") else bids_one_by_one
        with reported(f"{self._name} failed to bid"):
            return ask(self._player, hands, auctions)


class _UserRobBidder(_UserBidder, RobBidder):
    def double_batch(self, doublings: Sequence[Doubling]) -> list[bool]:
        ask = doubles_at_once if writes_batch(type(self._player), "double") else doubles_one_by_one
        with reported(f"{self._name} failed to double"):
            return ask(self._player, doublings)


class _UserPlayer(_UserAgent, _UserBidder):
    pass


class _UserRobPlayer(_UserAgent, _UserRobBidder):
    pass
