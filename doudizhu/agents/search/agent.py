"""The `search` agent: it tries its likeliest moves in sampled deals, and looks a little ahead."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from doudizhu.agents.protocol import Agent
from doudizhu.agents.search.beliefs import Worlds, sample_worlds
from doudizhu.agents.selfplay import SelfPlayAgent
from doudizhu.features.open_hands import open_hands_input
from doudizhu.game.packed.batch import play_to_next_choice, views_of
from doudizhu.game.seat import Seat
from doudizhu.game.view import View, ViewBatch
from doudizhu.models.device import device_of
from doudizhu.models.evaluator import calls_for, infer_roughly, torch_threads
from doudizhu.models.families.selfplay import SelfPlayModel
from doudizhu.support.jit import Ints, Rows
from doudizhu.support.sampling import Floats

WIN, SCORE = 0, 1
"""The two values of a position, along an array's last axis."""

MOST_CANDIDATES = 10
# Once the hands can be guessed, even a move that the policy scorns is often the one that wins.
# In the opening it hardly ever is, and trying it costs most.
_LEAST_LOG_PROBABILITY, _LEAST_IN_OPENING = -25.0, -5.0
_OPENING_UNSEEN = 27  # cards or more
_DECISIONS_AHEAD = 10
# What a chance to win and a point of score are worth, in units of the policy's log-probability.
_WORTH = {"win": (100.0, 0.0), "score": (0.0, 30.0)}


class Trial(NamedTuple):
    """Some moves, each tried in the same worlds."""

    cards: Ints
    worlds: Worlds
    values: Floats
    """[moves, worlds, 2]: the chance to win and the landlord-sized score, for the mover's side."""
    merits: Floats
    """[moves]: the values and the policy's own opinion together. The highest is the one to play."""


def count_candidates(view: View, log_probabilities: Floats) -> int:
    """How many of the likeliest moves are worth trying."""
    least = _LEAST_IN_OPENING if len(view.unseen) >= _OPENING_UNSEEN else _LEAST_LOG_PROBABILITY
    return min(int((log_probabilities > least).sum()), MOST_CANDIDATES)


class SearchAgent(Agent):
    """`effort` is the number of deals in which each move is tried."""

    deals_per_batch = 10

    def __init__(self, model: SelfPlayModel, objective: str, effort: int) -> None:
        self.policy = SelfPlayAgent(model)
        self._model, self._worth, self.effort = model, np.array(_WORTH[objective]), effort

    def act_batch(self, views: ViewBatch, rng: np.random.Generator) -> Ints:
        return np.array([self._choose(view) for view in views], np.int64)

    def ranked_moves(self, view: View) -> tuple[Ints, Floats]:
        """The legal moves and their log-probabilities, the policy's favourite first."""
        cards, log_probabilities, _ = self.policy.preferences(ViewBatch.of(view))
        order = np.argsort(-log_probabilities, kind="stable")
        return cards[order], log_probabilities[order]

    def try_moves(self, view: View, cards: Ints, log_probabilities: Floats) -> Trial:
        worlds = sample_worlds(view, self.policy, self.effort)
        count = len(worlds.states)
        states = worlds.states.take(np.tile(np.arange(count), len(cards)))
        values = self._look_ahead(states, cards.repeat(count)).reshape(len(cards), count, 2)
        if view.seat != Seat.LANDLORD:
            values = np.array([1, 0]) - values
        merits = log_probabilities + values @ self._worth @ worlds.weights
        if not self._worth[SCORE]:
            merits[cards == view.hand.packed] = np.inf
        return Trial(cards, worlds, values, merits)

    def landlord_values(self, states: Rows) -> Floats:
        """[N, 2]: the critic's opinion of games whose hands are all known."""

        def values(*inputs: Tensor) -> Tensor:
            win_logit, score = self._model.critic(*inputs)
            return torch.stack([win_logit.sigmoid(), score], dim=1)

        device = device_of(self._model)
        parts = (open_hands_input(states[part]) for part in calls_for(len(states)))
        with torch_threads(1):
            return np.concatenate([infer_roughly(values, inputs, device) for inputs in parts])

    def _choose(self, view: View) -> int:
        cards, log_probabilities = self.ranked_moves(view)
        if view.hand.packed in cards and not self._worth[SCORE]:
            return view.hand.packed
        count = count_candidates(view, log_probabilities)
        if count <= 1:
            return int(cards[0])
        trial = self.try_moves(view, cards[:count], log_probabilities[:count])
        return int(cards[trial.merits.argmax()])

    def _look_ahead(self, states: Rows, moves: Ints) -> Floats:
        """The landlord's values after `moves`. Each seat plays on seeing only its own view."""
        values, running = np.empty((len(states), 2)), np.arange(len(states))
        for decisions_left in range(_DECISIONS_AHEAD, -1, -1):
            scores = play_to_next_choice(states, moves)
            values[running] = np.stack([scores > 0, scores], axis=1)
            (unfinished,) = np.nonzero(scores == 0)
            if len(unfinished) == 0:
                return values
            states, running = states.take(unfinished), running[unfinished]
            if decisions_left:
                moves = self.policy.best_moves(views_of(states), roughly=True)
        values[running] = self.landlord_values(states)
        return values
