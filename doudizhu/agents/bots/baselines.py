"""The two simplest bots."""

import numpy as np

from doudizhu.agents.protocol import Agent
from doudizhu.cards.shuffle import MAX_SEED, draw_below
from doudizhu.game.packed.combinations import MAX_MOVES, MOVE, legal_moves
from doudizhu.game.view import ViewBatch
from doudizhu.support.jit import Ints, Rows, kernel


class RandomAgent(Agent):
    """Plays any legal move, a pass included, with equal chance."""

    def act_batch(self, views: ViewBatch, rng: np.random.Generator) -> Ints:
        chosen = np.empty(len(views), np.int64)
        _choose_at_random(views.rows, int(rng.integers(MAX_SEED)), chosen)
        return chosen


class GreedyAgent(Agent):
    """Plays the smallest move that fits, even on its partner, and passes only when it must."""

    def act_batch(self, views: ViewBatch, rng: np.random.Generator) -> Ints:
        chosen = np.empty(len(views), np.int64)
        _choose_first(views.rows, chosen)
        return chosen


@kernel
def _choose_at_random(views: Rows, key: int, chosen: Ints) -> None:
    moves = np.empty(MAX_MOVES, MOVE)
    for game, view in enumerate(views):
        count = legal_moves(view.hand, view.to_beat, view.kicker_flags, moves)
        chosen[game] = moves[draw_below(key, game, count)].cards


@kernel
def _choose_first(views: Rows, chosen: Ints) -> None:
    moves = np.empty(MAX_MOVES, MOVE)
    for game, view in enumerate(views):
        legal_moves(view.hand, view.to_beat, view.kicker_flags, moves)
        chosen[game] = moves[0].cards
