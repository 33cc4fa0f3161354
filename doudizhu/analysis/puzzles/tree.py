"""The positions of a puzzle, each solved once, when it is first asked about."""

import functools
from collections.abc import Iterable, Iterator
from typing import Self

import numpy as np

from doudizhu.errors import DoudizhuError, Message
from doudizhu.game.move import Move
from doudizhu.game.packed.actions import NUM_ACTIONS
from doudizhu.support.jit import Rows
from doudizhu.tactics.puzzle import Puzzle
from doudizhu.tactics.solver import Solver, hand_to_move, position_after, position_of
from doudizhu.tactics.splitting import BRANCH, MAX_BRANCHES, split_cost


class TooHardError(DoudizhuError):
    """The solver's effort ran out."""


class Node:
    """A position in which nobody is out yet. A tree's nodes share one solver and its effort."""

    def __init__(self, position: Rows, solver: Solver, known: dict[bytes, "Node"]) -> None:
        self._position, self._solver, self._known = position, solver, known
        self._winning_moves: list[Move] | None = None
        self.seat, self._hand = int(position["seat"][0]), hand_to_move(position)
        self.moves = solver.legal_moves(position)
        self.can_go_out = any(move.cards.packed == self._hand for move in self.moves)

    @classmethod
    def root(cls, puzzle: Puzzle, effort: int) -> Self:
        return cls(position_of(puzzle), Solver(puzzle, effort), {})

    def with_effort(self, effort: int) -> Self:
        """Sets what is left to the whole tree."""
        self._solver.effort = effort
        return self

    def after(self, move: Move) -> "Node":
        position = position_after(self._position, move)
        if (key := position.tobytes()) not in self._known:
            self._known[key] = Node(position, self._solver, self._known)
        return self._known[key]

    def plays_left(self, move: Move) -> float:
        """The fewest moves that the rest of the hand splits into."""
        return _fewest_plays(self._hand - move.cards.packed)

    def natural_first(self, moves: Iterable[Move]) -> list[Move]:
        return sorted(moves, key=lambda move: (self.plays_left(move), move.is_pass))

    @property
    def winning_moves(self) -> list[Move]:
        """The most natural first. Raises TooHardError unless every move is settled."""
        if self._winning_moves is None:
            wins = set(self.proven_wins())
            self._winning_moves = self.natural_first(move for move in self.moves if move in wins)
        return self._winning_moves

    def proven_wins(self) -> Iterator[Move]:
        """The quickest to prove first. With many cards, one comes long before all are settled."""
        settled = 0
        for move, wins in self._solver.solve_moves(self._position):
            settled += 1
            if wins:
                yield move
        if settled < len(self.moves):
            raise TooHardError(Message("puzzle_too_hard"))


@functools.lru_cache(maxsize=1 << 12)
def _fewest_plays(hand: int) -> float:
    return split_cost(hand, np.ones(NUM_ACTIONS), np.empty(MAX_BRANCHES, BRANCH))
