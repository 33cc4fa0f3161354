"""The two kinds of policy behind one face for self-play: a view has options, each with a logit."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np
from torch import Tensor

from doudizhu.agents.network import NetworkAgent
from doudizhu.features.options import options_input
from doudizhu.features.policy import policy_input
from doudizhu.game.view import ViewBatch
from doudizhu.models import ragged
from doudizhu.models.families.deeprocket import DeepRocket
from doudizhu.models.families.selfplay import SelfPlayModel
from doudizhu.support.jit import Ints, Rows
from doudizhu.training.learner import Learner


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


Actor: TypeAlias = MoveActor | ActionActor


class StagedOptions(NamedTuple):
    """`Options` with all done that needs no network, so that any thread can make them."""

    inputs: list[Tensor]
    owners: Ints
    starts: Ints
    """The first option of each view."""
    moves: Callable[[Ints], Ints]


def staged_options(learner: Learner, actor: Actor, views: ViewBatch) -> StagedOptions:
    inputs, owners, moves = actor.options(views)
    return StagedOptions(learner.stage(*inputs), owners, ragged.starts(owners), moves)


def log_probabilities(learner: Learner, actor: Actor, options: StagedOptions) -> Tensor:
    logits = learner.forward(actor.logits, *options.inputs)
    return ragged.log_softmax(logits, learner.tensor(options.owners), len(options.starts))
