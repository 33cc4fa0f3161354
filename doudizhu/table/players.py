"""The agents that sit at a table."""

from typing import NamedTuple, Self

import numpy as np

from doudizhu.agents.protocol import Agent, Bidder
from doudizhu.game.episode import Bid, Episode, Event
from doudizhu.roster.loading import agent_of, bidder_of
from doudizhu.roster.specs import AgentSpec, BidderSpec


class Player(NamedTuple):
    """An agent for the cards and a bidder for the auction."""

    name: str
    agent: Agent
    bidder: Bidder

    @classmethod
    def load(cls, spec: AgentSpec, bidder: BidderSpec) -> Self:
        agent = agent_of(spec)
        return cls(str(spec), agent, bidder_of(bidder, spec, agent))

    def choose(self, game: Episode, rng: np.random.Generator | None = None) -> Event:
        """For whoever's turn it is, from what that player may see."""
        if game.state:
            return self.agent.act(game.state.view(), rng)
        assert game.auction
        return Bid(self.bidder.bid(game.hand_of(game.auction.bidder), game.auction))
