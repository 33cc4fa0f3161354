"""The agents that sit at a table."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from doudizhu.agents.bots.logic_bidder import LogicBidder
from doudizhu.agents.bots.rule_bot import RuleBot
from doudizhu.agents.protocol import Agent, Bidder, bid_or_double, rob_bidder
from doudizhu.game.episode import Double, Episode, Event
from doudizhu.game.move import Move
from doudizhu.game.view import View, ViewBatch
from doudizhu.roster.loading import agent_of, bidder_of
from doudizhu.roster.specs import AgentSpec, AutoBidder, BidderSpec
from doudizhu.roster.user_players import own_bidder


class Player(NamedTuple):
    """An agent for the cards and a bidder for the auction."""

    name: str
    agent: Agent
    bidder: Bidder

    @classmethod
    def load(cls, spec: AgentSpec, bidder: BidderSpec) -> Self:
        """Where `auto` means `bidnet`, it passes if its bid would gain nothing."""
        agent = agent_of(spec)
        chosen = bidder_of(bidder, spec, agent)
        is_own_choice = isinstance(chosen, LogicBidder) or own_bidder(agent) is not None
        if isinstance(bidder, AutoBidder) and not is_own_choice:
            from doudizhu.analysis.bids import SparingBidder  # it needs torch, and the bots do not

            chosen = SparingBidder(rob_bidder(chosen))
        return cls(str(spec), agent, chosen)

    def choose(self, game: Episode, rng: np.random.Generator | None = None) -> Event:
        """For whoever's turn it is, from what that player may see."""
        if game.state and not game.is_doubling:
            return self.agent.act(game.state.view(), rng)
        return bid_or_double(self.bidder, game)

    def moves(self, views: Sequence[View]) -> list[Move]:
        """In one call of the agent. Raises DoudizhuError if one is illegal."""
        packed = self.agent.act_batch(ViewBatch.of(*views), np.random.default_rng())
        moves = [Move.from_packed(int(cards)) for cards in packed]
        for view, move in zip(views, moves, strict=True):
            view.check(move)
        return moves


def played_out(game: Episode) -> tuple[Episode, range]:
    """A game past its auction that everybody has left, finished by `rules`, and those turns."""
    assert game.state
    first = len(game.state.moves)
    while game.is_doubling:
        game = game.after(Double(False))
    while game.state and not game.is_played_out:
        game = game.after(RuleBot().act(game.state.view()))
    assert game.state
    return game, range(first, len(game.state.moves))
