"""The `search` agent: it rolls its likeliest moves out in sampled deals, and drops the hopeless."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from doudizhu.agents.network import NetworkAgent
from doudizhu.agents.protocol import Agent
from doudizhu.agents.search.beliefs import DealSampler, SampledDeals
from doudizhu.agents.search.rollouts import Rollouts
from doudizhu.cards.counts import size
from doudizhu.game.packed.batch import HAS_CHOICE, forced_moves
from doudizhu.game.packed.engine import unseen
from doudizhu.game.view import View, ViewBatch
from doudizhu.models import ragged
from doudizhu.models.families.selfplay import SelfPlayModel
from doudizhu.support.jit import Ints, Row, Rows, kernel
from doudizhu.support.sampling import Floats

MOST_CANDIDATES = 10
# Once the hidden hands can be inferred, even a move that the policy finds very unlikely is often
# the one that wins. So its log-probabilities count for less as the unseen cards get fewer.
_UNSEEN, _PRIOR_WEIGHTS = (14, 20, 26), (0.4, 0.7, 1.0)
# How far a candidate's prior may trail the best one's. More deals can overrule the policy by more.
_MARGIN_PER_DOUBLING, _LEAST_MARGIN = 2, 4
# In the opening the policy is hardly ever far wrong, and rollouts cost most there.
_OPENING_UNSEEN, _MARGIN_CUT_IN_OPENING = 27, 8
# The weights of the chance to win and of the score, beside the prior.
_VALUE_WEIGHTS = {"win": (100.0, 0.0), "score": (0.0, 15.0)}
_FIRST_ROUND = 8  # deals; each later round doubles their number
_STANDARD_ERRORS = 1.5  # a move that trails the best by this many is dropped
_DEALS_AT_ONCE = 1 << 13


class Candidates(NamedTuple):
    """Some legal moves of a view, the policy's likeliest first."""

    view: View
    cards: Ints
    priors: Floats
    """The policy's log-probabilities, weighted."""

    def take(self, places: Ints | slice) -> "Candidates":
        return Candidates(self.view, self.cards[places], self.priors[places])


class MoveValues(NamedTuple):
    """Candidates, each rolled out in the same deals."""

    cards: Ints
    deals: SampledDeals
    values: Floats
    """[moves, deals, 2]: the chance to win and the landlord-sized score, for the mover's side."""
    scores: Floats
    """[moves]: the prior plus the weighted values. The highest is the move to play."""


def count_candidates(view: View, priors: Floats, effort: int) -> int:
    """How many of the likeliest moves are worth a rollout."""
    margin = max(_MARGIN_PER_DOUBLING * math.log2(effort), _LEAST_MARGIN)
    if _count_unseen(view.row) >= _OPENING_UNSEEN:
        margin -= _MARGIN_CUT_IN_OPENING
    return 1 + int(np.count_nonzero(priors[1:MOST_CANDIDATES] > priors[0] - margin))


@kernel
def _count_unseen(view: Row) -> int:
    return size(unseen(view))


class SearchAgent(Agent):
    """`effort` is the most deals in which a move is rolled out."""

    def __init__(self, model: SelfPlayModel, objective: str, effort: int) -> None:
        self.policy, self.sampler, self.effort = NetworkAgent(model), DealSampler(model), effort
        self._rollouts = Rollouts(model)
        self._value_weights = np.array(_VALUE_WEIGHTS[objective])
        self.objective, self._plays_to_win = objective, objective == "win"
        # A GPU takes as long over a small call as over a large one.
        self.deals_per_batch = 50 if self.policy.evaluator.is_gpu else 25

    def act_batch(self, views: ViewBatch, rng: np.random.Generator) -> Ints:
        moves = forced_moves(views)
        (choices,) = np.nonzero(moves == HAS_CHOICE)
        shortlists = list(map(self._shortlist, self._ranked(views.take(choices))))
        moves[choices] = [shortlist.cards[0] for shortlist in shortlists]
        open_ = [place for place, shortlist in enumerate(shortlists) if len(shortlist.cards) > 1]
        parts = self._with_deals([shortlists[place] for place in open_])
        moves[choices[open_]] = [move for part in parts for move in self._best_moves(part)]
        return moves

    def ranked_moves(self, view: View) -> Candidates:
        """All legal moves."""
        return next(self._ranked(ViewBatch.of(view)))

    def evaluate(self, positions: Sequence[Candidates]) -> Iterator[MoveValues]:
        """Every candidate in every deal. Different positions share the networks' calls."""
        for part in self._with_deals(positions):
            rollouts = self._rollouts.values((one.cards, deals.states) for one, deals in part)
            for ((view, cards, priors), deals), values in zip(part, rollouts, strict=True):
                scores = priors + values @ self._value_weights @ deals.weights
                if self._plays_to_win:
                    scores[cards == view.hand.packed] = np.inf
                yield MoveValues(cards, deals, values, scores)

    def landlord_values(self, states: Rows) -> Floats:
        """[N, 2]: the critic's values of games whose hands are all known."""
        return self._rollouts.landlord_values(states)

    def _ranked(self, views: ViewBatch) -> Iterator[Candidates]:
        cards, log_probabilities, owners = self.policy.move_probabilities(views)
        order = np.lexsort((-log_probabilities, owners))
        weights = np.interp([_count_unseen(row) for row in views.rows], _UNSEEN, _PRIOR_WEIGHTS)
        cards, priors = cards[order], weights[owners] * log_probabilities[order]
        for view, own in zip(views, ragged.slices(owners), strict=True):
            yield Candidates(view, cards[own], priors[own])

    def _shortlist(self, ranked: Candidates) -> Candidates:
        hand = int(ranked.view.row["hand"])
        if self._plays_to_win and hand in ranked.cards.tolist():
            return ranked.take(np.flatnonzero(ranked.cards == hand))
        return ranked.take(slice(count_candidates(ranked.view, ranked.priors, self.effort)))

    def _with_deals(
        self, positions: Sequence[Candidates]
    ) -> Iterator[list[tuple[Candidates, SampledDeals]]]:
        at_once = max(_DEALS_AT_ONCE // self.effort, 1)
        for first in range(0, len(positions), at_once):
            part = positions[first : first + at_once]
            deals = self.sampler.sample_each([one.view for one in part], self.effort)
            yield list(zip(part, deals, strict=True))

    def _best_moves(self, positions: Sequence[tuple[Candidates, SampledDeals]]) -> list[int]:
        races = [_Race(candidates, deals) for candidates, deals in positions]
        while running := [race for race in races if len(race.candidates.cards) > 1]:
            rollouts = self._rollouts.values(race.next_round() for race in running)
            for race, values in zip(running, rollouts, strict=True):
                race.record(values @ self._value_weights)
        return [int(race.candidates.cards[0]) for race in races]


class _Race:
    """Candidates rolled out in more and more of the deals, until one is left."""

    def __init__(self, candidates: Candidates, deals: SampledDeals) -> None:
        self.candidates, self._deals = candidates, deals
        self._values: Floats = np.empty((len(candidates.cards), 0))

    def next_round(self) -> tuple[Ints, Rows]:
        done = self._values.shape[1]
        return self.candidates.cards, self._deals.states[done : max(2 * done, _FIRST_ROUND)]

    def record(self, values: Floats) -> None:
        """Take a round's [moves, deals] weighted values, and drop the moves far behind."""
        values = np.concatenate([self._values, values], axis=1)
        kept = _contenders(self.candidates.priors, values, self._deals.weights)
        self.candidates, self._values = self.candidates.take(kept), values[kept]


@kernel
def _contenders(priors: Floats, values: Floats, weights: Floats) -> Ints:
    """The moves that may yet be best. `values` are those in the first deals of `weights`."""
    moves, played = values.shape
    shares, unplayed = weights[:played], weights[played:]
    means = np.empty(moves)
    for move in range(moves):
        means[move] = _moments(values[move], shares)[0]
    scores = priors + means
    best = scores.argmax()
    # Moves that have tied so far may yet differ, the more so the more the deals do.
    spread, is_kept = _moments(values[best], shares)[1] / played, np.empty(moves, np.bool_)
    for move in range(moves):
        variance = _moments(values[best] - values[move], shares)[1] + spread
        error = unplayed.sum() * np.sqrt(variance * (1 / played + 1 / max(len(unplayed), 1)))
        is_kept[move] = move == best or scores[best] - scores[move] < _STANDARD_ERRORS * error
    return np.flatnonzero(is_kept)


@kernel
def _moments(values: Floats, weights: Floats) -> tuple[float, float]:
    """The weighted mean and variance."""
    total, mean, variance = float(weights.sum()), 0.0, 0.0
    for place, value in enumerate(values):
        mean += value * weights[place] / total
    for place, value in enumerate(values):
        variance += (value - mean) ** 2 * weights[place] / total
    return mean, variance
