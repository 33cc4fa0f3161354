"""Valuing moves in sampled deals: the fast policy plays on a short way, and the critic judges."""

import itertools
from collections.abc import Iterable, Iterator

import numpy as np

from doudizhu.game.packed.batch import GameBatch, LegalMoves
from doudizhu.game.packed.engine import LANDLORD, STATE
from doudizhu.models import ragged
from doudizhu.models.evaluator import Evaluator
from doudizhu.models.families.selfplay import SelfPlayModel
from doudizhu.support.jit import Ints, Rows, kernel
from doudizhu.support.sampling import Floats

WIN, SCORE = 0, 1
"""The two values of a position, along an array's last axis."""

# Asked early, the critic misses tactics; asked late, it sees the fast policy's mistakes. The mean
# of its three values foretells a move's worth better than any one of them.
_SHORT, _LONG = 3, 10  # decisions
_JUDGED_AFTER = 0, _SHORT, _LONG
_PLAIN_STATE = np.dtype((np.void, STATE.itemsize))


class Rollouts:
    def __init__(self, model: SelfPlayModel) -> None:
        self._model, self._evaluator = model, Evaluator(model.device, low_precision=True)

    def values(self, requests: Iterable[tuple[Ints, Rows]]) -> Iterator[Floats]:
        """For each set of moves and of deals, [moves, deals, 2] for the mover's side.

        The score is landlord-sized. Requests share the networks' calls.
        """
        shapes, tried, deals = [], [], []
        for moves, states in requests:
            shapes.append((len(moves), len(states), 2))
            tried.append(moves)
            deals.append(states.view(_PLAIN_STATE))  # rows with fields are slow to join
        games = GameBatch(np.concatenate(deals).view(STATE))
        moves, places = _every_move_in_every_deal(np.concatenate(tried), np.array(shapes))
        sizes, values = [rows * columns for rows, columns, _ in shapes], np.empty((len(moves), 2))
        for part in self._evaluator.joined(sizes):
            for call in self._evaluator.calls(part.stop - part.start):
                started = games.take(places[part][call])
                values[part][call] = self._landlord_results(started, moves[part][call])
        is_landlord = games.visible["seat"][places, None] == LANDLORD
        values = np.where(is_landlord, values, np.array([1, 0]) - values)
        for shape, size, stop in zip(shapes, sizes, itertools.accumulate(sizes), strict=True):
            yield values[stop - size : stop].reshape(shape)

    def landlord_values(self, states: Rows) -> Floats:
        """[N, 2]: the critic's values of games whose hands are all known."""
        critic = self._model.critic
        calls = (critic.inputs(states[call]) for call in self._evaluator.calls(len(states)))
        return np.concatenate([self._evaluator.infer(critic.values, one) for one in calls])

    def _landlord_results(self, games: GameBatch, moves: Ints) -> Floats:
        """After `moves`, each seat plays on seeing only its own view."""
        values, running = np.empty((len(_JUDGED_AFTER), len(games), 2)), np.arange(len(games))
        for decision in range(_LONG + 1):
            scores = games.step_to_choice(self._fast_moves(games) if decision else moves)
            # A game that ends so soon needs no critic, and its value is exact.
            replaced = slice(0 if decision <= _SHORT else -1, None)
            unfinished = _settle(scores, running, values[replaced])
            if len(unfinished) == 0:
                break
            if len(unfinished) < len(games):
                games, running = games.take(unfinished), running[unfinished]
            if decision in _JUDGED_AFTER:
                values[_JUDGED_AFTER.index(decision), running] = self.landlord_values(games.states)
        means: Floats = values.mean(axis=0)
        return means

    def _fast_moves(self, games: GameBatch) -> Ints:
        views = games.views()
        legal = LegalMoves.of(views)
        logits = self._model.fast_logits(views, legal, self._evaluator)
        moves: Ints = legal.moves[ragged.argmax(logits, legal.games)]
        return moves


@kernel
def _every_move_in_every_deal(tried: Ints, shapes: Ints) -> tuple[Ints, Ints]:
    """For each rollout, its move and the place of its deal."""
    count = 0
    for shape in shapes:
        count += shape[0] * shape[1]
    moves, places = np.empty(count, np.int64), np.empty(count, np.int64)
    rollout = first_move = first_deal = 0
    for shape in shapes:
        for move in tried[first_move : first_move + shape[0]]:
            for place in range(first_deal, first_deal + shape[1]):
                moves[rollout], places[rollout] = move, place
                rollout += 1
        first_move, first_deal = first_move + shape[0], first_deal + shape[1]
    return moves, places


@kernel
def _settle(scores: Ints, running: Ints, values: Floats) -> Ints:
    """Write the results of the games that have ended, and return the places of the others."""
    unfinished, count = np.empty_like(running), 0
    for game, score in enumerate(scores):
        if score:
            for judged in values:
                judged[running[game], WIN], judged[running[game], SCORE] = score > 0, score
        else:
            unfinished[count], count = game, count + 1
    return unfinished[:count]
