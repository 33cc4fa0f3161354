"""The agent that plays DeepRocket's networks."""

from collections.abc import Callable

import numpy as np
from torch import Tensor

from doudizhu.agents.protocol import Agent
from doudizhu.features.kicker import KICKER_CARDS, KickerInput, kicker_input
from doudizhu.features.policy import PolicyInput, legal_actions, policy_input
from doudizhu.game.packed.actions import ACTIONS
from doudizhu.game.view import ViewBatch
from doudizhu.models.device import device_of
from doudizhu.models.evaluator import infer, torch_threads
from doudizhu.models.families.deeprocket import DeepRocket
from doudizhu.support.jit import Ints

_VIEWS_PER_CALL = 512


class NetworkAgent(Agent):
    """Plays the likeliest legal action, then its likeliest kickers, lowest first."""

    def __init__(self, model: DeepRocket) -> None:
        self.model = model

    def act_batch(self, views: ViewBatch, rng: np.random.Generator) -> Ints:
        # The arena has a worker for each core already, and a sum split over threads may round
        # differently.
        with torch_threads(1):
            return self.with_kickers(views, self.choose_actions(views))

    def with_kickers(self, views: ViewBatch, actions: Ints) -> Ints:
        """The packed cards of a whole move for each legal action."""
        kickers = np.zeros(len(views), np.int64)
        wanted = ACTIONS.kicker_count[actions]
        for step in range(wanted.max(initial=0)):
            (open_,) = np.nonzero(wanted > step)
            inputs = kicker_input(views.take(open_), actions[open_], kickers[open_])
            kickers[open_] += KICKER_CARDS[self.choose_kickers(inputs)]
        moves: Ints = ACTIONS.main_group[actions] + kickers
        return moves

    def choose_actions(self, views: ViewBatch) -> Ints:
        legal_mask = legal_actions(views)
        actions: Ints = legal_mask.argmax(axis=1)
        (open_,) = np.nonzero(legal_mask.sum(axis=1) > 1)  # a forced action needs no network
        for first in range(0, len(open_), _VIEWS_PER_CALL):
            part = open_[first : first + _VIEWS_PER_CALL]
            actions[part] = self._best(self.model.action_logits, policy_input(views.take(part)))
        return actions

    def choose_kickers(self, inputs: KickerInput) -> Ints:
        return self._best(self.model.kicker_logits, inputs)

    def _best(self, logits: Callable[..., Tensor], inputs: PolicyInput | KickerInput) -> Ints:
        best: Ints = infer(logits, inputs, device_of(self.model)).argmax(axis=1)
        return best
