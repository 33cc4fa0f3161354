"""Drawing turns from a packed store, evenly and with replacement, with no index of it.

Fetching a game from a large store is most of the cost. So a drawn game gives every eleventh of its
turns, from a random offset, which is about two samples; or else all its moves with kickers.
Where only some players count, a list of their seats is drawn from, so a rare player costs no more.
"""

import numpy as np

from doudizhu.cards.counts import size
from doudizhu.cards.shuffle import draw, draw_below
from doudizhu.datasets.samples import (
    ALL_SEATS,
    Decisions,
    Games,
    Selection,
    is_selected,
)
from doudizhu.game.packed import engine
from doudizhu.game.packed.actions import ACTIONS, TWO
from doudizhu.game.packed.combinations import MAX_MOVES, MOVE, action_of, legal_moves
from doudizhu.game.packed.engine import MAX_TURNS, NUM_SEATS
from doudizhu.records.formats.store import cards_of_turn, cards_played_before, turn_of_trio
from doudizhu.support.jit import Ints, Row, Rows, kernel, widen

BLOCK = 128
"""So many places of a batch are drawn together."""

_STRIDE = 11  # not a multiple of 3, so that a game's samples are of different seats
_MOST_TURNS_A_GAME = MAX_TURNS // _STRIDE + 1  # which is more than it has ranks with trios
_GAMES_FETCHED = 16


class TurnSampler:
    """Of the selected turns, those with kickers, or else those with a choice of action."""

    def __init__(self, games: Games, selection: Selection, *, with_kickers: bool) -> None:
        chosen = np.empty(0, np.int64) if games.seats is None else np.flatnonzero(games.seats)
        if selection.seat != ALL_SEATS:
            chosen = chosen[chosen % NUM_SEATS == selection.seat]
        self._games, self._population = games, (chosen, selection, with_kickers)
        is_nobody = games.seats is not None and not len(chosen)
        self.is_empty = is_nobody or not _has_any_turn(games.rows, *self._population)

    def sample(self, key: int, places: range) -> Decisions:
        """These places of a batch. They depend on `key` alone, so ranks can split the batch."""
        skipped = places.start % BLOCK
        game_of, turn_of = np.empty((2, skipped + len(places)), np.int64)
        for first in range(0, len(game_of), BLOCK):
            block, block_key = (
                slice(first, first + BLOCK),
                draw(key, (places.start + first) // BLOCK),
            )
            _draw_turns(
                self._games.rows, *self._population, block_key, game_of[block], turn_of[block]
            )
        return self._games.replay_to(game_of[skipped:], turn_of[skipped:])


@kernel
def _list_turns(
    game: Row, selection: Selection, with_kickers: bool, offset: int, moves: Rows, turns: Ints
) -> int:
    """Fill `turns` and return their number, replaying nothing. `moves` is scratch."""
    count = 0
    if with_kickers:
        for rank in range(TWO + 1):
            turn = turn_of_trio(game, rank)
            if turn >= 0 and is_selected(game, turn, selection):
                action = ACTIONS[action_of(cards_of_turn(game, turn), widen(game.kicker_flags))]
                turns[count] = turn
                count += action.kicker_count > 0 and action.start == rank
    else:
        for turn in range(offset, widen(game.turns), _STRIDE):
            turns[count] = turn
            count += is_selected(game, turn, selection) and _has_choice(game, turn, moves)
    return count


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
def _game_at(chosen: Ints, place: int) -> int:
    """`chosen` lists places in a [games, seats] array. If it is empty, `place` is a game."""
    return int(chosen[place] // NUM_SEATS) if len(chosen) else place


@kernel
def _selection_at(chosen: Ints, place: int, selection: Selection) -> Selection:
    seat = chosen[place] % NUM_SEATS if len(chosen) else selection.seat
    return Selection(
        seat, selection.winners_only, selection.skip_held_out, selection.with_automatic
    )


@kernel
def _has_any_turn(games: Rows, chosen: Ints, selection: Selection, with_kickers: bool) -> bool:
    moves, turns = np.empty(MAX_MOVES, MOVE), np.empty(_MOST_TURNS_A_GAME, np.int64)
    for place in range(len(chosen) or len(games)):
        game, selected = games[_game_at(chosen, place)], _selection_at(chosen, place, selection)
        for offset in range(1 if with_kickers else _STRIDE):
            if _list_turns(game, selected, with_kickers, offset, moves, turns):
                return True
    return False


@kernel
def _draw_turns(
    games: Rows,
    chosen: Ints,
    selection: Selection,
    with_kickers: bool,
    key: int,
    game_of: Ints,
    turn_of: Ints,
) -> None:
    moves, turns = np.empty(MAX_MOVES, MOVE), np.empty(_MOST_TURNS_A_GAME, np.int64)
    drawn, lengths = np.empty(_GAMES_FETCHED, np.int64), np.empty(_GAMES_FETCHED, np.int64)
    found = attempt = 0
    while found < len(game_of):
        # A loop of its own, so that the cache misses overlap.
        for place in range(_GAMES_FETCHED):
            drawn[place] = draw(key, 3 * (attempt + place)) % (len(chosen) or len(games))
            lengths[place] = games[_game_at(chosen, drawn[place])].turns
        for place in range(_GAMES_FETCHED):
            offset = draw_below(key, 3 * attempt + 1, _STRIDE)
            if with_kickers or offset < lengths[place]:
                game = _game_at(chosen, drawn[place])
                selected = _selection_at(chosen, drawn[place], selection)
                count = _list_turns(games[game], selected, with_kickers, offset, moves, turns)
                first = draw_below(key, 3 * attempt + 2, count)  # the block may not hold them all
                for taken in range(min(count, len(game_of) - found)):
                    game_of[found], turn_of[found] = game, turns[(first + taken) % count]
                    found += 1
            attempt += 1
