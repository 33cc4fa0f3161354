"""Beliefs about the hidden cards: deals that fit a view, weighted by the likelihood of the play."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from doudizhu.agents.search.likelihood import MoveLikelihood
from doudizhu.features.selfplay.hidden_hands import uniform_chances
from doudizhu.game.packed import engine
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.game.view import View, ViewBatch
from doudizhu.models import ragged
from doudizhu.models.evaluator import Evaluator
from doudizhu.models.families.selfplay import SelfPlayModel
from doudizhu.support.jit import Ints, Row, Rows, kernel
from doudizhu.support.sampling import Floats, systematic_resample

_SAMPLES_PER_DEAL, _EXTRA_SAMPLES = 2, 16
# Averages over the deals do best with flat weights, which leave more of the samples in use. The
# belief network and the policy read the same moves, so what the policy's likelihood adds is partly
# taken back from the network's. Both exponents are fitted to moves' values in the true deals.
_POLICY_EXPONENT, _BELIEF_EXPONENT = 0.7, -0.2
# The chance of one hand heeds the likelihood more. A share of it is a uniform deal's, since a noisy
# player may have played like the policy by luck. All three are fitted to how often it is true.
_POLICY_EXPONENT_OF_ONE, _BELIEF_EXPONENT_OF_ONE, _UNIFORM_SHARE = 0.87, -0.46, 0.045
_TEMPERING = 0.85 ** np.arange(20)
_LEAST_SAMPLE_SIZE = 0.15  # as a share of the samples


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
        batch = ViewBatch.of(*views)
        drawn = self._model.sample_hands(batch, samples, rngs, self._evaluator)
        # [views, samples], sorted so that the copies of a hand are together.
        order = np.arange(len(views))[:, None], drawn.hands.argsort(axis=1, kind="stable")
        hands, log_ratios = drawn.hands[order], drawn.log_ratios[order]
        is_first = np.diff(hands, axis=1, prepend=-1) != 0
        owners, copy_of = np.nonzero(is_first)[0].copy(), is_first.cumsum().reshape(hands.shape) - 1
        likelihoods = self._likelihood.of(batch, hands[is_first], owners)[copy_of]
        weights, sizes = _tempered(_POLICY_EXPONENT * likelihoods + _BELIEF_EXPONENT * log_ratios)
        chances = _chances(uniform_chances(batch, hands), log_ratios, likelihoods, is_first)
        totals: Rows = np.bincount(copy_of.ravel(), weights.ravel())
        hands, chances = hands[is_first], chances[is_first]
        return [
            _resampled(view, hands[own], totals[own], chances[own], size, count, rng)
            for view, own, size, rng in zip(
                views, ragged.slices(owners), sizes.tolist(), rngs, strict=True
            )
        ]


def _chances(
    uniform: Floats, log_ratios: Floats, likelihoods: Floats, is_first: NDArray[np.bool_]
) -> Floats:
    """From the chance of drawing each hand: counting its copies would flatter the luckiest."""
    weights = _relative(
        _POLICY_EXPONENT_OF_ONE * likelihoods + _BELIEF_EXPONENT_OF_ONE * log_ratios
    )
    inferred = uniform * np.exp(log_ratios) * weights / weights.mean(axis=1, keepdims=True)
    inferred /= np.maximum((inferred * is_first).sum(axis=1, keepdims=True), 1)
    chances: Floats = (1 - _UNIFORM_SHARE) * inferred + _UNIFORM_SHARE * uniform
    return chances


def _tempered(log_weights: Floats) -> tuple[Floats, Floats]:
    """The weights of [views, samples], and Kish's effective sample size for each view.

    A likelihood that picks a few hands out of hundreds mostly means play unlike the policy's.
    """
    weights, too_few = np.empty_like(log_weights), np.ones(len(log_weights), np.bool_)
    for exponent in _TEMPERING:
        weights[too_few] = _relative(exponent * log_weights[too_few])
        weights /= weights.sum(axis=1, keepdims=True)
        sample_sizes = 1 / (weights**2).sum(axis=1)
        too_few = sample_sizes < _LEAST_SAMPLE_SIZE * weights.shape[1]
        if not too_few.any():
            break
    return weights, sample_sizes


def _relative(log_weights: Floats) -> Floats:
    weights: Floats = np.exp(log_weights - log_weights.max(axis=1, keepdims=True))
    return weights


def _resampled(
    view: View,
    next_hands: Ints,
    weights: Floats,
    chances: Floats,
    sample_size: float,
    count: int,
    rng: np.random.Generator,
) -> SampledDeals:
    kept = np.arange(len(next_hands))
    if len(kept) > count:
        copies = np.bincount(systematic_resample(weights, count, rng))
        (kept,) = copies.nonzero()
        weights, sample_size = copies[kept] / count, 1 / (1 / sample_size + 1 / count)
    order = np.lexsort((rng.random(len(kept)), -weights))
    kept, states = kept[order], np.empty(len(kept), engine.STATE)
    _fill_states(view.row, next_hands[kept], states)
    return SampledDeals(states, weights[order], chances[kept], sample_size)


@kernel
def _fill_states(view: Row, next_hands: Ints, states: Rows) -> None:
    for deal, hand in enumerate(next_hands):
        state = states[deal]
        state.visible = view
        state.hands[view.seat] = view.hand
        state.hands[(view.seat + 1) % NUM_SEATS] = hand
        state.hands[(view.seat + 2) % NUM_SEATS] = engine.unseen(view) - hand
