"""Guessing the hidden cards: deals that fit a view, weighted by how well they explain the play."""

from typing import NamedTuple

import numpy as np

from doudizhu.agents.selfplay import SelfPlayAgent
from doudizhu.features.hidden_hands import blind_guesses, guesses_input
from doudizhu.game.packed import engine
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.game.view import View, ViewBatch
from doudizhu.models.device import device_of
from doudizhu.models.evaluator import infer, torch_threads
from doudizhu.support.jit import Ints, Rows, kernel, widen
from doudizhu.support.sampling import Floats, draw_evenly

# For each deal that is asked for, the guesser weighs so many, and the policy so many of those.
_GUESSED, _JUDGED = 48, 4
_MOST_GUESSED = 1 << 16
_TURNS_JUDGED = 12
# Powers of their odds. Both read the same moves, and neither is sure to know the players.
_GUESSER_TRUST, _POLICY_TRUST = 0.6, 0.3
_POWERS = 0.85 ** np.arange(20)
_LEAST_SAMPLE = 0.4  # of the deals asked for
_SHARPNESS = 3  # a power of its odds: players keep to their favourite more than a learner does
_DOUBT = 0.01  # the chance that a player moves unlike the policy


class Worlds(NamedTuple):
    """Different ways in which the hidden cards may lie."""

    states: Rows
    weights: Floats
    """They sum to 1."""
    sample_size: float
    """How many independent draws they are worth."""


class _Guesses(NamedTuple):
    """Different hands of the next seat. Each weight is that of so many equal draws together."""

    hands: Ints
    copies: Ints
    weights: Floats
    earlier_noise: float = 0.0

    @property
    def noise(self) -> float:
        """One over Kish's effective sample size, summed over the rounds of drawing."""
        shares = self.weights / self.weights.sum()
        return self.earlier_noise + float((shares**2 / self.copies).sum())

    def weighed(self, log_odds: Floats, sample_size: float) -> "_Guesses":
        """Heed only so much of the evidence as leaves that many draws' worth.

        Odds that pick out a few guesses from thousands mostly mean play unlike the policy's.
        """
        for power in _POWERS:
            odds = np.exp(power * (log_odds - log_odds.max()), dtype=np.float64)
            guesses = self._replace(weights=self.weights * odds)
            if guesses.noise * sample_size <= 1:
                break
        return guesses

    def thinned(self, count: int, rng: np.random.Generator) -> "_Guesses":
        if len(self.hands) <= count:
            return self
        drawn, copies = np.unique(draw_evenly(self.weights, count, rng), return_counts=True)
        return _Guesses(self.hands[drawn], copies, copies.astype(np.float64), self.noise)


def sample_worlds(view: View, policy: SelfPlayAgent, count: int) -> Worlds:
    """At most `count` worlds. They depend on the view alone.

    The guesser is cheap and knows the gist of the whole game. The policy is dear but sees more
    sharply, so it is asked only about the guesser's choices.
    """
    rng, views = np.random.default_rng(view.fingerprint), ViewBatch.of(view)
    dealt = blind_guesses(views, min(_GUESSED * count, _MOST_GUESSED), rng)
    hands, copies = np.unique(dealt, return_counts=True)
    guesses = _Guesses(hands, copies, copies.astype(np.float64))
    guesses = guesses.weighed(_GUESSER_TRUST * _log_odds(views, hands, policy), count)
    guesses = guesses.thinned(_JUDGED * count, rng)

    log_odds = np.zeros(len(guesses.hands))
    others_turns = [turn for turn in range(view.row["turn"]) if turn % NUM_SEATS != view.seat]
    for turn in others_turns[-_TURNS_JUDGED:]:
        log_odds += np.log(_likelihoods(views.rows, turn, guesses.hands, policy))
    guesses = guesses.weighed(_POLICY_TRUST * log_odds, _LEAST_SAMPLE * count).thinned(count, rng)

    states = np.empty(len(guesses.hands), engine.STATE)
    _fill_states(views.rows, guesses.hands, states)
    return Worlds(states, guesses.weights / guesses.weights.sum(), 1 / guesses.noise)


def _log_odds(views: ViewBatch, next_hands: Ints, policy: SelfPlayAgent) -> Floats:
    guesser = policy.model.guesser
    with torch_threads(1):
        return infer(guesser, guesses_input(views, next_hands[None]), device_of(guesser)).ravel()


def _likelihoods(views: Rows, turn: int, next_hands: Ints, policy: SelfPlayAgent) -> Floats:
    """The chance of the move made at `turn`, for each hand that the next seat may hold now."""
    past = np.empty(len(next_hands), engine.VIEW)
    _recall(views, turn, next_hands, past)
    cards, log_probabilities, owners = policy.preferences(ViewBatch(past), roughly=True)
    is_made = cards == views["moves"][0, turn]
    odds = np.exp(_SHARPNESS * log_probabilities, dtype=np.float64)
    by_policy = np.bincount(owners, is_made * odds) / np.bincount(owners, odds)
    return (1 - _DOUBT) * by_policy + _DOUBT / np.bincount(owners)


@kernel
def _recall(views: Rows, turn: int, next_hands: Ints, past: Rows) -> None:
    """The view that another seat had at an earlier `turn`, in each world."""
    view, first = views[0], past[0]
    engine.begin(first, view.kicker_flags)
    engine.copy_bids(view, first)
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
