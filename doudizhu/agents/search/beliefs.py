"""Beliefs about the hidden cards: deals that fit a view, weighted by the likelihood of the play."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from doudizhu.agents.search.likelihood import MoveLikelihood
from doudizhu.features.selfplay.hidden_hands import uniform_chances
from doudizhu.game.packed import engine
from doudizhu.game.packed.batch import GameBatch
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.game.view import View, ViewBatch
from doudizhu.models.evaluator import Evaluator
from doudizhu.models.families.selfplay import SelfPlayModel
from doudizhu.support.jit import Ints, Row, Rows, kernel
from doudizhu.support.sampling import Floats, systematic_resample

_SAMPLES_PER_DEAL, _EXTRA_SAMPLES = 2, 16
# Averages over the deals do best with flat weights, which leave more of the samples in use. The
# belief network and the policy read the same moves, so what the policy's likelihood adds is partly
# taken back from the network's. Both exponents are fitted to moves' values in the true deals.
_POLICY_EXPONENT, _BELIEF_EXPONENT = 0.6, -0.3
# The chance of one hand heeds the likelihood more. A share of it is a uniform deal's, since a noisy
# player may have played like the policy by luck. All three are fitted to how often it is true.
_POLICY_EXPONENT_OF_ONE, _BELIEF_EXPONENT_OF_ONE, _UNIFORM_SHARE = 0.8, -0.42, 0.045
_TEMPERING = 0.85 ** np.arange(20)
_LEAST_SAMPLE_SIZE = 0.2  # as a share of the samples


class SampledDeals(NamedTuple):
    """Distinct ways in which the hidden cards may lie, the heaviest first."""

    states: Rows
    weights: Floats
    """For averages. They sum to 1, so each deal also stands for others that were not drawn."""
    chances: Floats
    """That each is the very deal."""
    sample_size: float
    """The effective sample size."""


class DealSampler:
    """Importance sampling: the belief network proposes, and the policy's likelihood corrects."""

    def __init__(self, model: SelfPlayModel) -> None:
        self._model, self._likelihood = model, MoveLikelihood(model)
        self._evaluator = Evaluator(model.device)

    def sample(self, view: View, count: int) -> SampledDeals:
        """At most `count` deals. They depend on the view alone."""
        return self.sample_each([view], count)[0]

    def sample_each(self, views: Sequence[View], count: int) -> list[SampledDeals]:
        rngs = [np.random.default_rng(view.fingerprint) for view in views]
        samples = _SAMPLES_PER_DEAL * count + _EXTRA_SAMPLES
        drawn, log_ratios = self._model.sample_hands(
            ViewBatch.of(*views), samples, rngs, self._evaluator
        )
        distinct = [np.unique(hands, return_index=True, return_counts=True) for hands in drawn]
        likelihoods = self._likelihood.of(views, [hands for hands, _, _ in distinct])
        deals = []
        for view, rng, ratios, (hands, firsts, copies), likelihood in zip(
            views, rngs, log_ratios, distinct, likelihoods, strict=True
        ):
            log_ratio = ratios[firsts]
            log_weights = _POLICY_EXPONENT * likelihood + _BELIEF_EXPONENT * log_ratio
            weights, sample_size = _tempered(log_weights, copies)
            uniform = uniform_chances(ViewBatch.of(view), hands)
            chances = _chances(uniform, log_ratio, likelihood, copies)
            drawn_deals = SampledDeals(_states(view, hands), weights, chances, sample_size)
            deals.append(_resampled(drawn_deals, count, rng))
        return deals


def _chances(uniform: Floats, log_ratio: Floats, likelihood: Floats, copies: Ints) -> Floats:
    """From the chance of drawing each hand: counting its `copies` would flatter the luckiest."""
    log_weights = _POLICY_EXPONENT_OF_ONE * likelihood + _BELIEF_EXPONENT_OF_ONE * log_ratio
    weights = np.exp(log_weights - log_weights.max())
    inferred = uniform * np.exp(log_ratio) * weights / np.average(weights, weights=copies)
    inferred /= max(float(inferred.sum()), 1)
    chances: Floats = (1 - _UNIFORM_SHARE) * inferred + _UNIFORM_SHARE * uniform
    return chances


def _tempered(log_weights: Floats, copies: Ints) -> tuple[Floats, float]:
    """The weights of hands that were drawn `copies` times, and Kish's effective sample size.

    A likelihood that picks a few hands out of hundreds mostly means play unlike the policy's.
    """
    for exponent in _TEMPERING:
        weights = copies * np.exp(exponent * (log_weights - log_weights.max()))
        weights /= weights.sum()
        sample_size = 1 / float((weights**2 / copies).sum())
        if sample_size >= _LEAST_SAMPLE_SIZE * copies.sum():
            break
    return weights, sample_size


def _resampled(deals: SampledDeals, count: int, rng: np.random.Generator) -> SampledDeals:
    kept, weights, sample_size = np.arange(len(deals.states)), deals.weights, deals.sample_size
    if len(kept) > count:
        kept, copies = np.unique(systematic_resample(weights, count, rng), return_counts=True)
        weights, sample_size = copies / count, 1 / (1 / sample_size + 1 / count)
    order = np.lexsort((rng.random(len(kept)), -weights))
    kept, weights = kept[order], weights[order]
    states = GameBatch(deals.states).take(kept).states
    return SampledDeals(states, weights, deals.chances[kept], sample_size)


def _states(view: View, next_hands: Ints) -> Rows:
    states = np.empty(len(next_hands), engine.STATE)
    _fill_states(view.row, next_hands, states)
    return states


@kernel
def _fill_states(view: Row, next_hands: Ints, states: Rows) -> None:
    for deal, hand in enumerate(next_hands):
        state = states[deal]
        state.visible = view
        state.hands[view.seat] = view.hand
        state.hands[(view.seat + 1) % NUM_SEATS] = hand
        state.hands[(view.seat + 2) % NUM_SEATS] = engine.unseen(view) - hand
