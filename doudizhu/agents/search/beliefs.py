"""Beliefs about the hidden cards: deals that fit a view, weighted by the likelihood of the play."""

from typing import NamedTuple

import numpy as np

from doudizhu.agents.network import NetworkAgent
from doudizhu.features.hidden_hands import hidden_hands_input, uniform_hands
from doudizhu.game.packed import engine
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.game.view import View, ViewBatch
from doudizhu.models.evaluator import Evaluator
from doudizhu.models.families.selfplay import SelfPlayModel
from doudizhu.support.jit import Ints, Row, Rows, kernel, widen
from doudizhu.support.sampling import Floats, systematic_resample

# Samples for each deal asked for: those that the belief network weights, and then the policy.
_BELIEF_SAMPLES, _POLICY_SAMPLES = 48, 4
_MOST_BELIEF_SAMPLES = 1 << 16
_TURNS_SCORED = 12
# Exponents of the two likelihoods. They sum to less than 1, because both read the same moves, and
# the players may be unlike the policy.
_BELIEF_EXPONENT, _POLICY_EXPONENT = 0.6, 0.3
_TEMPERING = 0.85 ** np.arange(20)
_LEAST_SAMPLE_SIZE = 0.4  # as a share of the deals asked for
_INVERSE_TEMPERATURE = 3  # players keep to their favourite move more than a policy in training does
_EPSILON = 0.01  # the chance that a player moves at random


class SampledDeals(NamedTuple):
    """Distinct ways in which the hidden cards may lie."""

    states: Rows
    weights: Floats
    """They sum to 1."""
    sample_size: float
    """The effective sample size."""


class _Particles(NamedTuple):
    """Distinct hands of the next seat, each drawn `copies` times. A weight covers all copies."""

    hands: Ints
    copies: Ints
    weights: Floats
    earlier_variance: float = 0.0

    @property
    def variance(self) -> float:
        """One over Kish's effective sample size, summed over the rounds of resampling."""
        shares = self.weights / self.weights.sum()
        return self.earlier_variance + float((shares**2 / self.copies).sum())

    def reweighted(self, log_likelihoods: Floats, sample_size: float) -> "_Particles":
        """Temper the likelihood until the effective sample size reaches `sample_size`.

        A likelihood that picks a few hands out of thousands mostly means play unlike the policy's.
        """
        for exponent in _TEMPERING:
            factors = np.exp(exponent * (log_likelihoods - log_likelihoods.max()), dtype=np.float64)
            particles = self._replace(weights=self.weights * factors)
            if particles.variance * sample_size <= 1:
                break
        return particles

    def resampled(self, count: int, rng: np.random.Generator) -> "_Particles":
        if len(self.hands) <= count:
            return self
        drawn, copies = np.unique(systematic_resample(self.weights, count, rng), return_counts=True)
        return _Particles(self.hands[drawn], copies, copies.astype(np.float64), self.variance)


class DealSampler:
    """Importance sampling in two stages.

    The belief network is cheap, and weights many uniform samples. The policy's likelihood is more
    accurate but costs more, so it reweights only the belief network's samples.
    """

    def __init__(self, model: SelfPlayModel) -> None:
        self._belief_network, self._evaluator = model.belief_network, Evaluator(model.device)
        self._policy = NetworkAgent(model, low_precision=True)

    def sample(self, view: View, count: int) -> SampledDeals:
        """At most `count` deals. They depend on the view alone."""
        rng, views = np.random.default_rng(view.fingerprint), ViewBatch.of(view)
        dealt = uniform_hands(views, min(_BELIEF_SAMPLES * count, _MOST_BELIEF_SAMPLES), rng)
        hands, copies = np.unique(dealt, return_counts=True)
        particles = _Particles(hands, copies, copies.astype(np.float64))

        inputs = hidden_hands_input(views, hands[None])
        log_ratios = _BELIEF_EXPONENT * self._evaluator.infer(self._belief_network, inputs).ravel()
        particles = particles.reweighted(log_ratios, count).resampled(_POLICY_SAMPLES * count, rng)

        log_likelihoods = _POLICY_EXPONENT * self._log_likelihoods(view, particles.hands)
        particles = particles.reweighted(log_likelihoods, _LEAST_SAMPLE_SIZE * count)
        particles = particles.resampled(count, rng)

        states = np.empty(len(particles.hands), engine.STATE)
        _fill_states(views.rows, particles.hands, states)
        weights = particles.weights / particles.weights.sum()
        return SampledDeals(states, weights, 1 / particles.variance)

    def _log_likelihoods(self, view: View, next_hands: Ints) -> Floats:
        """Of the other seats' latest turns, for each hand that the next seat may hold now."""
        turns = [turn for turn in range(view.row["turn"]) if turn % NUM_SEATS != view.seat]
        requests = (
            (past_views(view, turn, next_hands), np.full(len(next_hands), view.row["moves"][turn]))
            for turn in turns[-_TURNS_SCORED:]
        )
        likelihoods = self._policy.evaluator.merged(self._likelihoods, requests)
        return sum(map(np.log, likelihoods), np.zeros(len(next_hands)))

    def _likelihoods(self, views: Rows, moves: Ints) -> Floats:
        """The chance of each move in its view."""
        cards, log_probabilities, owners = self._policy.move_probabilities(ViewBatch(views))
        odds = np.exp(_INVERSE_TEMPERATURE * log_probabilities, dtype=np.float64)
        by_policy = np.bincount(owners, (cards == moves[owners]) * odds) / np.bincount(owners, odds)
        return (1 - _EPSILON) * by_policy + _EPSILON / np.bincount(owners)


def past_views(view: View, turn: int, next_hands: Ints) -> Rows:
    """What another seat saw at an earlier `turn`, for each hand that the next seat may hold now."""
    past = np.empty(len(next_hands), engine.VIEW)
    _fill_past_views(view.row, turn, next_hands, past)
    return past


@kernel
def _fill_past_views(view: Row, turn: int, next_hands: Ints, past: Rows) -> None:
    first = past[0]
    engine.start_public(first, view.kicker_flags)
    engine.copy_bids(view, first)
    first.public = view.public
    for earlier in range(turn):
        engine.play_public(first, view.moves[earlier], widen(view.actions[earlier]))
    played_since = 0
    for later in range(turn, view.turn, NUM_SEATS):
        played_since += view.moves[later]
    is_next = first.seat == (view.seat + 1) % NUM_SEATS
    for deal, hand in enumerate(next_hands):
        past[deal] = first
        past[deal].hand = played_since + (hand if is_next else engine.unseen(view) - hand)


@kernel
def _fill_states(views: Rows, next_hands: Ints, states: Rows) -> None:
    view = views[0]
    for deal, hand in enumerate(next_hands):
        state = states[deal]
        state.visible = view
        state.hands[view.seat] = view.hand
        state.hands[(view.seat + 1) % NUM_SEATS] = hand
        state.hands[(view.seat + 2) % NUM_SEATS] = engine.unseen(view) - hand
