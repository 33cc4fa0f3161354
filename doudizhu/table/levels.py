"""The agents that all tables share."""

from typing import NamedTuple

import numpy as np

from doudizhu.agents.protocol import Agent, Bidder
from doudizhu.analysis.advice import advise
from doudizhu.analysis.evaluation import load_judge
from doudizhu.errors import DoudizhuError, Message, excerpt
from doudizhu.game.auction import Auction
from doudizhu.game.rules import Rules
from doudizhu.game.state import Game
from doudizhu.records.record import Record
from doudizhu.roster.loading import BUNDLED, bidder_for, load_agent
from doudizhu.tactics.solver import Puzzle, solve

_OWN_LEVEL = "custom"


class Player(NamedTuple):
    name: str
    agent: Agent
    bidder: Bidder


class House:
    """A request names a level, never an agent: it must not reach a file or a command."""

    def __init__(self, spec: str, bidder: str, rules: Rules) -> None:
        self.rules = rules
        self.default_level = spec if spec in BUNDLED else _OWN_LEVEL
        specs = {name: name for name in BUNDLED if name != "random"} | {self.default_level: spec}
        self.players = {}
        for level, name in reversed(specs.items()):  # the user's first, to refuse it quickly
            agent = load_agent(name)
            self.players[level] = Player(name, agent, bidder_for(agent, bidder))
        self.levels = list(specs)
        self.expert = self.players["search"]
        """Gives the hints, and is the rival in a challenge."""
        self.judge = load_judge()

    def player(self, level: str | None) -> Player:
        if (level := level or self.default_level) not in self.players:
            raise DoudizhuError(
                Message("unknown_level", name=excerpt(level), choices=", ".join(self.levels))
            )
        return self.players[level]

    def warm_up(self) -> None:
        """Compile the kernels now, and not in the middle of somebody's first game."""
        state, rng = Game(self.rules).deal(seed=0), np.random.default_rng(0)
        solve(Puzzle.of(state), effort=1)
        for name in ("greedy", "rules", "deeprocket", "search"):
            self.players[name].bidder.bid(state.deal.hands[0], Auction())
        while not state.is_over:  # a whole game, since some kernels are needed only later
            name = ("deeprocket", "search", "rules", "greedy")[len(state.moves) % 4]
            state = state.play(self.players[name].agent.act(state.view(), rng))
        advise(Record(state.deal, state.moves, self.rules).state(0).view(), self.judge)
