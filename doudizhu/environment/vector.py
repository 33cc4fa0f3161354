"""Thousands of games stepped at once, each replaced by a new deal as it ends."""

import operator
import secrets
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from doudizhu.cards.shuffle import MAX_SEED, check_seed
from doudizhu.environment import kernels
from doudizhu.errors import DoudizhuError, IllegalMoveError
from doudizhu.features.policy import PolicyInput, policy_input
from doudizhu.game.deal import Stream
from doudizhu.game.move import Move
from doudizhu.game.packed.actions import NUM_RANKS
from doudizhu.game.packed.batch import views_of
from doudizhu.game.packed.combinations import MOVE
from doudizhu.game.packed.engine import NUM_SEATS, STATE
from doudizhu.game.rules import STANDARD, Rules
from doudizhu.game.scoring import seat_scores
from doudizhu.game.view import View, ViewBatch
from doudizhu.support.jit import Bits, Ints

MAX_GAMES = 1 << 18


@dataclass(frozen=True)
class LegalMoves:
    """The whole moves of all games, end to end. Each game's are as in `View.legal_moves`."""

    moves: Ints
    """[M]: packed cards, as `VectorEnv.step` takes them."""
    actions: Ints
    """[M]: which of the 309 each is."""
    offsets: Ints
    """[N + 1]: game `i` has the places from `offsets[i]` up to `offsets[i + 1]`."""

    @property
    def games(self) -> Ints:
        """[M]: the game of each move."""
        return np.repeat(np.arange(len(self.offsets) - 1), np.diff(self.offsets))

    @property
    def counts(self) -> Bits:
        """[M, 15]: each move's cards of each rank."""
        return _counts(self.moves)


class VectorEnv:
    """N games without an auction. Every array is a fresh copy, with a row for each game.

    The `k`-th game in row `i` is `Game(rules).deal(seed, k * N + i)`, however the others go.
    """

    def __init__(self, games: int, *, rules: Rules = STANDARD, seed: int | None = None) -> None:
        if not 1 <= games <= MAX_GAMES:
            raise DoudizhuError(f"games must be between 1 and {MAX_GAMES:,}, not {games}")
        self._rules, self._states = rules, np.zeros(games, STATE)
        self.reset(seed)

    def __len__(self) -> int:
        return len(self._states)

    def reset(self, seed: int | None = None) -> None:
        """Start all games anew. Without a `seed`, one is drawn at random."""
        check_seed(seed := secrets.randbelow(MAX_SEED) if seed is None else seed)
        self._seed, self._deal_indices = operator.index(seed), np.arange(len(self))
        self._deal(np.arange(len(self)))

    def step(self, moves: ArrayLike) -> tuple[Ints, NDArray[np.bool_]]:
        """Play one move in each game, as packed cards; or none, if any is illegal.

        Returns the rewards, [N, 3] by seat, and which games ended. Rewards are 0 until a game's
        last move, and then its scores. A game that ended already shows its next deal.
        """
        moves, scores = self._one_for_each("move", moves), np.zeros(len(self), np.int64)
        if (game := kernels.play_moves(self._states, moves, self._rules.springs, scores)) >= 0:
            try:
                View(self._states[game]["visible"]).check(Move.from_packed(int(moves[game])))
            except DoudizhuError as error:
                raise IllegalMoveError(f"game {game}: {error}") from None
        (ended,) = np.nonzero(scores)
        self._deal_indices[ended] += len(self)
        self._deal(ended)
        return np.stack(seat_scores(scores), axis=1), scores != 0

    @property
    def seats(self) -> Ints:
        """[N]: the seat to move."""
        return self._states["visible"]["seat"].copy()

    def observe(self) -> PolicyInput:
        """The planes, context and legal mask of each seat to move, as `encode_views` gives them."""
        return policy_input(self.views())

    def views(self) -> ViewBatch:
        """For an agent's `act_batch`, whose answer `step` takes."""
        return views_of(self._states)

    def legal_moves(self) -> LegalMoves:
        offsets = np.zeros(len(self) + 1, np.int64)
        kernels.count_moves(self._states, offsets)
        moves = np.empty(offsets[-1], MOVE)
        kernels.list_moves(self._states, offsets, moves)
        return LegalMoves(moves["cards"].copy(), moves["action"].copy(), offsets)

    def moves_of(self, actions: ArrayLike) -> Ints:
        """From one of the 309 actions for each game to moves, with the lowest legal kickers."""
        actions, moves = self._one_for_each("action", actions), np.empty(len(self), np.int64)
        if (game := kernels.add_lowest_kickers(self._states, actions, moves)) >= 0:
            raise IllegalMoveError(f"game {game}: action {actions[game]} is not in its legal_mask")
        return moves

    def hidden_hands(self) -> Bits:
        """[N, 2, 15]: the cards of each rank that the next seat and the one after it hold.

        For a critic. No other method tells them.
        """
        others = (self.seats[:, None] + np.arange(1, NUM_SEATS)) % NUM_SEATS
        return _counts(np.take_along_axis(self._states["hands"], others, axis=1))

    def _deal(self, games: Ints) -> None:
        stream, flags = int(Stream.PLAY), self._rules.kicker_flags
        kernels.deal_games(self._states, games, stream, self._seed, self._deal_indices, flags)

    def _one_for_each(self, what: str, values: ArrayLike) -> Ints:
        array = np.asarray(values)
        if array.shape != (len(self),) or array.dtype.kind not in "iu":
            raise IllegalMoveError(
                f"each of the {len(self):,} games needs one {what}, as an integer;"
                f" got {array.dtype} of shape {list(array.shape)}"
            )
        return array.astype(np.int64)


def _counts(cards: Ints) -> Bits:
    counts = np.empty((cards.size, NUM_RANKS), np.uint8)
    kernels.count_ranks(cards.ravel(), counts)
    return counts.reshape(*cards.shape, NUM_RANKS)
