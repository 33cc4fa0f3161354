"""Kernels: who wins a position with open hands, if all play perfectly."""

import numpy as np

from doudizhu.cards.counts import size
from doudizhu.cards.shuffle import draw
from doudizhu.game.packed.actions import ACTIONS, NUM_ACTIONS, PASS
from doudizhu.game.packed.combinations import MAX_MOVES, MOVE, is_bomb, legal_moves
from doudizhu.game.packed.engine import LANDLORD, MAX_TURNS, NUM_SEATS, same_side
from doudizhu.support.jit import Row, Rows, kernel, widen
from doudizhu.tactics.splitting import BRANCH, MAX_BRANCHES, split_cost

UNDECIDED, LANDLORD_WINS, PEASANTS_WIN = 0, 1, 2

POSITION = np.dtype(
    [
        ("hands", np.int64, NUM_SEATS),  # the third is empty in a game for two
        ("seat", np.int16),
        ("to_beat", np.int16),
        ("last_player", np.int16),
        ("outcome", np.int16),  # used in the table of positions already solved
    ]
)
_FRAME = np.dtype(
    [
        ("position", POSITION),
        ("moves", MOVE, MAX_MOVES),
        ("costs", np.float64, MAX_MOVES),  # of the moves; infinite once a move has been tried
        ("count", np.int64),
    ]
)
# A search meets the same few hands again and again, so their fewest plays are remembered.
_SPLIT, _SPLITS_KEPT = np.dtype([("hand", np.int64), ("plays", np.float64)]), 4093


@kernel
def advance(before: Row, cards: int, action: int, after: Row) -> None:
    """The position after a move that does not end the game."""
    players = NUM_SEATS if before.hands[NUM_SEATS - 1] else NUM_SEATS - 1
    for seat in range(NUM_SEATS):
        after.hands[seat] = before.hands[seat] - (cards if seat == before.seat else 0)
    after.seat = (before.seat + 1) % players
    after.last_player = before.last_player if action == PASS else before.seat
    after.to_beat = before.to_beat if action == PASS else action
    if after.seat == after.last_player:
        after.to_beat = PASS


@kernel
def allowed_moves(position: Row, flags: int, banned: int, moves: Rows) -> int:
    """Like `legal_moves`, without the categories whose bits are set in `banned`."""
    count = legal_moves(position.hands[position.seat], widen(position.to_beat), flags, moves)
    kept = 0
    for index in range(count):
        if not banned >> widen(ACTIONS[moves[index].action].category) & 1:
            moves[kept] = moves[index]
            kept += 1
    return kept


@kernel
def solve_position(
    positions: Rows, flags: int, banned: int, table: Rows, effort: int
) -> tuple[int, int]:
    """The outcome of `positions[0]`, and how much of `effort` is left; a position costs one.

    `table` is a zeroed array of dtype POSITION, which later calls under the same rules may share.
    """
    frames, branches = np.empty(MAX_TURNS, _FRAME), np.empty(MAX_BRANCHES, BRANCH)
    every_play, splits = np.ones(NUM_ACTIONS), np.zeros(_SPLITS_KEPT, _SPLIT)
    frames[0].position = positions[0]
    depth = 0
    while effort > 0:
        effort -= 1
        outcome = _enter(frames[depth], flags, banned, table, splits, every_play, branches)
        while outcome != UNDECIDED:
            if depth == 0:
                return outcome, effort
            depth -= 1
            outcome = _back_up(frames[depth], outcome, table)
        frame = frames[depth]
        index = frame.costs[: frame.count].argmin()
        frame.costs[index] = np.inf
        move = frame.moves[index]
        depth += 1
        advance(frame.position, move.cards, move.action, frames[depth].position)
    return UNDECIDED, 0


@kernel
def _enter(
    frame: Row, flags: int, banned: int, table: Rows, splits: Rows, every_play: Rows, branches: Rows
) -> int:
    """The outcome if it is immediate or known; else UNDECIDED, with the moves listed and rated."""
    position = frame.position
    known = table[_slot(position, table)]
    if _are_same(known, position):
        return widen(known.outcome)
    hand = position.hands[position.seat]
    frame.count = allowed_moves(position, flags, banned, frame.moves)
    for index in range(frame.count):
        if frame.moves[index].cards == hand:
            return _win_for(position)
    for index in range(frame.count):
        move = frame.moves[index]
        rest = hand - move.cards
        split = splits[rest % _SPLITS_KEPT]
        if split.hand != rest:
            split.hand, split.plays = rest, split_cost(rest, every_play, branches)
        frame.costs[index] = split.plays + _ordering_cost(position, move)
    return UNDECIDED


@kernel
def _ordering_cost(position: Row, move: Row) -> float:
    """Added to the number of plays that a move leaves, this orders the moves to try."""
    if move.action == PASS:
        return -1.5 if same_side(widen(position.seat), widen(position.last_player)) else 0.5
    return float(is_bomb(move.action) + ACTIONS[move.action].start / 32 - size(move.cards) / 64)


@kernel
def _back_up(frame: Row, last_outcome: int, table: Rows) -> int:
    """The frame's outcome, given that of the move just tried; UNDECIDED if others may do better."""
    if last_outcome != _win_for(frame.position) and frame.costs[: frame.count].min() < np.inf:
        return UNDECIDED
    frame.position.outcome = last_outcome
    table[_slot(frame.position, table)] = frame.position
    return last_outcome


@kernel
def _win_for(position: Row) -> int:
    return LANDLORD_WINS if position.seat == LANDLORD else PEASANTS_WIN


@kernel
def _slot(position: Row, table: Rows) -> int:
    key = (position.to_beat * NUM_SEATS + position.seat) * NUM_SEATS + position.last_player
    for seat in range(NUM_SEATS):
        key = draw(key, position.hands[seat])
    return int(key % len(table))


@kernel
def _are_same(one: Row, other: Row) -> bool:
    for seat in range(NUM_SEATS):
        if one.hands[seat] != other.hands[seat]:
            return False
    return bool(
        one.seat == other.seat
        and one.to_beat == other.to_beat
        and one.last_player == other.last_player
    )
