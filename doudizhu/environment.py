"""The engine and the planes as numpy arrays, for people who write their own learner."""

import operator
import secrets
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from doudizhu.cards.shuffle import MAX_SEED, check_seed
from doudizhu.errors import DoudizhuError, IllegalMoveError, InvalidMoveError
from doudizhu.features.kicker import KICKER_CARDS, NUM_KICKERS
from doudizhu.features.policy import PolicyInput, policy_input
from doudizhu.game.deal import Stream, shuffled_deals
from doudizhu.game.hand import Hand, rank_counts
from doudizhu.game.move import Move
from doudizhu.game.packed.actions import ACTIONS, NUM_ACTIONS, Category
from doudizhu.game.packed.batch import GameBatch, LegalMoves, RefusedMoveError, with_lowest_kickers
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.game.rules import STANDARD, Rules
from doudizhu.game.scoring import seat_scores
from doudizhu.game.view import View, ViewBatch
from doudizhu.support.jit import Bits, Ints

MAX_GAMES = 1 << 18


class VectorEnv:
    """N games without an auction. Every array is a fresh copy, with a row for each game.

    The `k`-th game in row `i` is `Game(rules).deal(seed, k * N + i)`, however the others go.
    """

    def __init__(self, games: int, *, rules: Rules = STANDARD, seed: int | None = None) -> None:
        if not 1 <= games <= MAX_GAMES:
            raise DoudizhuError(f"games must be between 1 and {MAX_GAMES:,}, not {games}")
        self._rules, self._deal_indices = rules, np.arange(games)
        self.reset(seed)

    def __len__(self) -> int:
        return len(self._deal_indices)

    def reset(self, seed: int | None = None) -> None:
        """Start all games anew. Without a `seed`, one is drawn at random."""
        check_seed(seed := secrets.randbelow(MAX_SEED) if seed is None else seed)
        self._seed, self._deal_indices = operator.index(seed), np.arange(len(self))
        self._games = self._dealt(self._deal_indices)

    def step(self, moves: ArrayLike) -> tuple[Ints, NDArray[np.bool_]]:
        """Play one move in each game, as packed cards; or none, if any is illegal.

        Returns the rewards, [N, 3] by seat, and which games ended. Rewards are 0 until a game's
        last move, and then its scores. A game that ended already shows its next deal.
        """
        try:
            scores = self._games.step(self._one_for_each("move", moves))
        except RefusedMoveError as error:
            raise IllegalMoveError(f"game {error.place}: {error}") from None
        (ended,) = np.nonzero(scores)
        self._deal_indices[ended] += len(self)
        self._games.reset(ended, self._dealt(self._deal_indices[ended]))
        return np.stack(seat_scores(scores), axis=1), scores != 0

    @property
    def seats(self) -> Ints:
        """[N]: the seat to move."""
        return self._games.visible["seat"].copy()

    def observe(self) -> PolicyInput:
        """The planes, context and legal mask of each seat to move, as `encode_views` gives them."""
        return policy_input(self.views())

    def views(self) -> ViewBatch:
        """For an agent's `act_batch`, whose answer `step` takes."""
        return self._games.views()

    def legal_moves(self) -> LegalMoves:
        return self._games.legal()

    def moves_of(self, actions: ArrayLike) -> Ints:
        """From one of the 309 actions for each game to moves, with the lowest legal kickers."""
        actions = self._one_for_each("action", actions)
        moves = with_lowest_kickers(self._games.visible, actions)
        if moves[game := moves.argmin()] < 0:
            raise IllegalMoveError(f"game {game}: action {actions[game]} is not in its legal_mask")
        return moves

    def hidden_hands(self) -> Bits:
        """[N, 2, 15]: the cards of each rank that the next seat and the one after it hold.

        For a critic. No other method tells them.
        """
        others = (self.seats[:, None] + np.arange(1, NUM_SEATS)) % NUM_SEATS
        hands = np.take_along_axis(self._games.states["hands"], others, axis=1)
        return rank_counts(hands, np.uint8)

    def _dealt(self, indices: Ints) -> GameBatch:
        return GameBatch.dealt(shuffled_deals(Stream.PLAY, self._seed, indices), self._rules)

    def _one_for_each(self, what: str, values: ArrayLike) -> Ints:
        array = np.asarray(values)
        if array.shape != (len(self),) or array.dtype.kind not in "iu":
            raise IllegalMoveError(
                f"each of the {len(self):,} games needs one {what}, as an integer;"
                f" got {array.dtype} of shape {list(array.shape)}"
            )
        return array.astype(np.int64)


def encode_views(views: View | Iterable[View]) -> PolicyInput:
    """`planes` [N, 15, 19, 21], `context` [N, 112] and `legal_mask` [N, 309], all uint8.

    Each view is seen from its own seat. A single view makes a batch of one.
    """
    if not isinstance(views, ViewBatch):
        views = ViewBatch.of(views) if isinstance(views, View) else ViewBatch.of(*views)
    inputs = policy_input(views)
    inputs.legal_mask[(views.rows["cards_left"] == 0).any(axis=1)] = 0  # finished games
    return inputs


def decode_action(action: int, kickers: Hand | Iterable[int] = ()) -> Move:
    """The move of one of the 309 actions. `kickers` are cards, or outputs of a kicker network.

    >>> decode_action(Move.parse("33344").action, Hand.parse("99"))
    Move('33399')
    """
    main = ACTIONS[_index("actions", action, NUM_ACTIONS)]
    if not isinstance(kickers, Hand):
        outputs = [_index("kicker outputs", output, NUM_KICKERS) for output in kickers]
        kickers = sum((Hand(int(KICKER_CARDS[output])) for output in outputs), Hand())
    group, wanted = Hand(int(main.main_group)), main.kicker_count * main.kicker_width
    what = f"action {int(action)} ({Category(main.category).label}, {group or 'no cards'})"
    if len(kickers) != wanted:
        raise InvalidMoveError(f"{what} takes {wanted} card(s) as kickers, not {len(kickers)}")
    if (move := Move(group + kickers)).action != action:
        raise InvalidMoveError(f"{what} cannot take the kickers {kickers}")
    return move


def _index(what: str, value: int, count: int) -> int:
    if not 0 <= (index := operator.index(value)) < count:
        raise InvalidMoveError(f"{what} run from 0 to {count - 1}, not {index}")
    return index
