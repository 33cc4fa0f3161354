"""A puzzle's positions, each solved once, and perfect play in them for the other seats."""

import functools
import math
from collections.abc import Iterable, Iterator
from typing import Self

import numpy as np

from doudizhu.errors import DoudizhuError, Message
from doudizhu.game.move import Move
from doudizhu.game.packed.actions import NUM_ACTIONS
from doudizhu.game.seat import Seat
from doudizhu.support.jit import Rows
from doudizhu.tactics.puzzle import Puzzle
from doudizhu.tactics.solver import Solver, hand_to_move, position_after, position_of
from doudizhu.tactics.splitting import BRANCH, MAX_BRANCHES, split_cost

_ODDS_PER_PLAY = 3.0  # how much a casual player prefers a move that leaves one play fewer
_CHOICES_AHEAD = 2
_MOST_POSITIONS_AHEAD = 300  # for one move; large hands would take minutes


class TooHardError(DoudizhuError):
    """The solver's effort ran out."""


class Node:
    """A position in which nobody is out yet. A tree's nodes share one solver and its effort."""

    def __init__(self, position: Rows, solver: Solver, known: dict[bytes, "Node"]) -> None:
        self._position, self._solver, self._known = position, solver, known
        self._winning_moves: list[Move] | None = None
        self.seat, self._hand = int(position["seat"][0]), hand_to_move(position)
        self.last_player = int(position["last_player"][0])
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


class Defence:
    """Plays every seat but `you`. It never misses a win, and where it has none it sets traps.

    A trap is a position in which a casual player is likely to throw the win away. That player
    chooses at random, but prefers moves that leave a hand of few plays.
    """

    def __init__(self, you: Seat) -> None:
        self._you, self._positions_left = you, 0

    def move(self, node: Node) -> Move:
        if node.winning_moves:
            return node.winning_moves[0]
        moves = node.natural_first(node.moves)
        if self._is_on_your_side(node) or len(moves) == 1:
            return moves[0]

        def chance(move: Move) -> float:
            self._positions_left = _MOST_POSITIONS_AHEAD // len(moves)
            return self._chance_after(node, move, _CHOICES_AHEAD)

        return min(moves, key=chance)

    def your_turns(self, node: Node) -> Iterator[Node]:
        """Along the main line of a game that you win."""
        while True:
            if node.seat == self._you:
                yield node
            if node.can_go_out:
                return
            node = node.after(self.move(node))

    def difficulty(self, node: Node) -> float:
        """In bits: the casual player finds a winning move at all `your_turns` once in 2**bits."""
        return -sum(math.log2(sum(_casual_wins(one).values())) for one in self.your_turns(node))

    def _chance(self, node: Node, choices: int) -> float:
        """That the casual player keeps a won position for this many choices."""
        if node.can_go_out:
            return 1.0
        if not self._is_on_your_side(node):
            return min(self._chance_after(node, move, choices) for move in node.moves)
        if node.seat != self._you:
            return self._chance_after(node, node.winning_moves[0], choices)
        later, wins = choices - (len(node.moves) > 1), _casual_wins(node)
        return sum(chance * self._chance_after(node, move, later) for move, chance in wins.items())

    def _chance_after(self, node: Node, move: Move, choices: int) -> float:
        if not choices or self._positions_left <= 0:
            return 1.0
        self._positions_left -= 1
        return self._chance(node.after(move), choices)

    def _is_on_your_side(self, node: Node) -> bool:
        return (node.seat == Seat.LANDLORD) == (self._you == Seat.LANDLORD)


def _casual_wins(node: Node) -> dict[Move, float]:
    """The chance that the casual player picks each winning move. Nobody overlooks going out."""
    if node.can_go_out:
        return {node.winning_moves[0]: 1.0}
    odds = {move: _ODDS_PER_PLAY ** -node.plays_left(move) for move in node.moves}
    return {move: odds[move] / sum(odds.values()) for move in node.winning_moves}
