"""The agent that plays a self-play policy."""

import numpy as np

from doudizhu.agents.protocol import Agent
from doudizhu.features.options import options_input
from doudizhu.game.view import ViewBatch
from doudizhu.jit import Ints
from doudizhu.models import ragged
from doudizhu.models.device import device_of, infer, torch_threads
from doudizhu.models.selfplay import SelfPlayModel


class SelfPlayAgent(Agent):
    """Plays the move that its policy scores highest. It never consults the critic."""

    def __init__(self, model: SelfPlayModel) -> None:
        self.policy = model.policy

    def act_batch(self, views: ViewBatch, rng: np.random.Generator) -> Ints:
        inputs, cards = options_input(views)
        if len(cards) == len(views):  # every move is forced
            return cards
        with torch_threads(1):
            logits = infer(self.policy, inputs, device_of(self.policy))
        moves: Ints = cards[ragged.argmax(logits, inputs.owners)]
        return moves
