"""The agents that all tables share."""

from typing import NamedTuple

import numpy as np

from doudizhu.agents.protocol import Agent, Bidder
from doudizhu.agents.solver import Puzzle, solve
from doudizhu.analysis.advice import advise
from doudizhu.analysis.weighing import ANALYSIS_EFFORT
from doudizhu.errors import DoudizhuError, excerpt
from doudizhu.game.auction import Auction
from doudizhu.game.rules import Rules
from doudizhu.game.state import Game
from doudizhu.roster import BUNDLED, load_agent, load_bidder, load_search, usual_bidder

_OWN_LEVEL = "custom"


class Player(NamedTuple):
    name: str
    agent: Agent
    bidder: Bidder


class House:
    """A request names a level, never an agent: it must not reach a file or a command."""

    def __init__(self, spec: str, bidder: str | None, rules: Rules) -> None:
        self.rules = rules
        self.default_level = spec if spec in BUNDLED else _OWN_LEVEL
        specs = {name: name for name in BUNDLED if name != "random"} | {self.default_level: spec}
        chosen_bidder = load_bidder(bidder) if bidder else None
        self.players = {}
        for level, name in reversed(specs.items()):  # the user's first, to refuse it quickly
            agent = load_agent(name)
            self.players[level] = Player(name, agent, chosen_bidder or usual_bidder(agent))
        self.levels = list(specs)
        self.expert = self.players["search"]
        """Gives the hints, and is the rival in a challenge."""
        self.judge = load_search("search", ANALYSIS_EFFORT)

    def player(self, level: str | None) -> Player:
        if (level := level or self.default_level) not in self.players:
            raise DoudizhuError(
                f"unknown level {excerpt(level)}; choose from {', '.join(self.levels)}"
            )
        return self.players[level]

    def warm_up(self) -> None:
        """Compile the kernels now, and not in the middle of somebody's first game."""
        state = Game(self.rules).deal(seed=0)
        for player in self.players.values():
            player.agent.act(state.view(), np.random.default_rng(0))
            player.bidder.bid(state.deal.hands[0], Auction())
        advise(state.view(), self.judge)
        solve(Puzzle.of(state), effort=1)
