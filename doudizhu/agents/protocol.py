"""What every player implements."""

import functools
import os
from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, Protocol, runtime_checkable

import numpy as np

from doudizhu.agents.answers import bids_one_by_one, doubles_one_by_one, moves_one_by_one
from doudizhu.errors import DoudizhuError
from doudizhu.game.auction import Auction, Doubling
from doudizhu.game.hand import Hand
from doudizhu.game.move import Move
from doudizhu.game.packed.engine import is_over
from doudizhu.game.view import View, ViewBatch
from doudizhu.support.jit import Ints


class Agent(Protocol):
    """Chooses moves from views. Subclass it and write `act` or `act_batch`; the other follows.

    Your own `act` may leave out `rng`.
    """

    deals_per_batch: int = 500
    """The most games that the arena plays at once with this agent. Slow agents ask for fewer."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if cls.act is not Agent.act and cls.act_batch is Agent.act_batch:
            cls.act_batch = moves_one_by_one  # type: ignore[method-assign, assignment]

    @abstractmethod
    def act_batch(self, views: ViewBatch, rng: np.random.Generator) -> Ints:
        """One legal move for each view, as `Move.cards.packed`: int64, shape [len(views)].

        The arena calls this from several threads at once. All chance must come from `rng`.
        """

    def act(self, view: View, rng: np.random.Generator | None = None) -> Move:
        """The move for one view."""
        if is_over(view.row):
            view.check(Move.from_packed(0))  # raises: the game is over
        cards = self.act_batch(ViewBatch.of(view), rng or _unseeded(os.getpid()))
        return Move.from_packed(int(cards[0]))


@runtime_checkable
class Bidder(Protocol):
    """Chooses bids. Subclass it and write `bid` or `bid_batch`; the other follows."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if cls.bid is not Bidder.bid and cls.bid_batch is Bidder.bid_batch:
            cls.bid_batch = bids_one_by_one  # type: ignore[method-assign, assignment]
        if hasattr(cls, "double") and not hasattr(cls, "double_batch"):  # so it is a RobBidder
            cls.double_batch = doubles_one_by_one  # type: ignore[attr-defined]

    @abstractmethod
    def bid_batch(self, hands: Sequence[Hand], auctions: Sequence[Auction]) -> list[int]:
        """One legal bid for each hand of 17 cards, whose turn it is in its auction."""

    def bid(self, hand: Hand, auction: Auction) -> int:
        return self.bid_batch([hand], [auction])[0]


@runtime_checkable
class RobBidder(Bidder, Protocol):
    """A bidder that is also asked to bid in a `RobAuction`, and to double.

    Write `double` or `double_batch`; the other follows.
    """

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if cls.double is not RobBidder.double and cls.double_batch is RobBidder.double_batch:
            cls.double_batch = doubles_one_by_one  # type: ignore[method-assign, assignment]

    @abstractmethod
    def double_batch(self, doublings: Sequence[Doubling]) -> list[bool]:
        """Whether each of these players doubles."""

    def double(self, doubling: Doubling) -> bool:
        return self.double_batch([doubling])[0]


class ForfeitError(DoudizhuError):
    """An outside program hung, crashed or cheated. In a match that costs it one game."""


class Team(Agent):
    """One agent for each seat."""

    def __init__(self, agents: Sequence[Agent]) -> None:
        self.agents = tuple(agents)
        self.deals_per_batch = min(agent.deals_per_batch for agent in agents)

    def act_batch(self, views: ViewBatch, rng: np.random.Generator) -> Ints:
        moves = np.zeros(len(views), np.int64)
        for seat, agent in enumerate(self.agents):
            (seated,) = np.nonzero(views.rows["seat"] == seat)
            if len(seated):
                moves[seated] = agent.act_batch(views.take(seated), rng)
        return moves


@functools.cache
def _unseeded(process: int) -> np.random.Generator:
    """Seeding costs a good part of a choice. A forked process must not repeat its parent's."""
    return np.random.default_rng()
