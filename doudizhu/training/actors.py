"""The two kinds of policy behind one face for self-play: a view has options, each with a logit."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from torch import Tensor

from doudizhu.agents.network import NetworkAgent
from doudizhu.features.options import options_input
from doudizhu.features.policy import policy_input
from doudizhu.game.view import ViewBatch
from doudizhu.jit import Ints, Rows
from doudizhu.models.deeprocket import DeepRocket
from doudizhu.models.selfplay import SelfPlayModel


class Options(NamedTuple):
    inputs: tuple[Rows, ...]
    """The arguments of the actor's `logits`."""
    owners: Ints
    """The view of each option, ascending."""
    moves: Callable[[Ints], Ints]
    """From the chosen option of each view to its packed cards."""


class MoveActor:
    """Every legal move is an option, so kickers are learned too."""

    def __init__(self, model: SelfPlayModel) -> None:
        self.logits = model.policy

    def options(self, views: ViewBatch) -> Options:
        inputs, cards = options_input(views)
        return Options(inputs, inputs.owners, cards.take)


class ActionActor:
    """The options are the legal ones of the 309 actions. The kicker network stays as it is."""

    def __init__(self, model: DeepRocket) -> None:
        self._model = model

    def logits(self, planes: Tensor, context: Tensor, legal_mask: Tensor) -> Tensor:
        return self._model.action_logits(planes, context, legal_mask)[legal_mask != 0]

    def options(self, views: ViewBatch) -> Options:
        inputs = policy_input(views)
        owners, actions = np.nonzero(inputs.legal_mask)
        agent = NetworkAgent(self._model)
        return Options(
            inputs, owners.copy(), lambda chosen: agent.with_kickers(views, actions[chosen])
        )
