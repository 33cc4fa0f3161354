"""A rollout's decisions: their candidate moves, their returns, and which are worth learning."""

from functools import partial
from typing import NamedTuple

import numpy as np

from doudizhu.game.view import ViewBatch
from doudizhu.models import ragged
from doudizhu.models.evaluator import Evaluator
from doudizhu.models.family import CardModel, DrawnOptions
from doudizhu.support.jit import Ints, Rows, kernel
from doudizhu.support.sampling import Floats, systematic_resample

MAX_CANDIDATES = 4
_MARGIN = 5.5  # how far a candidate's noisy logit may be below the best
_RANDOM_SHARE = 0.15  # of the decisions, where one candidate is any move at all
DECISION = np.dtype(
    [
        ("count", np.int64),  # of candidates
        ("places", np.int64, MAX_CANDIDATES),  # among the view's options
        ("logits", np.float32, MAX_CANDIDATES),  # minus infinity past the last candidate
        ("gains", np.float32, MAX_CANDIDATES),  # the critic's, for the mover's side
        ("value", np.float32, 2),  # after the best logit's move: the landlord's win chance, score
        ("made", np.float32, 2),  # the same after the move that was made
        ("goes_on", np.bool_),  # that move was a candidate, and did not end the game
    ],
    align=True,
)

_UNIFORM_SHARE = 0.1


def draw_candidates(
    model: CardModel, views: ViewBatch, evaluator: Evaluator, rng: np.random.Generator
) -> DrawnOptions:
    """The few moves of each decision that the critic values and the policy learns from."""
    return model.draw_options(views, partial(_drawn, rng=rng), evaluator)


def _drawn(logits: Floats, owners: Ints, rng: np.random.Generator) -> Ints:
    """The best after Gumbel noise, which samples without replacement (Kool et al., 2019)."""
    return _best_of(logits, owners, rng.gumbel(size=len(logits)), rng.random(owners[-1] + 1))


@kernel
def _best_of(logits: Floats, owners: Ints, noise: Floats, lots: Floats) -> Ints:
    scores, start = logits + noise, 0
    for lot in lots:
        stop = ragged.end_of(owners, start)
        if lot < _RANDOM_SHARE:
            scores[start + int(lot / _RANDOM_SHARE * (stop - start))] = scores[start:stop].max()
        start = stop
    return ragged.top(scores, owners, MAX_CANDIDATES, _MARGIN)


class Sample(NamedTuple):
    """A decision that is drawn many times stands in it once, and weighs so much more."""

    indices: Ints
    weights: Floats
    """Importance weights: a weighted mean over the sample estimates the plain mean over all."""
    draw_weights: Floats
    """A mean with these weights is the plain mean over the draws."""


def lambda_returns(decisions: Rows, gae_lambda: float) -> Floats:
    """For [turns, environments] decisions, a blend of later values and the true outcome.

    The critic is to value play without exploration, which is how the agent will play. So what an
    exploring move was expected to lose is added back (Q(λ), after Harutyunyan et al., 2016).
    """
    returns: Floats = decisions["value"].copy()
    for turn in reversed(range(len(decisions) - 1)):
        trace = gae_lambda * decisions["goes_on"][turn, :, None]
        returns[turn] += trace * (returns[turn + 1] - decisions["made"][turn])
    return returns


def gradient_sizes(decisions: Rows, entropy_bonus: float) -> Floats:
    """Of each decision's policy loss, with respect to its logits."""
    shifted = decisions["logits"] - decisions["logits"].max(axis=1, keepdims=True)
    chances = np.exp(shifted) / np.exp(shifted).sum(axis=1, keepdims=True)
    gains = decisions["gains"] - entropy_bonus * np.where(chances > 0, shifted, 0)
    advantages = gains - (chances * gains).sum(axis=1, keepdims=True)
    sizes: Floats = np.linalg.norm(chances * advantages, axis=1)
    return sizes


def importance_samples(
    priorities: Floats, batches: int, batch_size: int, rng: np.random.Generator
) -> list[Sample]:
    """Batches drawn in proportion to `priorities`, with some chance left for every decision."""
    chances = priorities.astype(np.float64) + _UNIFORM_SHARE * priorities.mean() + 1e-12
    chances /= chances.sum()
    drawn = systematic_resample(chances, batches * batch_size, rng)
    samples = []
    for draws in rng.permutation(drawn).reshape(batches, batch_size):
        indices, copies = np.unique(draws, return_counts=True)
        draw_weights = (copies * (len(indices) / batch_size)).astype(np.float32)
        weights = draw_weights / (len(chances) * chances[indices])
        samples.append(Sample(indices, weights.astype(np.float32), draw_weights))
    return samples
