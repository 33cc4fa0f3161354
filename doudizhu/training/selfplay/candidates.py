"""The few moves of each decision that the critic values and the policy learns from."""

from typing import NamedTuple

import numpy as np

from doudizhu.features.selfplay.options import LegalMoves
from doudizhu.game.view import ViewBatch
from doudizhu.models import ragged
from doudizhu.models.evaluator import Evaluator
from doudizhu.models.families.selfplay.v2 import SelfPlayV2
from doudizhu.models.family import CardModel, Options
from doudizhu.support.jit import Ints
from doudizhu.support.sampling import Floats

MAX_CANDIDATES = 4
_MARGIN = 5.5  # how far a candidate's noisy logit may be below the best
_RANDOM_SHARE = 0.15  # of the decisions, where one candidate is any move at all


class Candidates(NamedTuple):
    """Of some views, end to end."""

    places: Ints
    """Of each among its view's options."""
    owners: Ints
    cards: Ints
    logits: Floats


def draw_candidates(
    model: CardModel, views: ViewBatch, evaluator: Evaluator, rng: np.random.Generator
) -> Candidates:
    if isinstance(model, SelfPlayV2):
        moves = LegalMoves.of(views)
        owners = moves.owners
        drawn = _drawn(model.fast_logits(views, moves, evaluator), owners, rng)
        cards = moves.rows["cards"][drawn]
        logits = model.shortlist_logits(views, moves.take(drawn), evaluator)
    else:
        inputs, owners, cards_of = model.options(views)
        logits = evaluator.infer(model.option_logits, inputs)
        drawn = _drawn(logits, owners, rng)
        cards, logits = cards_of(drawn), logits[drawn]
    return Candidates(drawn - ragged.starts(owners)[owners[drawn]], owners[drawn], cards, logits)


def options_holding(
    model: CardModel, views: ViewBatch, places: Ints, owners: Ints
) -> tuple[Options, Ints]:
    """Options among which these candidates are, and their indices there."""
    if isinstance(model, SelfPlayV2):
        moves = LegalMoves.of(views)
        candidates = moves.take(ragged.starts(moves.owners)[owners] + places)
        return model.options_among(views, candidates), np.arange(len(places))
    options = model.options(views)
    return options, ragged.starts(options.owners)[owners] + places


def any_options(owners: Ints, rng: np.random.Generator) -> Ints:
    """For each view, the index of one of its options at random."""
    return ragged.starts(owners) + rng.integers(np.bincount(owners))


def _drawn(logits: Floats, owners: Ints, rng: np.random.Generator) -> Ints:
    """The best after Gumbel noise, which samples without replacement (Kool et al., 2019)."""
    scores = logits + rng.gumbel(size=len(logits))
    is_random = rng.random(owners[-1] + 1) < _RANDOM_SHARE
    best = scores[ragged.argmax(scores, owners)]
    scores[any_options(owners, rng)[is_random]] = best[is_random]
    return ragged.top(scores, owners, MAX_CANDIDATES, _MARGIN)
