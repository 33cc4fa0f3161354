"""What search and self-play need of a self-play model, whatever its version."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

import numpy as np
from torch import Tensor

from doudizhu.features.selfplay.options import LegalMoves, options_input
from doudizhu.game.view import ViewBatch
from doudizhu.models.config import SelfPlayShape
from doudizhu.models.evaluator import Array, Evaluator
from doudizhu.models.families.selfplay.critic import Critic
from doudizhu.models.families.selfplay.scorer import MoveScorer
from doudizhu.models.family import CardModel
from doudizhu.support.jit import Ints, Rows
from doudizhu.support.sampling import Floats


class HandSamples(NamedTuple):
    """Draws of the next seat's hand, [views, samples]."""

    hands: Ints
    log_ratios: Floats
    """How much likelier the belief network makes each than a uniform deal."""


class SelfPlayModel(CardModel):
    """Every legal move is an option, so kickers are learned too."""

    kind = "selfplay"
    config_type = SelfPlayShape
    methods: ClassVar[tuple[str, ...]] = ("selfplay", "distill")
    setting = "selfplay.shape"

    critic: Critic

    @property
    @abstractmethod
    def fast_policy(self) -> MoveScorer:
        """The cheapest network that plays like it, from an `OptionsInput`."""

    def fast_logits(self, views: ViewBatch, moves: LegalMoves, evaluator: Evaluator) -> Floats:
        return evaluator.infer(self.fast_policy, options_input(views, moves))

    def shortlist_logits(self, views: ViewBatch, moves: LegalMoves, evaluator: Evaluator) -> Floats:
        """By its best policy. They compare the moves of one view."""
        return self.fast_logits(views, moves, evaluator)

    @abstractmethod
    def sample_hands(
        self,
        views: ViewBatch,
        count: int,
        rngs: Sequence[np.random.Generator],
        evaluator: Evaluator,
    ) -> HandSamples:
        """From the belief network. Each view's come from its own generator."""

    @abstractmethod
    def belief_input(self, states: Rows, rng: np.random.Generator) -> Sequence[Array]:
        """From games in progress, the arguments of `belief_losses`."""

    @abstractmethod
    def belief_losses(self, *inputs: Tensor) -> dict[str, Tensor]:
        """Of all that it guesses about the hidden cards."""
