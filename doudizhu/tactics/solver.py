"""The open-hand solver, for endgame puzzles (残局) of two or three players."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from doudizhu.errors import DoudizhuError, Message
from doudizhu.game.move import Move
from doudizhu.game.packed.actions import PASS
from doudizhu.game.packed.combinations import MAX_MOVES, MOVE
from doudizhu.game.seat import Seat
from doudizhu.support.jit import Rows
from doudizhu.tactics.minimax import (
    LANDLORD_WINS,
    POSITION,
    UNDECIDED,
    advance,
    allowed_moves,
    solve_position,
)
from doudizhu.tactics.puzzle import Puzzle

MAX_EFFORT = 10**10
_MAX_TABLE = 1 << 22  # 128 MiB
_FIRST_SLICE = 1_000
_MAX_SLICE = 4_000_000  # a kernel cannot be interrupted, so none runs for long


@dataclass(frozen=True)
class Solution:
    """For the seat to move."""

    winning_moves: tuple[Move, ...]
    undecided_moves: tuple[Move, ...]
    """Those that the effort ran out on. All other legal moves lose."""
    line: tuple[Move, ...]
    """One game from a winning move to the end, with passes; empty if not sought or found."""

    @property
    def verdict(self) -> str:
        return "win" if self.winning_moves else "undecided" if self.undecided_moves else "loss"


def solve(puzzle: Puzzle, effort: int, *, with_line: bool = True) -> Solution:
    """Look at up to `effort` positions to solve the moves, and as many again for the line."""
    if not 1 <= effort <= MAX_EFFORT:
        raise DoudizhuError(Message("solver_effort", most=MAX_EFFORT, effort=effort))
    solver, position = Solver(puzzle, effort), position_of(puzzle)
    wins = dict(solver.solve_moves(position))
    legal = solver.legal_moves(position)
    winning = tuple(move for move in legal if wins.get(move))
    solver.effort = effort
    return Solution(
        winning_moves=winning,
        undecided_moves=tuple(move for move in legal if move not in wins),
        line=solver.line(position) if winning and with_line else (),
    )


def position_of(puzzle: Puzzle) -> Rows:
    position = np.zeros(1, POSITION)
    position["hands"][0, : len(puzzle.hands)] = [hand.packed for hand in puzzle.hands]
    position["seat"] = position["last_player"] = puzzle.turn
    position["to_beat"] = PASS
    if puzzle.to_beat:
        before = (puzzle.turn - 1) % len(puzzle.hands)
        position["last_player"] = before if puzzle.played_by is None else puzzle.played_by
        position["to_beat"] = puzzle.to_beat.action
    return position


class Solver:
    """Solves and remembers positions under one puzzle's rules. Each is an array of one row."""

    def __init__(self, puzzle: Puzzle, effort: int) -> None:
        self.effort = effort
        self._flags = puzzle.rules.kicker_flags
        self._banned = sum(1 << category for category in puzzle.banned)
        self._table = np.zeros(min(effort, _MAX_TABLE), POSITION)

    def legal_moves(self, position: Rows) -> list[Move]:
        moves = np.empty(MAX_MOVES, MOVE)
        count = allowed_moves(position[0], self._flags, self._banned, moves)
        return [Move.from_packed(cards) for cards in moves["cards"][:count].tolist()]

    def solve_moves(self, position: Rows) -> Iterator[tuple[Move, bool]]:
        """Each move and whether it wins, the easiest first: a hard one must not use up all effort.

        The table keeps the work of each slice of effort for the next.
        """
        open_moves = sorted(self.legal_moves(position), key=lambda move: -len(move.cards))
        is_landlord, hand = int(position["seat"][0]) == Seat.LANDLORD, hand_to_move(position)
        slice_ = _FIRST_SLICE
        while open_moves and self.effort:
            for move in list(open_moves):
                if move.cards.packed == hand:
                    wins = True
                else:
                    given = min(slice_, self.effort)
                    after = position_after(position, move)
                    outcome, unused = solve_position(
                        after, self._flags, self._banned, self._table, given
                    )
                    self.effort -= given - unused
                    if outcome == UNDECIDED:
                        continue
                    wins = (outcome == LANDLORD_WINS) == is_landlord
                open_moves.remove(move)
                yield move, bool(wins)
            slice_ = min(4 * slice_, _MAX_SLICE)

    def line(self, position: Rows) -> tuple[Move, ...]:
        """The winners take the win that is quickest to prove, and the losers their lowest move."""
        landlord_wins, line = position["seat"][0] == Seat.LANDLORD, []
        while True:
            if (position["seat"][0] == Seat.LANDLORD) != landlord_wins:
                move = self.legal_moves(position)[0]
            else:
                winning = (move for move, wins in self.solve_moves(position) if wins)
                if (found := next(winning, None)) is None:
                    return ()
                move = found
            line.append(move)
            if move.cards.packed == hand_to_move(position):
                return tuple(line)
            position = position_after(position, move)


def hand_to_move(position: Rows) -> int:
    return int(position["hands"][0, position["seat"][0]])


def position_after(position: Rows, move: Move) -> Rows:
    after = np.zeros(1, POSITION)
    advance(position[0], move.cards.packed, move.action, after[0])
    return after
