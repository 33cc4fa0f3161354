"""Many games at once. The arena, self-play, search and the environments all run on this."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from doudizhu.errors import DoudizhuError, IllegalMoveError, Message, message_of
from doudizhu.game.hand import rank_counts
from doudizhu.game.move import Move
from doudizhu.game.packed import engine
from doudizhu.game.packed.actions import ACTIONS, NO_ACTION, NUM_ACTIONS
from doudizhu.game.packed.combinations import MAX_MOVES, MOVE, action_of, legal_moves, next_kickers
from doudizhu.game.rules import Rules
from doudizhu.game.view import View, ViewBatch
from doudizhu.support.jit import Ints, Row, Rows, kernel

HAS_CHOICE = -1


class LegalMoves(NamedTuple):
    """Some or all legal moves of some views, end to end, in the order of `View.legal_moves`."""

    moves: Ints
    """[M]: packed cards."""
    actions: Ints
    """[M]: which of the 309 each is."""
    games: Ints
    """[M]: the view of each move, ascending."""

    @classmethod
    def of(cls, views: ViewBatch) -> Self:
        return cls(*_list_moves(views.rows))

    @classmethod
    def made_of(cls, views: ViewBatch, moves: Ints, games: Ints) -> Self:
        """From moves that are known to be legal."""
        return cls(moves, legal_actions(views.rows, games, moves), games)

    @property
    def offsets(self) -> Ints:
        """[N + 1]: view `i` has the places from `offsets[i]` up to `offsets[i + 1]`."""
        return _offsets(self.games)

    @property
    def counts(self) -> NDArray[np.uint8]:
        """[M, 15]: each move's cards of each rank."""
        return rank_counts(self.moves, np.uint8)

    def take(self, places: Ints) -> "LegalMoves":
        return LegalMoves(self.moves[places], self.actions[places], self.games[places])


class RefusedMoveError(IllegalMoveError):
    """The first illegal one of a batch of moves."""

    def __init__(self, place: int, reason: DoudizhuError) -> None:
        super().__init__(message_of(reason))
        self.place = place


class GameBatch:
    """Each game stands at a turn of its own. `games` picks some by index; by default, all."""

    def __init__(self, states: Rows, *, springs: bool = False) -> None:
        """`states` is an array of dtype STATE, which the batch changes in place."""
        self.states, self._springs, self._all = states, springs, np.arange(len(states))

    @classmethod
    def dealt(cls, deals: Rows, rules: Rules) -> Self:
        """At the landlord's first turn. `deals` have the landlord's hand first."""
        batch = cls(np.zeros(len(deals), engine.STATE), springs=rules.springs)
        _start_all(batch.states, deals, rules.kicker_flags)
        return batch

    def __len__(self) -> int:
        return len(self.states)

    @property
    def visible(self) -> Rows:
        """The rows of the views, in place."""
        return self.states["visible"]

    def views(self, games: Ints | None = None) -> ViewBatch:
        """Copies, so that an agent can neither change a game nor reach its hidden cards."""
        games = self._chosen(games)
        views = np.empty(len(games), engine.VIEW)
        _copy_views(self.states, games, views)
        return ViewBatch(views)

    def legal(self) -> LegalMoves:
        return LegalMoves.of(ViewBatch(self.visible))

    def take(self, games: Ints | None = None) -> "GameBatch":
        """A copy."""
        games = self._chosen(games)
        copy = GameBatch(np.empty(len(games), engine.STATE), springs=self._springs)
        _copy_states(self.states, games, copy.states, copy._all)
        return copy

    def reset(self, games: Ints, others: "GameBatch") -> None:
        """These games become the first of `others`."""
        _copy_states(others.states, np.arange(len(games)), self.states, games)

    def step(self, moves: Ints, games: Ints | None = None) -> Ints:
        """Play one move in each game, as packed cards; or none, if any is illegal.

        Returns the landlord's score at stake 1 where a game ends, and 0 for the others.
        """
        games, moves = self._chosen(games), np.ascontiguousarray(moves, np.int64)
        if moves.shape != games.shape:
            raise IllegalMoveError(Message("move_count", moves=moves.size, games=len(games)))
        scores = np.zeros(len(games), np.int64)
        if (place := _step_all(self.states, games, moves, self._springs, scores)) >= 0:
            try:
                View(self.visible[games[place]]).check(Move.from_packed(int(moves[place])))
            except DoudizhuError as error:
                raise RefusedMoveError(place, error) from None
        return scores

    def step_to_choice(self, moves: Ints) -> Ints:
        """Like `step` for moves that are known to be legal, and then all forced moves too."""
        scores = np.zeros(len(moves), np.int64)
        _step_to_choice(self.states, moves, self._springs, scores)
        return scores

    def _chosen(self, games: Ints | None) -> Ints:
        return self._all if games is None else games


def forced_moves(views: ViewBatch) -> Ints:
    """The packed cards of each view's only legal move, or HAS_CHOICE."""
    forced = np.empty(len(views), np.int64)
    _find_forced(views.rows, forced)
    return forced


@kernel
def legal_actions(views: Rows, games: Ints, moves: Ints) -> Ints:
    """The action of each move in the view of its game; NO_ACTION where it is illegal."""
    actions = np.empty(len(moves), np.int64)
    for place, game in enumerate(games):
        actions[place] = engine.legal_action(views[game], moves[place])
    return actions


@kernel
def with_lowest_kickers(views: Rows, actions: Ints) -> Ints:
    """The move of each view's action; -1 where that is illegal."""
    moves = np.full(len(actions), -1)
    for game, action in enumerate(actions):
        if 0 <= action < NUM_ACTIONS:
            view, cards = views[game], ACTIONS[action].main_group
            if ACTIONS[action].kicker_count:
                cards += next_kickers(view.hand, action, view.kicker_flags, 0)
            if engine.legal_action(view, cards) == action:
                moves[game] = cards
    return moves


@kernel
def play_to_choice(state: Row, cards: int, springs: bool, moves: Rows) -> int:
    """`GameBatch.step_to_choice` for one game. `moves` is scratch space for `legal_moves`."""
    view = state.visible
    engine.play(state, cards, action_of(cards, view.kicker_flags))
    while not engine.is_over(view):
        if legal_moves(view.hand, view.to_beat, view.kicker_flags, moves) > 1:
            return 0
        engine.play(state, moves[0].cards, moves[0].action)
    return engine.landlord_score(view, springs)


@kernel
def _list_moves(views: Rows) -> tuple[Ints, Ints, Ints]:
    moves, found = np.empty(MAX_MOVES, MOVE), 0
    listed = np.empty((3, MAX_MOVES + 8 * len(views)), np.int64)  # which is usually enough
    for game, view in enumerate(views):
        count = legal_moves(view.hand, view.to_beat, view.kicker_flags, moves)
        if found + count > listed.shape[1]:
            listed = np.concatenate((listed, np.empty_like(listed)), axis=1)
        for move in range(count):
            listed[0, found], listed[1, found] = moves[move].cards, moves[move].action
            listed[2, found] = game
            found += 1
    return listed[0, :found], listed[1, :found], listed[2, :found]


@kernel
def _offsets(games: Ints) -> Ints:
    offsets = np.zeros(games[-1] + 2, np.int64)
    for place, game in enumerate(games):
        offsets[game + 1] = place + 1
    return offsets


@kernel
def _find_forced(views: Rows, forced: Ints) -> None:
    moves = np.empty(MAX_MOVES, MOVE)
    for game, view in enumerate(views):
        count = legal_moves(view.hand, view.to_beat, view.kicker_flags, moves)
        forced[game] = moves[0].cards if count == 1 else HAS_CHOICE


@kernel
def _start_all(states: Rows, deals: Rows, kicker_flags: int) -> None:
    for game in range(len(states)):
        engine.start(states[game], deals[game], kicker_flags)


@kernel
def _copy_views(states: Rows, games: Ints, views: Rows) -> None:
    for place, game in enumerate(games):
        views[place] = states[game].visible


@kernel
def _copy_states(sources: Rows, games: Ints, targets: Rows, places: Ints) -> None:
    """numpy would hold the GIL."""
    for index, game in enumerate(games):
        targets[places[index]] = sources[game]


@kernel
def _step_all(states: Rows, games: Ints, moves: Ints, springs: bool, scores: Ints) -> int:
    """Returns the place of the first illegal move, or -1."""
    actions = np.empty_like(moves)
    for place, game in enumerate(games):
        actions[place] = engine.legal_action(states[game].visible, moves[place])
        if actions[place] == NO_ACTION:
            return place
    for place, game in enumerate(games):
        engine.play(states[game], moves[place], actions[place])
        if engine.is_over(states[game].visible):
            scores[place] = engine.landlord_score(states[game].visible, springs)
    return -1


@kernel
def _step_to_choice(states: Rows, chosen: Ints, springs: bool, scores: Ints) -> None:
    moves = np.empty(MAX_MOVES, MOVE)
    for game, state in enumerate(states):
        scores[game] = play_to_choice(state, chosen[game], springs, moves)
