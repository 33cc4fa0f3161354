"""Guessing the hidden cards: deals that fit a view, weighted by how well they explain the play."""

from typing import NamedTuple

import numpy as np

from doudizhu.agents.selfplay import SelfPlayAgent
from doudizhu.cards.counts import lowest, single, size
from doudizhu.cards.shuffle import MAX_SEED, draw, shuffle
from doudizhu.game import engine
from doudizhu.game.engine import LANDLORD, NUM_SEATS
from doudizhu.game.view import View, ViewBatch
from doudizhu.jit import Ints, Rows, kernel, widen
from doudizhu.sampling import Floats, draw_evenly

# For each deal that is asked for, so many are dealt, and so many past decisions are judged in all.
_DEALT = 4
_JUDGED = 16
_DOUBT = 0.1  # the chance that a player moves unlike the policy
_NEGLIGIBLE_SHARE = 0.03


class Worlds(NamedTuple):
    """Different ways in which the hidden cards may lie."""

    states: Rows
    weights: Floats
    """They sum to 1."""
    sample_size: float
    """How many independent draws they are worth."""


def sample_worlds(view: View, policy: SelfPlayAgent, count: int) -> Worlds:
    """At most `count` worlds. They depend on the view alone."""
    rng, views = np.random.default_rng(view.fingerprint), ViewBatch.of(view).rows
    dealt = np.empty(_DEALT * count, np.int64)
    _deal_next_hand(views, int(rng.integers(MAX_SEED)), dealt)
    hands, copies = np.unique(dealt, return_counts=True)
    weights, budget = copies.astype(np.float64), _JUDGED * count

    for turn in reversed(range(view.row["turn"])):
        if turn % NUM_SEATS == view.seat:
            continue
        budget -= len(hands)
        if budget < 0 or len(hands) == 1 or _sample_size(weights, copies) < count / 2:
            break
        weights = weights * _likelihoods(views, turn, hands, policy)
        if len(hands) > count:  # unlikely hands would use up the budget
            rising = weights.argsort(kind="stable")
            kept = np.sort(rising[weights[rising].cumsum() > _NEGLIGIBLE_SHARE * weights.sum()])
            hands, copies, weights = hands[kept], copies[kept], weights[kept]

    sample_size = _sample_size(weights, copies)
    if len(hands) > count:
        drawn, times = np.unique(draw_evenly(weights, count, rng), return_counts=True)
        hands, weights = hands[drawn], times.astype(np.float64)
        sample_size = 1 / (1 / sample_size + 1 / count)
    states = np.empty(len(hands), engine.STATE)
    _fill_states(views, hands, states)
    return Worlds(states, weights / weights.sum(), sample_size)


def _sample_size(weights: Floats, copies: Ints) -> float:
    """Kish's effective sample size, where each weight is that of so many equal draws together."""
    return float(weights.sum() ** 2 / (weights**2 / copies).sum())


def _likelihoods(views: Rows, turn: int, next_hands: Ints, policy: SelfPlayAgent) -> Floats:
    """The chance of the move made at `turn`, for each hand that the next seat may hold now."""
    past = np.empty(len(next_hands), engine.VIEW)
    _recall(views, turn, next_hands, past)
    cards, log_probabilities, owners = policy.preferences(ViewBatch(past), roughly=True)
    is_made = cards == views["moves"][0, turn]
    by_policy = np.bincount(owners, is_made * np.exp(log_probabilities))
    return (1 - _DOUBT) * by_policy + _DOUBT / np.bincount(owners)


@kernel
def _deal_next_hand(views: Rows, key: int, hands: Ints) -> None:
    view = views[0]
    seat = (view.seat + 1) % NUM_SEATS
    public = 0 if view.seat == LANDLORD else engine.public_held(view)
    known, pool = public if seat == LANDLORD else 0, engine.unseen(view) - public
    deck = np.empty(size(pool), np.int64)
    for place in range(len(deck)):
        deck[place] = single(lowest(pool))
        pool -= deck[place]
    for index in range(len(hands)):
        shuffle(deck, draw(key, index))
        hands[index] = known
        for place in range(view.cards_left[seat] - size(known)):
            hands[index] += deck[place]


@kernel
def _recall(views: Rows, turn: int, next_hands: Ints, past: Rows) -> None:
    """The view that another seat had at an earlier `turn`, in each world."""
    view, first = views[0], past[0]
    engine.begin(first, view.kicker_flags)
    first.public = view.public
    for earlier in range(turn):
        engine.announce(first, view.moves[earlier], widen(view.actions[earlier]))
    played_since = 0
    for later in range(turn, view.turn, NUM_SEATS):
        played_since += view.moves[later]
    is_next = first.seat == (view.seat + 1) % NUM_SEATS
    for world, hand in enumerate(next_hands):
        past[world] = first
        past[world].hand = played_since + (hand if is_next else engine.unseen(view) - hand)


@kernel
def _fill_states(views: Rows, next_hands: Ints, states: Rows) -> None:
    view = views[0]
    for world, hand in enumerate(next_hands):
        state = states[world]
        state.visible = view
        state.hands[view.seat] = view.hand
        state.hands[(view.seat + 1) % NUM_SEATS] = hand
        state.hands[(view.seat + 2) % NUM_SEATS] = engine.unseen(view) - hand
