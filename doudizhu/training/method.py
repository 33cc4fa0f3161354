"""What a way of training gives the shared loop."""

from collections.abc import Generator
from typing import NamedTuple, Protocol

from torch import Tensor, nn

from doudizhu.models.weights import Model
from doudizhu.training.learner import Learner


class Lesson(NamedTuple):
    """One step's loss, and its figures for TensorBoard, the most telling one first.

    The loss is this rank's part: the ranks' losses add up to that of the whole batch.
    """

    loss: Tensor
    metrics: dict[str, Tensor]


class Method(Protocol):
    model: Model
    """What plays, and is saved as the run's weights."""
    networks: dict[str, nn.Module]
    """All that learns."""
    source: str
    """What it learns from, in a few words."""

    def lessons(self, learner: Learner) -> Generator[Lesson, None, None]:
        """Endless, from the learner's step on. Each is learned before the next is asked for."""

    def measure(self) -> tuple[dict[str, float], list[str]]:
        """At a check: figures for TensorBoard, and phrases for the progress line."""
        return {}, []

    def report(self, best: Model) -> dict[str, object]:
        """At the end: print what there is to say of the kept weights, and return it for JSON."""
        return {}
