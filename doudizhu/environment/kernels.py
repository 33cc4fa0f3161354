"""Kernels over arrays of dtype STATE whose games each stand at a turn of their own."""

import numpy as np

from doudizhu.cards.counts import count_of
from doudizhu.game.packed import engine
from doudizhu.game.packed.actions import ACTIONS, NO_ACTION, NUM_ACTIONS, NUM_RANKS
from doudizhu.game.packed.combinations import MAX_MOVES, MOVE, legal_moves, next_kickers
from doudizhu.support.jit import Bits, Ints, Rows, kernel


@kernel
def deal_games(
    states: Rows, games: Ints, stream: int, seed: int, deal_indices: Ints, kicker_flags: int
) -> None:
    deals = np.empty(1, engine.DEAL)
    for game in games:
        engine.shuffle_deals(deals, stream, seed, deal_indices[game])
        engine.start(states[game], deals[0], kicker_flags)


@kernel
def play_moves(states: Rows, moves: Ints, springs: bool, scores: Ints) -> int:
    """Play a move in every game, and set the landlord's score of those that end.

    If any move is illegal, play none and return its game; otherwise return -1.
    """
    actions = np.empty_like(moves)
    for game in range(len(states)):
        actions[game] = engine.legal_action(states[game].visible, moves[game])
        if actions[game] == NO_ACTION:
            return game
    for game, state in enumerate(states):
        engine.play(state, moves[game], actions[game])
        if engine.is_over(state.visible):
            scores[game] = engine.landlord_score(state.visible, springs)
    return -1


@kernel
def add_lowest_kickers(states: Rows, actions: Ints, moves: Ints) -> int:
    """Returns the first game whose action is illegal, or -1."""
    for game, action in enumerate(actions):
        view = states[game].visible
        if not 0 <= action < NUM_ACTIONS:
            return game
        moves[game] = ACTIONS[action].main_group
        if ACTIONS[action].kicker_count:
            moves[game] += next_kickers(view.hand, action, view.kicker_flags, 0)
        if engine.legal_action(view, moves[game]) != action:
            return game
    return -1


@kernel
def count_moves(states: Rows, offsets: Ints) -> None:
    """Game `i` gets the places from `offsets[i]` up to `offsets[i + 1]`."""
    moves = np.empty(MAX_MOVES, MOVE)
    for game in range(len(states)):
        view = states[game].visible
        count = legal_moves(view.hand, view.to_beat, view.kicker_flags, moves)
        offsets[game + 1] = offsets[game] + count


@kernel
def list_moves(states: Rows, offsets: Ints, moves: Rows) -> None:
    for game in range(len(states)):
        view = states[game].visible
        legal_moves(view.hand, view.to_beat, view.kicker_flags, moves[offsets[game] :])


@kernel
def mark_moves(states: Rows, all_cards: Ints, numbers: Ints, mask: Rows) -> None:
    """Set the first game's legal moves in `mask`. `all_cards` ascend, each with its number."""
    moves, view = np.empty(MAX_MOVES, MOVE), states[0].visible
    if not engine.is_over(view):
        for move in range(legal_moves(view.hand, view.to_beat, view.kicker_flags, moves)):
            mask[numbers[np.searchsorted(all_cards, moves[move].cards)]] = 1


@kernel
def keep_view(states: Rows, by_seat: Rows) -> int:
    """Copy the first game's view to the place of its seat, and return that seat."""
    view = states[0].visible
    by_seat[view.seat] = view
    return int(view.seat)


@kernel
def count_ranks(cards: Ints, counts: Bits) -> None:
    for place in range(len(cards)):
        for rank in range(NUM_RANKS):
            counts[place, rank] = count_of(cards[place], rank)
