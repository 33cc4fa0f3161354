"""What every player implements."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from doudizhu.game.move import Move
from doudizhu.game.view import View, ViewBatch
from doudizhu.jit import Ints


class Agent(Protocol):
    """Chooses moves from views. Subclass it and write `act_batch`; `act` comes with it."""

    @abstractmethod
    def act_batch(self, views: ViewBatch, rng: np.random.Generator) -> Ints:
        """One legal move for each view, as `Move.cards.packed`: int64, shape [len(views)].

        The arena calls this from several threads at once. All chance must come from `rng`.
        """

    def act(self, view: View, rng: np.random.Generator | None = None) -> Move:
        """The move for one view."""
        if not view.legal_moves():
            view.check(Move.from_packed(0))  # raises: the game is over
        cards = self.act_batch(ViewBatch.of(view), rng or np.random.default_rng())
        return Move.from_packed(int(cards[0]))


class Team(Agent):
    """One agent for each seat."""

    def __init__(self, agents: Sequence[Agent]) -> None:
        self.agents = tuple(agents)

    def act_batch(self, views: ViewBatch, rng: np.random.Generator) -> Ints:
        moves = np.zeros(len(views), np.int64)
        for seat, agent in enumerate(self.agents):
            (seated,) = np.nonzero(views.rows["seat"] == seat)
            if len(seated):
                moves[seated] = agent.act_batch(views.take(seated), rng)
        return moves
