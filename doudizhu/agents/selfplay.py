"""The agent that plays a self-play policy."""

from typing import NamedTuple

import numpy as np
import torch

from doudizhu.agents.protocol import Agent
from doudizhu.features.options import OptionsInput, options_input
from doudizhu.game.view import ViewBatch
from doudizhu.models import ragged
from doudizhu.models.device import device_of
from doudizhu.models.evaluator import calls_for, infer, infer_roughly, torch_threads
from doudizhu.models.families.selfplay import SelfPlayModel
from doudizhu.support.jit import Ints
from doudizhu.support.sampling import Floats


class Preferences(NamedTuple):
    """The legal moves of some views, end to end."""

    cards: Ints
    log_probabilities: Floats
    owners: Ints
    """The view of each move, ascending."""


class SelfPlayAgent(Agent):
    """Plays the move that its policy scores highest. It never consults the critic."""

    def __init__(self, model: SelfPlayModel) -> None:
        self.model = model

    def act_batch(self, views: ViewBatch, rng: np.random.Generator) -> Ints:
        return self.best_moves(views)

    def best_moves(self, views: ViewBatch, *, roughly: bool = False) -> Ints:
        """`roughly` gives up precision for speed, which suits an average over many views."""
        cards, logits, owners = self._scored_moves(views, roughly=roughly)
        return cards[ragged.argmax(logits, owners)]

    def preferences(self, views: ViewBatch, *, roughly: bool = False) -> Preferences:
        cards, logits, owners = self._scored_moves(views, roughly=roughly)
        with torch_threads(1):
            finite = torch.from_numpy(logits).nan_to_num()
            shares = ragged.log_softmax(finite, torch.from_numpy(owners), len(views))
        return Preferences(cards, shares.numpy(), owners)

    def _scored_moves(self, views: ViewBatch, *, roughly: bool) -> tuple[Ints, Floats, Ints]:
        """The cards, the logit and the owner of each legal move."""
        parts = []
        for part in calls_for(len(views)):
            inputs, cards = options_input(ViewBatch(views.rows[part]))
            parts.append((cards, self._logits(inputs, roughly=roughly), inputs.owners + part.start))
        cards, logits, owners = map(np.concatenate, zip(*parts, strict=True))
        return cards, logits, owners

    def _logits(self, inputs: OptionsInput, *, roughly: bool) -> Floats:
        """A forced move needs no network, and gets 0."""
        positions, options, owners = inputs
        has_choice = np.bincount(owners) > 1
        is_open, logits = has_choice[owners], np.zeros(len(owners), np.float32)
        if not has_choice.all():
            places = has_choice.cumsum() - 1
            inputs = OptionsInput(positions[has_choice], options[is_open], places[owners[is_open]])
        if has_choice.any():
            call = infer_roughly if roughly else infer
            with torch_threads(1):
                logits[is_open] = call(self.model.policy, inputs, device_of(self.model))
        return logits
