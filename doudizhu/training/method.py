"""What a way of training gives the shared loop."""

from collections.abc import Generator
from typing import Protocol, TypeVar

from doudizhu.models.evaluator import Evaluator
from doudizhu.models.family import Model, ParameterGroup
from doudizhu.training.learner import Learner, StepLoss

Batch = TypeVar("Batch")

HELD_OUT_LOSS = "held_out_loss"
"""The figure of `measure` that `select_by=loss` goes by."""


class Method(Protocol[Batch]):
    model: Model
    """What plays, and is saved as the run's weights."""
    groups: dict[str, ParameterGroup]
    """All that learns."""
    source: str
    """What it learns from, in a few words."""
    epoch_size: int | None = None
    """About how many samples it has to learn from. None if it makes new ones for ever."""

    def batches(self, learner: Learner) -> Generator[Batch, None, None]:
        """This rank's, from the learner's step on. Each is learned before the next is asked for."""

    def loss(self, evaluator: Evaluator, batch: Batch) -> StepLoss:
        """It must depend on every weight of `groups` that requires a gradient."""

    def measure(self) -> tuple[dict[str, float], list[str]]:
        """At a check: figures for TensorBoard, and phrases for the progress line."""
        return {}, []

    def report(self, best: Model) -> dict[str, object]:
        """At the end: print what there is to say of the kept weights, and return it for JSON."""
        return {}
