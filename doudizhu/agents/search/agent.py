"""The `search` agent: it rolls its likeliest moves out a short way, in sampled deals."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from doudizhu.agents.network import NetworkAgent
from doudizhu.agents.protocol import Agent
from doudizhu.agents.search.beliefs import DealSampler, SampledDeals
from doudizhu.features.open_hands import open_hands_input
from doudizhu.game.packed.batch import play_to_next_choice, views_of
from doudizhu.game.seat import Seat
from doudizhu.game.view import View, ViewBatch
from doudizhu.models.families.selfplay import SelfPlayModel
from doudizhu.support.jit import Ints, Rows
from doudizhu.support.sampling import Floats

WIN, SCORE = 0, 1
"""The two values of a position, along an array's last axis."""

MOST_CANDIDATES = 10
# Once the hidden hands can be inferred, even a move that the policy finds very unlikely is often
# the one that wins. In the opening it hardly ever is, and rollouts cost most there.
_LEAST_LOG_PROBABILITY, _LEAST_IN_OPENING = -25.0, -5.0
_OPENING_UNSEEN = 27  # cards or more
_ROLLOUT_DECISIONS = 10
# The weights of the chance to win and of the score, beside the policy's log-probability.
_VALUE_WEIGHTS = {"win": (100.0, 0.0), "score": (0.0, 30.0)}


class Candidates(NamedTuple):
    """Some legal moves of a view, the policy's likeliest first."""

    view: View
    cards: Ints
    log_probabilities: Floats

    def take(self, places: Ints | slice) -> "Candidates":
        return Candidates(self.view, self.cards[places], self.log_probabilities[places])


class MoveValues(NamedTuple):
    """Candidates, each rolled out in the same deals."""

    cards: Ints
    deals: SampledDeals
    values: Floats
    """[moves, deals, 2]: the chance to win and the landlord-sized score, for the mover's side."""
    scores: Floats
    """[moves]: the log-probability plus the weighted values. The highest is the move to play."""


def count_candidates(view: View, log_probabilities: Floats) -> int:
    """How many of the likeliest moves are worth a rollout."""
    least = _LEAST_IN_OPENING if len(view.unseen) >= _OPENING_UNSEEN else _LEAST_LOG_PROBABILITY
    return min(int((log_probabilities > least).sum()), MOST_CANDIDATES)


class SearchAgent(Agent):
    """`effort` is the number of deals in which each move is rolled out."""

    deals_per_batch = 10

    def __init__(self, model: SelfPlayModel, objective: str, effort: int) -> None:
        self.policy, self.sampler, self.effort = NetworkAgent(model), DealSampler(model), effort
        self._rollout_policy = NetworkAgent(model, low_precision=True)
        self._critic, self._evaluator = model.critic, self._rollout_policy.evaluator
        self._value_weights = np.array(_VALUE_WEIGHTS[objective])
        self._plays_to_win = not self._value_weights[SCORE]

    def act_batch(self, views: ViewBatch, rng: np.random.Generator) -> Ints:
        shortlists = [self._shortlist(view) for view in views]
        moves = np.array([shortlist.cards[0] for shortlist in shortlists], np.int64)
        open_ = [place for place, shortlist in enumerate(shortlists) if len(shortlist.cards) > 1]
        results = self.evaluate([shortlists[place] for place in open_])
        moves[open_] = [result.cards[result.scores.argmax()] for result in results]
        return moves

    def ranked_moves(self, view: View) -> Candidates:
        """All legal moves."""
        cards, log_probabilities, _ = self.policy.move_probabilities(ViewBatch.of(view))
        order = np.argsort(-log_probabilities, kind="stable")
        return Candidates(view, cards, log_probabilities).take(order)

    def evaluate(self, positions: Sequence[Candidates]) -> Iterator[MoveValues]:
        """The rollouts of different positions share the networks' calls."""
        samples = ((one, self.sampler.sample(one.view, self.effort)) for one in positions)
        for_rollouts, for_results = itertools.tee(samples)
        requests = itertools.starmap(_every_move_in_every_deal, for_rollouts)
        rollouts = self._evaluator.merged(self._roll_out, requests)
        for (candidates, deals), values in zip(for_results, rollouts, strict=True):
            yield self._scored(candidates, deals, values.reshape(len(candidates.cards), -1, 2))

    def landlord_values(self, states: Rows) -> Floats:
        """[N, 2]: the critic's values of games whose hands are all known."""
        calls = (open_hands_input(states[call]) for call in self._evaluator.calls(len(states)))
        return np.concatenate([self._evaluator.infer(self._critic.values, one) for one in calls])

    def _shortlist(self, view: View) -> Candidates:
        ranked = self.ranked_moves(view)
        if self._plays_to_win and view.hand.packed in ranked.cards:
            return ranked.take(np.flatnonzero(ranked.cards == view.hand.packed))
        return ranked.take(slice(max(count_candidates(view, ranked.log_probabilities), 1)))

    def _scored(self, candidates: Candidates, deals: SampledDeals, values: Floats) -> MoveValues:
        view, cards, log_probabilities = candidates
        if view.seat != Seat.LANDLORD:
            values = np.array([1, 0]) - values
        scores = log_probabilities + values @ self._value_weights @ deals.weights
        if self._plays_to_win:
            scores[cards == view.hand.packed] = np.inf
        return MoveValues(cards, deals, values, scores)

    def _roll_out(self, states: Rows, moves: Ints) -> Floats:
        """The landlord's values after `moves`. Each seat plays on seeing only its own view."""
        values, running = np.empty((len(states), 2)), np.arange(len(states))
        for decisions_left in range(_ROLLOUT_DECISIONS, -1, -1):
            scores = play_to_next_choice(states, moves)
            values[running] = np.stack([scores > 0, scores], axis=1)
            (unfinished,) = np.nonzero(scores == 0)
            if len(unfinished) == 0:
                return values
            states, running = states.take(unfinished), running[unfinished]
            if decisions_left:
                moves = self._rollout_policy.best_moves(views_of(states))
        values[running] = self.landlord_values(states)
        return values


def _every_move_in_every_deal(candidates: Candidates, deals: SampledDeals) -> tuple[Rows, Ints]:
    count = len(deals.states)
    states = deals.states.take(np.tile(np.arange(count), len(candidates.cards)))
    return states, candidates.cards.repeat(count)
