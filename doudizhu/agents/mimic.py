"""The agent that plays as the recorded players would, their mistakes included."""

import numpy as np

from doudizhu.agents.network import NetworkAgent
from doudizhu.agents.ranking import MoveProbabilities
from doudizhu.features.ratings import check_rating
from doudizhu.game.packed.batch import forced_moves
from doudizhu.game.view import ViewBatch
from doudizhu.models.family import CardModel
from doudizhu.support.jit import Ints

TEMPERATURE = 0.8
"""Some of a network's doubt is its own ignorance, and not the players' whim. Drawing by its plain
chances would add its mistakes to theirs."""


class MimicAgent(NetworkAgent):
    """Draws each move by its policy's chances: the likeliest alone would outplay the players.

    Without a `rating` it takes that of each view, which is mostly unknown.
    """

    def __init__(self, model: CardModel, rating: float | None = None) -> None:
        super().__init__(model)
        if rating is not None:
            check_rating(rating, model.ratings)
        self._rating = rating

    def act_batch(self, views: ViewBatch, rng: np.random.Generator) -> Ints:
        views, moves = self._rated(views), forced_moves(views)
        for places in self._calls(moves):
            moves[places] = self.model.drawn_moves(
                views.take(places), self.evaluator, lambda shape: rng.gumbel(0, TEMPERATURE, shape)
            )
        return moves

    def ranking(self, views: ViewBatch) -> MoveProbabilities:
        """The likeliest first."""
        return super().ranking(self._rated(views))

    def _rated(self, views: ViewBatch) -> ViewBatch:
        if self._rating is None:
            return views
        return ViewBatch(views.rows, np.full(len(views), self._rating))
