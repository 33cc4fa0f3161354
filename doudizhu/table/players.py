"""The agents that sit at a table."""

from typing import NamedTuple, Self

import numpy as np

from doudizhu.agents.protocol import Agent, Bidder
from doudizhu.game.episode import Bid, Episode, Event
from doudizhu.roster.loading import bidder_for, load_agent


class Player(NamedTuple):
    """An agent for the cards and a bidder for the auction."""

    name: str
    agent: Agent
    bidder: Bidder

    @classmethod
    def load(cls, name: str, bidder: str) -> Self:
        agent = load_agent(name)
        return cls(name, agent, bidder_for(agent, bidder))

    def choose(self, game: Episode, rng: np.random.Generator | None = None) -> Event:
        """For whoever's turn it is, from what that player may see."""
        if game.state:
            return self.agent.act(game.state.view(), rng)
        assert game.auction
        return Bid(self.bidder.bid(game.hand_of(game.auction.bidder), game.auction))
