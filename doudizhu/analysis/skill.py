"""A player's skill, from each choice and not from results.

At each choice, the critic values the move that was made and the move of `selfplay`. Over a game
those differences add up to the wins that the player gains on `selfplay` in that seat (the
performance difference lemma of Kakade and Langford, 2002).
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from doudizhu.agents.network import NetworkAgent
from doudizhu.datasets.samples import Decisions, Games, Selection
from doudizhu.game.packed.batch import HAS_CHOICE, GameBatch, forced_moves
from doudizhu.game.packed.engine import LANDLORD, NUM_SEATS, STATE
from doudizhu.game.view import ViewBatch
from doudizhu.models.evaluator import Evaluator
from doudizhu.models.families.selfplay import SelfPlayModel
from doudizhu.support.jit import Ints, Rows
from doudizhu.support.sampling import Z_95, Floats

SEAT = np.dtype([("gain", float), ("share", float), ("choices", np.int64), ("agreed", np.int64)])
"""One seat in one game: the wins gained by the player's own `choices`, their `share` of the seat's,
and how many of them `selfplay` makes too. A platform may have made the others."""

_SAMPLED_DEALS = 2  # beside the true one, in which a poor move may have been lucky
# For weak and strong generated players alike, the variance of a game is about half its mean loss.
# That counts for as much as a few games of the player's own.
_VARIANCE_PER_LOSS, _USUAL_GAMES = 0.5, 6


class SkillMeter:
    """A seat's figures depend on its game alone. Any number of threads may share one."""

    def __init__(self, model: SelfPlayModel) -> None:
        self._model, self._policy = model, NetworkAgent(model)
        self._evaluator = Evaluator(model.device, low_precision=True)

    def measure(self, games: Games) -> Rows:
        """[games, seats] of dtype SEAT. Only those that count in `games` are measured."""
        seats, turns = np.zeros((len(games), NUM_SEATS), SEAT), _choices(games, Selection())
        everyones = _totals(games, _choices(games, Selection(with_automatic=True)))
        best = self._policy.best_moves(turns.views)
        (differing,) = np.nonzero(best != turns.moves["cards"])
        others = turns.take(differing)
        seats["choices"] = _totals(games, turns)
        seats["agreed"] = seats["choices"] - _totals(games, others)
        seats["share"] = np.where(everyones, seats["choices"] / np.maximum(everyones, 1), 1)
        if len(differing):
            seats["gain"] = _totals(games, others, self._gains(games, others, best[differing]))
        return seats

    def _gains(self, games: Games, turns: Decisions, best: Ints) -> Floats:
        """For the mover's side, in the mean of the true deal and some that fit the view."""
        views, hands = turns.views, _hands(games, turns)
        seats, each = views.rows["seat"].astype(np.int64), np.arange(len(hands))
        rngs = [
            [np.random.default_rng([abs(deal), seat]) for seat in range(NUM_SEATS)]
            for deal in games.deal_fingerprints().tolist()
        ]
        own_rngs = [rngs[game][seat] for game, seat in zip(turns.games, seats, strict=True)]
        drawn = self._model.sample_hands(views, _SAMPLED_DEALS, own_rngs, self._evaluator).hands
        moved = drawn - hands[each, (seats + 1) % NUM_SEATS, None]
        deals = np.repeat(hands[:, None], _SAMPLED_DEALS + 1, axis=1)
        deals[each, 1:, (seats + 1) % NUM_SEATS] += moved
        deals[each, 1:, (seats + 2) % NUM_SEATS] -= moved
        made, usual = (self._wins(views, deals, moves) for moves in (turns.moves["cards"], best))
        return np.where(seats == LANDLORD, made - usual, usual - made)

    def _wins(self, views: ViewBatch, deals: Ints, moves: Ints) -> Floats:
        """The landlord's chance after each move, in the mean of its [deals, seats] hands."""
        states, critic = np.empty(deals.shape[:2], STATE), self._model.critic
        states["visible"], states["hands"] = views.rows[:, None], deals
        games = GameBatch(states.ravel())
        scores = games.step_to_choice(moves.repeat(deals.shape[1]))
        values = [
            self._evaluator.infer(critic.values, critic.inputs(games.states[call]))[:, 0]
            for call in self._evaluator.calls(len(games))
        ]
        wins = np.where(scores, scores > 0, np.concatenate(values))
        means: Floats = wins.reshape(states.shape).mean(axis=1)
        return means


def _choices(games: Games, selection: Selection) -> Decisions:
    turns = games.decisions(selection)
    return turns.take(np.flatnonzero(forced_moves(turns.views) == HAS_CHOICE))


def _hands(games: Games, turns: Decisions) -> Ints:
    """[turns, seats]: what each held then."""
    deals = games.rows["deal"][turns.games]
    hands: Ints = deals["hands"] - turns.views.rows["played"]
    hands[:, LANDLORD] += deals["public"]
    return hands


def _totals(games: Games, turns: Decisions, values: Floats | None = None) -> Any:
    """[games, seats]: the sums of the turns' values, by default their numbers."""
    seats = turns.games * NUM_SEATS + turns.views.rows["seat"]
    return np.bincount(seats, values, len(games) * NUM_SEATS).reshape(-1, NUM_SEATS)


class Skill:
    """One player's games, as running sums."""

    __slots__ = ("_gains", "_products", "_shares", "_squared_gains", "_squared_shares")

    def __init__(self, games: Sequence[tuple[float, float]] = ()) -> None:
        self._gains = self._shares = 0.0
        self._squared_gains = self._products = self._squared_shares = 0.0
        for gain, share in games:
            self.add(gain, share)

    def add(self, gain: float, share: float) -> None:
        """One game. If the player made only a share of its choices, it counts as that much."""
        self._gains += gain
        self._shares += share
        self._squared_gains += gain * gain
        self._products += gain * share
        self._squared_shares += share * share

    @property
    def is_known(self) -> bool:
        """Not if a platform made every choice. The figures below need it."""
        return self._shares > 0

    @property
    def value(self) -> float:
        """The wins gained in a game. Others who hand a game back let it be lost more than once."""
        return _as_share(self._gains / self._shares)

    @property
    def interval(self) -> tuple[float, float]:
        """At 95%. A few games may not yet hold a blunder, and then show too little spread as well.

        So, as in Wilson's interval, each end has the variance that a player of that skill would.
        """
        games, mean = self._shares, self._gains / self._shares
        squares = self._squared_gains - 2 * mean * self._products + mean**2 * self._squared_shares
        usual = _VARIANCE_PER_LOSS * abs(mean)
        variance = max(squares + _USUAL_GAMES * usual, 0) / (games - 1 + _USUAL_GAMES)
        shift = Z_95**2 * _VARIANCE_PER_LOSS / (2 * games)
        margin = math.sqrt(shift**2 + Z_95**2 * variance / games)
        return _as_share(mean - shift - margin), _as_share(mean - shift + margin)

    @property
    def margin(self) -> float:
        """Half the width of the interval."""
        low, high = self.interval
        return (high - low) / 2


def _as_share(wins: float) -> float:
    return min(max(wins, -1.0), 1.0)
