"""The agent and the bidder of every model family."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from doudizhu.agents.protocol import Agent, Bidder, RobBidder
from doudizhu.game.auction import Auction, Doubling
from doudizhu.game.hand import Hand
from doudizhu.game.packed.batch import HAS_CHOICE, forced_moves
from doudizhu.game.view import ViewBatch
from doudizhu.models import ragged
from doudizhu.models.evaluator import Evaluator
from doudizhu.models.family import BidModel, CardModel, Options
from doudizhu.support.jit import Ints
from doudizhu.support.sampling import Floats


class MoveProbabilities(NamedTuple):
    """The moves of some views, end to end."""

    cards: Ints
    log_probabilities: Floats
    owners: Ints
    """The view of each move, ascending."""


class NetworkAgent(Agent):
    """Plays the move that its policy finds likeliest. A forced move never reaches the network."""

    def __init__(self, model: CardModel, *, low_precision: bool = False) -> None:
        self.model = model
        self.evaluator = Evaluator(model.device, low_precision=low_precision)

    def act_batch(self, views: ViewBatch, rng: np.random.Generator) -> Ints:
        return self.best_moves(views)

    def best_moves(self, views: ViewBatch) -> Ints:
        moves = forced_moves(views)
        shortlist = partial(self.model.shortlist, evaluator=self.evaluator)
        for places, options, logits in self._scored(shortlist, views, moves == HAS_CHOICE):
            moves[places] = options.moves(ragged.argmax(logits, options.owners))
        return moves

    def move_probabilities(self, views: ViewBatch) -> MoveProbabilities:
        moves = forced_moves(views)
        (forced,) = np.nonzero(moves != HAS_CHOICE)
        parts = [MoveProbabilities(moves[forced], np.zeros(len(forced), np.float32), forced)]
        for places, options, logits in self._scored(self.model.options, views, moves == HAS_CHOICE):
            cards, owners = options.moves(np.arange(len(logits))), options.owners
            log_probabilities = ragged.log_softmax_of_array(np.nan_to_num(logits), owners)
            parts.append(MoveProbabilities(cards, log_probabilities, places[owners]))
        cards, log_probabilities, owners = map(np.concatenate, zip(*parts, strict=True))
        order = np.argsort(owners, kind="stable")
        return MoveProbabilities(cards[order], log_probabilities[order], owners[order])

    def _scored(
        self,
        options_of: Callable[[ViewBatch], Options],
        views: ViewBatch,
        has_choice: NDArray[np.bool_],
    ) -> Iterator[tuple[Ints, Options, Floats]]:
        """For each call of the network: the places of its views, their options and the logits."""
        (places,) = np.nonzero(has_choice)
        for call in self.evaluator.calls(len(places)):
            options = options_of(views.take(places[call]))
            logits = self.evaluator.infer(self.model.option_logits, options.inputs)
            yield places[call], options, logits


class NetworkBidder(Bidder):
    def __init__(self, model: BidModel) -> None:
        self._model, self._evaluator = model, Evaluator(model.device)

    def bid_batch(self, hands: Sequence[Hand], auctions: Sequence[Auction]) -> list[int]:
        return self._model.choose_bids(hands, auctions, self._evaluator)


class NetworkRobBidder(NetworkBidder, RobBidder):
    """For a model that `robs`."""

    def double_batch(self, doublings: Sequence[Doubling]) -> list[bool]:
        return self._model.choose_doubles(doublings, self._evaluator)
