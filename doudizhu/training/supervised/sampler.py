"""Drawing turns from a packed store, uniformly and with replacement, with no index of it.

Each turn to learn from has one slot in its game: its number, or for a move with kickers the lowest
rank of its main group. A game and a slot are drawn until the slot holds such a turn.
"""

import numpy as np

from doudizhu.cards.counts import size
from doudizhu.cards.shuffle import draw, draw_below
from doudizhu.game.packed import engine
from doudizhu.game.packed.actions import ACTIONS, TWO
from doudizhu.game.packed.combinations import MAX_MOVES, MOVE, action_of, legal_moves
from doudizhu.game.packed.engine import DECK_SIZE, NUM_SEATS
from doudizhu.records.formats.store import cards_of_turn, cards_played_before, turn_of_trio
from doudizhu.support.jit import Ints, Row, Rows, kernel, widen
from doudizhu.training.supervised.samples import Decisions, Selection, is_selected, replay_to

_NO_TURN = -1


class TurnSampler:
    """Of the selected turns, those with kickers, or else those with a choice of action."""

    def __init__(self, games: Rows, selection: Selection, *, with_kickers: bool) -> None:
        slots = TWO + 1 if with_kickers else int(games["turns"].max(initial=0))
        self._games, self._population = games, (selection, with_kickers, slots)
        self.is_empty = not _has_any_turn(games, *self._population)

    def sample(self, key: int, places: range) -> Decisions:
        """These places of a batch. Each depends on `key` alone, so ranks can split the batch."""
        game_of, turn_of = np.empty((2, len(places)), np.int64)
        _draw_turns(self._games, *self._population, key, places.start, game_of, turn_of)
        return replay_to(self._games, game_of, turn_of)


@kernel
def _turn_in_slot(
    game: Row, slot: int, selection: Selection, with_kickers: bool, moves: Rows
) -> int:
    """Most slots are rejected, so this reads the row and replays nothing. `moves` is scratch."""
    turn = turn_of_trio(game, slot) if with_kickers else slot
    if turn < 0 or not is_selected(game, turn, selection):
        return _NO_TURN
    if not with_kickers:
        return turn if _has_choice(game, turn, moves) else _NO_TURN
    action = ACTIONS[action_of(cards_of_turn(game, turn), widen(game.kicker_flags))]
    return turn if action.kicker_count and action.start == slot else _NO_TURN


@kernel
def _has_choice(game: Row, turn: int, moves: Rows) -> bool:
    to_beat = cards_of_turn(game, turn - 1) or cards_of_turn(game, turn - 2)
    if to_beat and cards_of_turn(game, turn):
        return True  # it could have passed
    hand = engine.first_hand(game.deal, turn % NUM_SEATS) - cards_played_before(game, turn)
    if not to_beat:
        return size(hand) > 1
    flags = widen(game.kicker_flags)
    return legal_moves(hand, action_of(to_beat, flags), flags, moves) > 1


@kernel
def _has_any_turn(games: Rows, selection: Selection, with_kickers: bool, slots: int) -> bool:
    moves = np.empty(MAX_MOVES, MOVE)
    for game in games:
        for slot in range(slots):
            if _turn_in_slot(game, slot, selection, with_kickers, moves) != _NO_TURN:
                return True
    return False


@kernel
def _draw_turns(
    games: Rows,
    selection: Selection,
    with_kickers: bool,
    slots: int,
    key: int,
    first: int,
    game_of: Ints,
    turn_of: Ints,
) -> None:
    """Each round makes one attempt for every place that is still open."""
    moves, open_ = np.empty(MAX_MOVES, MOVE), np.arange(len(game_of))
    count, attempt = len(open_), 0
    while count:
        for place in open_[:count]:
            game_of[place] = draw(draw(key, first + place), 2 * attempt) % len(games)
        # Touch both ends of each row in a loop of its own, so that the cache misses overlap.
        for place in open_[:count]:
            game = games[game_of[place]]
            turn_of[place] = game.deal.hands[0] + game.turns + game.turn_of_card[DECK_SIZE - 1]
        rejected = 0
        for place in open_[:count]:
            slot = draw_below(draw(key, first + place), 2 * attempt + 1, slots)
            turn_of[place] = _turn_in_slot(
                games[game_of[place]], slot, selection, with_kickers, moves
            )
            if turn_of[place] == _NO_TURN:
                open_[rejected] = place
                rejected += 1
        count, attempt = rejected, attempt + 1
