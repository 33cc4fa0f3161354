"""Valuing moves in sampled deals: the fast policy plays on a short way, and the critic judges."""

from collections.abc import Iterable, Iterator

import numpy as np

from doudizhu.game.packed.batch import GameBatch, LegalMoves
from doudizhu.game.packed.engine import LANDLORD
from doudizhu.models import ragged
from doudizhu.models.evaluator import Evaluator
from doudizhu.models.families.selfplay import SelfPlayModel
from doudizhu.support.jit import Ints, Rows
from doudizhu.support.sampling import Floats

WIN, SCORE = 0, 1
"""The two values of a position, along an array's last axis."""

# Asked early, the critic misses tactics; asked late, it sees the fast policy's mistakes. The mean
# of its three values foretells a move's worth better than any one of them.
_SHORT, _LONG = 3, 10  # decisions
_JUDGED_AFTER = 0, _SHORT, _LONG


class Rollouts:
    def __init__(self, model: SelfPlayModel) -> None:
        self._model, self._evaluator = model, Evaluator(model.device, low_precision=True)

    def values(self, requests: Iterable[tuple[Ints, Rows]]) -> Iterator[Floats]:
        """For each set of moves and of deals, [moves, deals, 2] for the mover's side.

        The score is landlord-sized. Requests share the networks' calls.
        """
        requests = list(requests)
        every_move_in_every_deal = (
            (_tiled(deals, len(moves)), moves.repeat(len(deals))) for moves, deals in requests
        )
        answers = self._evaluator.merged(self._roll_out, every_move_in_every_deal)
        for (moves, deals), values in zip(requests, answers, strict=True):
            values = values.reshape(len(moves), len(deals), 2)
            yield values if deals["visible"]["seat"][0] == LANDLORD else np.array([1, 0]) - values

    def landlord_values(self, states: Rows) -> Floats:
        """[N, 2]: the critic's values of games whose hands are all known."""
        critic = self._model.critic
        calls = (critic.inputs(states[call]) for call in self._evaluator.calls(len(states)))
        return np.concatenate([self._evaluator.infer(critic.values, one) for one in calls])

    def _roll_out(self, states: Rows, moves: Ints) -> Floats:
        calls = self._evaluator.calls(len(states))
        return np.concatenate(
            [self._landlord_results(GameBatch(states[call]), moves[call]) for call in calls]
        )

    def _landlord_results(self, games: GameBatch, moves: Ints) -> Floats:
        """After `moves`, each seat plays on seeing only its own view."""
        values, running = np.empty((len(_JUDGED_AFTER), len(games), 2)), np.arange(len(games))
        for decision in range(_LONG + 1):
            scores = games.step_to_choice(self._fast_moves(games) if decision else moves)
            # A game that ends so soon needs no critic, and its value is exact.
            replaced = slice(None) if decision <= _SHORT else -1
            final = scores[scores != 0]
            values[replaced, running[scores != 0]] = np.column_stack([final > 0, final])
            (unfinished,) = np.nonzero(scores == 0)
            if len(unfinished) == 0:
                break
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


def _tiled(states: Rows, times: int) -> Rows:
    return GameBatch(states).take(np.tile(np.arange(len(states)), times)).states
