"""The agent that plays a self-play policy."""

from typing import NamedTuple

import numpy as np
from torch import Tensor

from doudizhu.agents.protocol import Agent
from doudizhu.features.options import options_input
from doudizhu.game.view import ViewBatch
from doudizhu.jit import Ints
from doudizhu.models import ragged
from doudizhu.models.device import device_of
from doudizhu.models.inference import infer, infer_roughly, torch_threads
from doudizhu.models.selfplay import SelfPlayModel
from doudizhu.sampling import Floats


class Preferences(NamedTuple):
    """The legal moves of some views, end to end."""

    cards: Ints
    log_probabilities: Floats
    owners: Ints
    """The view of each move, ascending."""

    def best(self) -> Ints:
        """For each view."""
        return self.cards[ragged.argmax(self.log_probabilities, self.owners)]


class SelfPlayAgent(Agent):
    """Plays the move that its policy scores highest. It never consults the critic."""

    def __init__(self, model: SelfPlayModel) -> None:
        self.model = model

    def act_batch(self, views: ViewBatch, rng: np.random.Generator) -> Ints:
        return self.preferences(views).best()

    def preferences(self, views: ViewBatch, *, roughly: bool = False) -> Preferences:
        """`roughly` gives up precision for speed, which suits an average over many views."""
        inputs, cards = options_input(views)
        count, owners = len(cards), inputs.owners
        if count == len(views):  # every move is forced
            return Preferences(cards, np.zeros(count), owners)

        def judge(positions: Tensor, options: Tensor, owners: Tensor) -> Tensor:
            logits = self.model.policy(positions, options, owners)
            return ragged.log_softmax(logits[:count], owners[:count], len(views))

        call = infer_roughly if roughly else infer
        with torch_threads(1):
            return Preferences(cards, call(judge, inputs, device_of(self.model)), owners)
