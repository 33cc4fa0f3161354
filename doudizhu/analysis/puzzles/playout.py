"""A puzzle that a person plays out, from the seat that moves first."""

from contextlib import suppress
from typing import Any

from doudizhu.analysis.puzzles.defence import Defence, Node, TooHardError
from doudizhu.analysis.puzzles.generation import grade_of
from doudizhu.errors import CardsNotHeldError, IllegalMoveError, Message
from doudizhu.game.move import Move
from doudizhu.game.seat import Seat
from doudizhu.tactics.puzzle import Puzzle

_EFFORT = 5_000_000  # to find a win, or to prove that there is none
_TRAP_EFFORT = 1_000_000  # to choose among moves that all win or all lose, and to grade


class Playout:
    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle, self._node = puzzle, Node.root(puzzle, _EFFORT)
        self._defence = Defence(puzzle.turn)
        self._hands, self._seat, self._moves = list(puzzle.hands), puzzle.turn, list[Move]()
        self._to_beat = puzzle.to_beat

    @property
    def is_over(self) -> bool:
        return not all(self._hands)

    def play(self, move: Move) -> None:
        """For the seat to move. Raises IllegalMoveError, with the reason."""
        self._check(move)
        self._moves.append(move)
        self._hands[self._seat] -= move.cards
        if self.is_over:
            return
        self._node = self._node.after(move)
        self._seat = Seat(self._node.seat)
        if self._node.last_player == self._seat:
            self._to_beat = None
        elif not move.is_pass:
            self._to_beat = move

    def defend(self) -> None:
        """Plays the other seats, until it is the person's turn again."""
        while not self.is_over and self._seat != self._puzzle.turn:
            try:
                move = self._defence.move(self._node.with_effort(_TRAP_EFFORT))
            except TooHardError:
                move = next(self._node.with_effort(_EFFORT).proven_wins(), self._node.moves[0])
            self.play(move)

    def summary(self) -> dict[str, Any]:
        """`hint` is a winning move for the seat to move, if it has one."""
        hint = None if self.is_over else self._winning_move()
        winner = "landlord" if self._seat == Seat.LANDLORD else "peasants"
        return {
            "you": self._puzzle.turn.role,
            "hands": list(map(str, self._hands)),
            "moves": list(map(str, self._moves)),
            "to_beat": str(self._to_beat) if self._to_beat else None,
            "played_by": Seat(self._node.last_player).role if self._to_beat else None,
            "can_play": any(not move.is_pass for move in self._node.moves),
            "banned": sorted(category.name.lower() for category in self._puzzle.banned),
            "hint": str(hint) if hint else None,
            "grade": self._grade() if hint and not self._moves else None,
            "winner": winner if self.is_over else None,
        }

    def _check(self, move: Move) -> None:
        hand = self._hands[self._seat]
        if self.is_over:
            raise IllegalMoveError(Message("puzzle_over"))
        if move in self._node.moves:
            return
        if move.cards not in hand:
            reason = Message("cards_not_held", seat=self._seat, hand=hand, move=move)
            raise CardsNotHeldError(reason)
        move.check_kickers(self._puzzle.rules)
        if move.category in self._puzzle.banned:
            raise IllegalMoveError(Message("puzzle_move_banned", category=move.category))
        if self._to_beat is None:
            raise IllegalMoveError(Message("pass_on_lead", seat=self._seat))
        raise IllegalMoveError(Message("puzzle_does_not_beat", move=move, to_beat=self._to_beat))

    def _winning_move(self) -> Move | None:
        with suppress(TooHardError):
            return next(iter(self._node.with_effort(_TRAP_EFFORT).winning_moves), None)
        return next(self._node.with_effort(_EFFORT).proven_wins(), None)

    def _grade(self) -> int | None:
        with suppress(TooHardError):
            return grade_of(self._defence.difficulty(self._node.with_effort(_TRAP_EFFORT)))
        return None
