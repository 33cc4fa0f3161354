"""The `search` agent: it rolls its likeliest moves out in sampled deals, and drops the hopeless."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from doudizhu.agents.network import NetworkAgent
from doudizhu.agents.protocol import Agent
from doudizhu.agents.search.beliefs import DealSampler, SampledDeals
from doudizhu.agents.search.rollouts import Rollouts
from doudizhu.game.view import View, ViewBatch
from doudizhu.models import ragged
from doudizhu.models.families.selfplay import SelfPlayModel
from doudizhu.support.jit import Ints, Rows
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
    if len(view.unseen) >= _OPENING_UNSEEN:
        margin -= _MARGIN_CUT_IN_OPENING
    return 1 + int((priors[1:MOST_CANDIDATES] > priors[0] - margin).sum())


class SearchAgent(Agent):
    """`effort` is the most deals in which a move is rolled out."""

    deals_per_batch = 25

    def __init__(self, model: SelfPlayModel, objective: str, effort: int) -> None:
        self.policy, self.sampler, self.effort = NetworkAgent(model), DealSampler(model), effort
        self._rollouts = Rollouts(model)
        self._value_weights = np.array(_VALUE_WEIGHTS[objective])
        self.objective, self._plays_to_win = objective, objective == "win"

    def act_batch(self, views: ViewBatch, rng: np.random.Generator) -> Ints:
        shortlists = list(map(self._shortlist, self._ranked(views)))
        moves = np.array([shortlist.cards[0] for shortlist in shortlists], np.int64)
        open_ = [place for place, shortlist in enumerate(shortlists) if len(shortlist.cards) > 1]
        parts = self._with_deals([shortlists[place] for place in open_])
        moves[open_] = [move for part in parts for move in self._best_moves(part)]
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
        for view, places in zip(views, np.split(order, ragged.starts(owners)[1:]), strict=False):
            weight = np.interp(len(view.unseen), _UNSEEN, _PRIOR_WEIGHTS)
            yield Candidates(view, cards[places], weight * log_probabilities[places])

    def _shortlist(self, ranked: Candidates) -> Candidates:
        hand = ranked.view.hand.packed
        if self._plays_to_win and hand in ranked.cards:
            return ranked.take(np.flatnonzero(ranked.cards == hand))
        return ranked.take(slice(count_candidates(ranked.view, ranked.priors, self.effort)))

    def _with_deals(
        self, positions: Sequence[Candidates]
    ) -> Iterator[list[tuple[Candidates, SampledDeals]]]:
        size = max(_DEALS_AT_ONCE // self.effort, 1)
        for first in range(0, len(positions), size):
            part = positions[first : first + size]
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
        self._values = np.empty((len(candidates.cards), 0))

    def next_round(self) -> tuple[Ints, Rows]:
        done = self._values.shape[1]
        return self.candidates.cards, self._deals.states[done : max(2 * done, _FIRST_ROUND)]

    def record(self, values: Floats) -> None:
        """Take a round's [moves, deals] weighted values, and drop the moves far behind."""
        values = np.hstack([self._values, values])
        weights, unplayed = np.split(self._deals.weights, [values.shape[1]])
        weights = weights / weights.sum()
        scores = self.candidates.priors + values @ weights
        best = scores.argmax()
        gaps = values[best] - values
        # Moves that have tied so far may yet differ, the more so the more the deals do.
        spread = np.cov(values[best], aweights=weights, ddof=0) / len(weights)
        variances = (gaps - (gaps @ weights)[:, None]) ** 2 @ weights + spread
        errors = unplayed.sum() * np.sqrt(
            variances * (1 / len(weights) + 1 / max(len(unplayed), 1))
        )
        is_kept = scores[best] - scores < _STANDARD_ERRORS * errors
        is_kept[best] = True
        self.candidates, self._values = (
            self.candidates.take(np.flatnonzero(is_kept)),
            values[is_kept],
        )
