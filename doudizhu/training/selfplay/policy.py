"""A policy's log-probabilities over the options of some views, for acting and for learning."""

from collections.abc import Callable
from typing import NamedTuple

from torch import Tensor

from doudizhu.game.view import ViewBatch
from doudizhu.models import ragged
from doudizhu.models.evaluator import Evaluator, Staged
from doudizhu.models.family import CardModel
from doudizhu.support.jit import Ints


class StagedOptions(NamedTuple):
    """`Options`, with all the work done that needs no network, so that any thread can make them."""

    inputs: Staged
    owners: Ints
    starts: Ints
    """The first option of each view."""
    moves: Callable[[Ints], Ints]


def staged_options(evaluator: Evaluator, model: CardModel, views: ViewBatch) -> StagedOptions:
    inputs, owners, moves = model.options(views)
    return StagedOptions(evaluator.stage_padded(*inputs), owners, ragged.starts(owners), moves)


def log_probabilities(evaluator: Evaluator, model: CardModel, options: StagedOptions) -> Tensor:
    logits = evaluator.forward_padded(model.option_logits, options.inputs)
    return ragged.log_softmax(logits, evaluator.tensor(options.owners), len(options.starts))
