"""The agents and bidders that `python:` names stand for. Their failures become plain reports."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from doudizhu.agents.answers import (
    choices_at_once,
    choices_one_by_one,
    moves_at_once,
    moves_one_by_one,
)
from doudizhu.agents.protocol import Agent, Bidder, ByPoints, RobBidder, writes_batch
from doudizhu.errors import DoudizhuError
from doudizhu.game.auction import Auction, Doubling
from doudizhu.game.hand import Hand
from doudizhu.game.view import ViewBatch
from doudizhu.interop.onnx.agent import OnnxAgent
from doudizhu.support.jit import Ints
from doudizhu.user_code.failures import described, reported
from doudizhu.user_code.names import CodeName


def user_agent(name: CodeName, agent: Any) -> Agent:
    """`agent` is what the name gave. If it can also bid, so can the result."""
    if not _has(agent, "act"):
        if hasattr(agent, "state_dict"):
            raise DoudizhuError(
                f"{name} is a network; add the folder of its run, as in {name}:runs/mine,"
                " or name a function that returns a PlanesAgent of it"
            )
        raise DoudizhuError(f"{name} gives {described(agent)}, which has no act(view) method")
    return _UserPlayer(name, agent)


def user_bidder(name: CodeName, bidder: Any) -> Bidder:
    if not _has(bidder, "bid"):
        raise DoudizhuError(
            f"{name} gives {described(bidder)}, which has no bid(hand, auction) method"
        )
    return _UserPlayer(name, bidder).as_bidder()


def own_bidder(agent: Agent) -> Bidder | None:
    """That of an agent which bids for itself."""
    if isinstance(agent, _UserPlayer):
        return agent.as_bidder() if _has(agent.player, "bid") else None
    if isinstance(agent, OnnxAgent):
        return agent.bidder
    return agent if isinstance(agent, Bidder) else None


def unwrapped(agent: Agent) -> object:
    """What a `python:` name gave; for any other name, the agent itself."""
    return agent.player if isinstance(agent, _UserPlayer) else agent


def _has(player: object, method: str) -> bool:
    return hasattr(player, method) or hasattr(player, f"{method}_batch")


class _UserPlayer(Agent, RobBidder):
    """Asks any object by the methods that it has, and checks its answers."""

    def __init__(self, name: CodeName, player: Any) -> None:
        self._name, self.player = name, player
        self.deals_per_batch = getattr(player, "deals_per_batch", Agent.deals_per_batch)
        if type(self.deals_per_batch) is not int or self.deals_per_batch < 1:
            raise DoudizhuError(f"the deals_per_batch of {name} must be an int from 1 up")

    def as_bidder(self) -> RobBidder:
        return self if _has(self.player, "double") else ByPoints(self)

    def act_batch(self, views: ViewBatch, rng: np.random.Generator) -> Ints:
        ask = moves_at_once if writes_batch(type(self.player), "act") else moves_one_by_one
        with reported(f"{self._name} failed to move"):
            return ask(self.player, views, rng)

    def bid_batch(self, hands: Sequence[Hand], auctions: Sequence[Auction]) -> list[int]:
        return self._choices("bid", hands, auctions)

    def double_batch(self, doublings: Sequence[Doubling]) -> list[bool]:
        return self._choices("double", doublings)

    def _choices(self, method: str, *arguments: Sequence[Any]) -> list[Any]:
        ask = choices_at_once if writes_batch(type(self.player), method) else choices_one_by_one
        with reported(f"{self._name} failed to {method}"):
            return ask(self.player, method, *arguments)
