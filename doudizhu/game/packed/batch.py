"""Many games advanced together, one turn at a time."""

from collections.abc import Sequence

import numpy as np

from doudizhu.errors import IllegalMoveError, Message
from doudizhu.game.move import Move
from doudizhu.game.packed import engine
from doudizhu.game.packed.combinations import MAX_MOVES, MOVE, action_of, legal_moves
from doudizhu.game.rules import Rules
from doudizhu.game.scoring import pack_doubles
from doudizhu.game.view import View, ViewBatch, write_bids
from doudizhu.support.jit import Ints, Rows, kernel

HAS_CHOICE = -1


class GameBatch:
    """Games that start together, so the same seat is to move in all that are still running."""

    def __init__(
        self,
        deals: Rows,
        rules: Rules,
        bids: Sequence[tuple[int, ...]] = (),
        doubles: Sequence[tuple[bool, ...]] = (),
    ) -> None:
        """`deals` have the landlord's hand first. `bids` and `doubles` are for all, or for none."""
        self.deals = deals
        self.rules = rules
        self.bids = bids
        self.doubles = doubles
        self._states = first_states(deals, rules)
        self._running = np.arange(len(deals))
        for view, auction in zip(self._states["visible"], bids, strict=False):
            write_bids(view, auction, rules)
        if doubles:
            self._states["visible"]["doubles"] = list(map(pack_doubles, doubles))

    @property
    def is_over(self) -> bool:
        return len(self._running) == 0

    def views(self) -> ViewBatch:
        """A copy of the view of each running game."""
        return views_of(self._states, self._running)

    def play(self, moves: Ints) -> None:
        """Play one move, as packed cards, in each running game; or none, if any is illegal."""
        moves = np.ascontiguousarray(moves, np.int64)
        if moves.shape != self._running.shape:
            raise IllegalMoveError(
                Message("move_count", moves=moves.size, games=len(self._running))
            )
        actions = np.empty_like(moves)
        refused = _find_actions(self._states, self._running, moves, actions)
        if refused >= 0:
            view = View(self._states[self._running[refused]]["visible"])
            view.check(Move.from_packed(int(moves[refused])))
        self._running = self._running[: _play_all(self._states, self._running, moves, actions)]

    def landlord_scores(self) -> Ints:
        """Of the finished batch, at stake 1."""
        scores = np.empty(len(self._states), np.int64)
        _score_all(self._states, self.rules.springs, scores)
        return scores

    def bombs(self) -> Ints:
        return self._states["visible"]["bombs"].copy()

    def moves(self, game: int) -> tuple[Move, ...]:
        return View(self._states[game]["visible"]).moves


def first_states(deals: Rows, rules: Rules) -> Rows:
    """An array of dtype STATE, each at the landlord's first turn."""
    states = np.zeros(len(deals), engine.STATE)
    _start_all(states, deals, rules.kicker_flags)
    return states


def views_of(states: Rows, games: Ints | None = None) -> ViewBatch:
    """A copy of the view of each of these `games` in an array of dtype STATE; by default, all."""
    games = np.arange(len(states)) if games is None else games
    views = np.empty(len(games), engine.VIEW)
    _copy_views(states, games, views)
    return ViewBatch(views)


def states_at(states: Rows, games: Ints) -> Rows:
    copies = np.empty(len(games), engine.STATE)
    copy_states(states, games, copies)
    return copies


def forced_moves(views: ViewBatch) -> Ints:
    """The packed cards of each view's only legal move, or HAS_CHOICE."""
    forced = np.empty(len(views), np.int64)
    _find_forced(views.rows, forced)
    return forced


def play_to_next_choice(states: Rows, moves: Ints) -> Ints:
    """Play one legal move in each game, then all forced moves after it.

    Returns the landlord's score, without springs, of each game that ends, and 0 for the others.
    """
    scores = np.zeros(len(moves), np.int64)
    _play_to_next_choice(states, moves, scores)
    return scores


@kernel
def copy_states(states: Rows, games: Ints, copies: Rows) -> None:
    """Like `states.take(games, out=copies)`, which would hold the GIL."""
    for place, game in enumerate(games):
        copies[place] = states[game]


@kernel
def _play_to_next_choice(states: Rows, chosen: Ints, scores: Ints) -> None:
    moves = np.empty(MAX_MOVES, MOVE)
    for game, state in enumerate(states):
        view = state.visible
        engine.play(state, chosen[game], action_of(chosen[game], view.kicker_flags))
        while not engine.is_over(view):
            if legal_moves(view.hand, view.to_beat, view.kicker_flags, moves) > 1:
                break
            engine.play(state, moves[0].cards, moves[0].action)
        else:
            scores[game] = engine.landlord_score(view, False)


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
def _find_actions(states: Rows, games: Ints, moves: Ints, actions: Ints) -> int:
    """Returns the place of the first illegal move, or -1."""
    for place, game in enumerate(games):
        actions[place] = engine.legal_action(states[game].visible, moves[place])
        if actions[place] < 0:
            return place
    return -1


@kernel
def _play_all(states: Rows, games: Ints, moves: Ints, actions: Ints) -> int:
    """Moves the games that go on to the front of `games`, and returns their number."""
    running = 0
    for place, game in enumerate(games):
        engine.play(states[game], moves[place], actions[place])
        if not engine.is_over(states[game].visible):
            games[running] = game
            running += 1
    return running


@kernel
def _score_all(states: Rows, springs: bool, scores: Ints) -> None:
    for game in range(len(states)):
        scores[game] = engine.landlord_score(states[game].visible, springs)
