"""Perfect play for the other seats of a puzzle, and how hard it makes the puzzle."""

import math
from collections.abc import Iterator

from doudizhu.analysis.puzzles.tree import Node
from doudizhu.game.move import Move
from doudizhu.game.seat import Seat

_ODDS_PER_PLAY = 3.0  # how much a casual player prefers a move that leaves one play fewer
_CHOICES_AHEAD = 2
_MOST_POSITIONS_AHEAD = 300  # for one move; large hands would take minutes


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
