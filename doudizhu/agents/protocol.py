"""What every player implements."""

import functools
import inspect
import os
from abc import abstractmethod
from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any, Protocol, runtime_checkable

import numpy as np

from doudizhu.agents.answers import choices_one_by_one, moves_one_by_one
from doudizhu.errors import DoudizhuError
from doudizhu.game.auction import MAX_BID, Auction, Doubling, RobAuction
from doudizhu.game.episode import Bid, Double, Episode
from doudizhu.game.hand import Hand
from doudizhu.game.move import Move
from doudizhu.game.packed.engine import is_over
from doudizhu.game.view import View, ViewBatch
from doudizhu.support.jit import Ints


def _bids_one_by_one(bidder: Any, hands: Sequence[Hand], auctions: Sequence[Auction]) -> list[int]:
    return choices_one_by_one(bidder, "bid", hands, auctions)


def _doubles_one_by_one(bidder: Any, doublings: Sequence[Doubling]) -> list[bool]:
    return choices_one_by_one(bidder, "double", doublings)


_ONE_BY_ONE = moves_one_by_one, _bids_one_by_one, _doubles_one_by_one


def writes_batch(player: type, name: str) -> bool:
    """Whether `act_batch` or its like speaks for the class: no subclass has overridden `act`."""
    return f"{name}_batch" in _own_methods(_writer(player, name))


def _writer(player: type, name: str) -> type:
    """The nearest class that writes the method `name` or its batched form."""
    pair = {name, f"{name}_batch"}
    return next((base for base in player.__mro__ if pair & _own_methods(base)), object)


def _own_methods(player: type) -> set[str]:
    methods = vars(player).items()
    return {name for name, method in methods if all(method is not one for one in _ONE_BY_ONE)}


def _complete(player: type, default: Callable[..., Any], one_by_one: Callable[..., Any]) -> None:
    """Give a class that writes one of `act` and `act_batch`, or their like, the other."""
    name, batch_name = default.__name__, f"{default.__name__}_batch"
    written = vars(_writer(player, name))
    if batch_name not in written:
        setattr(player, batch_name, one_by_one)
    elif name not in written and inspect.unwrap(getattr(player, name)) is default:
        # With this very batch method, or `super().act` in a subclass would come back to it.
        @functools.wraps(default)
        def single(self: object, *arguments: Any, **options: Any) -> Any:
            batch = written[batch_name].__get__(self, type(self))
            return default(SimpleNamespace(**{batch_name: batch}), *arguments, **options)

        setattr(player, name, single)


class Agent(Protocol):
    """Chooses moves from views. Subclass it and write `act` or `act_batch`; the other follows.

    Your own `act` may leave out `rng`.
    """

    deals_per_batch: int = 500
    """The most games that the arena plays at once with this agent. Slow agents ask for fewer."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        _complete(cls, Agent.act, moves_one_by_one)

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
        _complete(cls, Bidder.bid, _bids_one_by_one)
        if hasattr(cls, "double") and not writes_batch(cls, "double"):  # so it is a RobBidder
            cls.double_batch = _doubles_one_by_one  # type: ignore[attr-defined]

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
        _complete(cls, RobBidder.double, _doubles_one_by_one)

    @abstractmethod
    def double_batch(self, doublings: Sequence[Doubling]) -> list[bool]:
        """Whether each of these players doubles."""

    def double(self, doubling: Doubling) -> bool:
        return self.double_batch([doubling])[0]


def rob_bidder(bidder: Bidder) -> RobBidder:
    """The bidder itself if it can double. Any other is taken to know only points."""
    return bidder if isinstance(bidder, RobBidder) else ByPoints(bidder)


def bid_or_double(bidder: Bidder, game: Episode) -> Bid | Double:
    """For whoever is to bid or to double, from what that player sees."""
    if game.is_doubling:
        return Double(bool(rob_bidder(bidder).double_batch([game.doubling()])[0]))
    assert game.auction
    hand = game.hand_of(game.auction.bidder)
    return Bid(int(rob_bidder(bidder).bid_batch([hand], [game.auction])[0]))


class ByPoints(RobBidder):
    """Goes by the bid that the hand would open with: 1 calls, 2 robs, 3 robs again and doubles."""

    def __init__(self, bidder: Bidder) -> None:
        self._bidder = bidder

    def bid_batch(self, hands: Sequence[Hand], auctions: Sequence[Auction]) -> list[int]:
        asked = [Auction() if isinstance(auction, RobAuction) else auction for auction in auctions]
        return [
            int(bid > min(sum(auction.bids), MAX_BID - 1))
            if isinstance(auction, RobAuction)
            else bid
            for bid, auction in zip(self._bidder.bid_batch(hands, asked), auctions, strict=True)
        ]

    def double_batch(self, doublings: Sequence[Doubling]) -> list[bool]:
        hands = [doubling.dealt for doubling in doublings]
        return [bid == MAX_BID for bid in self._bidder.bid_batch(hands, [Auction()] * len(hands))]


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
