"""The agent and the bidder of every model family."""

from collections.abc import Sequence

import numpy as np

from doudizhu.agents.protocol import RobBidder
from doudizhu.agents.ranking import MoveProbabilities, RankingAgent
from doudizhu.game.auction import Auction, Doubling
from doudizhu.game.hand import Hand
from doudizhu.game.packed.batch import HAS_CHOICE, forced_moves
from doudizhu.game.view import ViewBatch
from doudizhu.models import ragged
from doudizhu.models.evaluator import Evaluator
from doudizhu.models.family import BidModel, CardModel
from doudizhu.support.jit import Ints


class NetworkAgent(RankingAgent):
    """Plays the move that its policy finds likeliest. A forced move never reaches the network."""

    def __init__(self, model: CardModel, *, low_precision: bool = False) -> None:
        self.model = model
        self.evaluator = Evaluator(model.device, low_precision=low_precision)
        if self.evaluator.is_gpu:  # where a call takes as long for few views as for thousands
            self.deals_per_batch = 4000

    def act_batch(self, views: ViewBatch, rng: np.random.Generator) -> Ints:
        return self.best_moves(views)

    def best_moves(self, views: ViewBatch) -> Ints:
        moves = forced_moves(views)
        for places in self._calls(moves):
            moves[places] = self.model.best_moves(views.take(places), self.evaluator)
        return moves

    def move_probabilities(self, views: ViewBatch) -> MoveProbabilities:
        moves = forced_moves(views)
        (forced,) = np.nonzero(moves != HAS_CHOICE)
        parts = [MoveProbabilities(moves[forced], np.zeros(len(forced), np.float32), forced)]
        for places in self._calls(moves):
            options = self.model.options(views.take(places))
            logits = self.evaluator.infer(self.model.option_logits, options.inputs)
            cards, owners = options.moves(np.arange(len(logits))), options.owners
            log_probabilities = ragged.log_softmax_of_array(np.nan_to_num(logits), owners)
            parts.append(MoveProbabilities(cards, log_probabilities, places[owners]))
        return MoveProbabilities.merged(parts)

    def ranking(self, views: ViewBatch) -> MoveProbabilities:
        cards, log_probabilities, owners = self.move_probabilities(views)
        merit = log_probabilities
        if self.model.plays_from_shortlist:
            merit = np.where(cards == self.best_moves(views)[owners], np.inf, merit)
        order = np.lexsort((-merit, owners))  # stable, so a tie goes as it does in play
        return MoveProbabilities(cards[order], log_probabilities[order], owners[order])

    def _calls(self, forced: Ints) -> list[Ints]:
        """For each call of the network, the places of its views."""
        (places,) = np.nonzero(forced == HAS_CHOICE)
        return [places[call] for call in self.evaluator.calls(len(places))]


class NetworkBidder(RobBidder):
    """A model without `robs` can be asked only to bid by points."""

    def __init__(self, model: BidModel) -> None:
        self._model, self._evaluator = model, Evaluator(model.device)

    def bid_batch(self, hands: Sequence[Hand], auctions: Sequence[Auction]) -> list[int]:
        return self._model.choose_bids(hands, auctions, self._evaluator)

    def double_batch(self, doublings: Sequence[Doubling]) -> list[bool]:
        return self._model.choose_doubles(doublings, self._evaluator)
