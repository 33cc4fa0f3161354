"""Reviewing a finished game. Grades use only what each player could know."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from doudizhu.agents.search.agent import Candidates, SearchAgent
from doudizhu.agents.search.rollouts import WIN
from doudizhu.analysis.evaluation import MoveEvaluation, candidates_of, evaluate, quicker
from doudizhu.errors import DoudizhuError, Message
from doudizhu.game.move import Move
from doudizhu.game.state import State
from doudizhu.records.faults import Fault
from doudizhu.records.record import Record
from doudizhu.tactics.puzzle import Puzzle
from doudizhu.tactics.solver import solve

_ALTERNATIVES = 3
# The networks err too, so even a loss that is clear of the sampling noise must be this large.
_LEAST_LOSS = {"blunder": 0.2, "mistake": 0.05}
# Most moves are plainly sound. So each is screened in a quarter of the deals, and gets the full
# effort only if its margins leave room for a mistake.
_SCREENING = 4
_TURNS_AT_ONCE = 6  # they share the networks' calls
_HINDSIGHT_EFFORT = 200_000
_HINDSIGHT_TRIES = 3

FLAGGED = tuple(_LEAST_LOSS)


def pick_game(games: Iterable[Record | Fault], number: int) -> Record:
    """The game of this number, counting from 1; or the last one, for -1."""
    chosen, count = None, 0
    for count, game in enumerate(games, 1):
        chosen = game
        if count == number:
            break
    if chosen is None:
        raise DoudizhuError(Message("no_game_in_text"))
    if number not in (count, -1):
        raise DoudizhuError(Message("no_such_game", number=number, count=count))
    if isinstance(chosen, Fault):
        raise DoudizhuError(chosen.message_with_place)
    return chosen


def winner_of(record: Record) -> str:
    return "landlord" if record.score > 0 else "peasants"


class Review:
    """Run `steps` to its end, then take `summary`."""

    def __init__(self, record: Record, searcher: SearchAgent) -> None:
        self._record, self._searcher = record, searcher
        self._states = [record.state(turn) for turn in range(len(record.moves))]
        self._turns: list[dict[str, Any]] = []

    def steps(self) -> Iterator[float]:
        """Does the work a little at a time, and yields the share that is done."""
        played = list(zip(self._states, self._record.moves, strict=True))
        for first in range(0, len(played), _TURNS_AT_ONCE):
            part = slice(first, first + _TURNS_AT_ONCE)
            self._turns += grade_turns(played[part], self._searcher, auto=self._record.auto[part])
            yield len(self._turns) / (len(self._states) + 1)
        self._add_hindsight()
        yield 1.0

    def summary(self) -> dict[str, Any]:
        """The object that `doudizhu review --json` prints."""
        record = self._record
        values = self._searcher.landlord_values(np.array([state.row for state in self._states]))
        chances = [
            *(round(chance, 4) for chance in values[:, WIN].tolist()),
            float(record.score > 0),
        ]
        for turn in reversed(range(len(self._turns))):
            if self._turns[turn]["grade"] == "forced":  # the critic never meets such positions
                chances[turn] = chances[turn + 1]
        return {
            "deal": str(record.deal),
            "agents": record.agents,
            "score": record.score,
            "winner": winner_of(record),
            "objective": self._searcher.objective,
            "landlord_win_chances": chances,
            "turns": self._turns,
        }

    def _add_hindsight(self) -> None:
        """From the end backwards, until the positions grow too hard."""
        tries_left = _HINDSIGHT_TRIES
        for state, turn in zip(reversed(self._states), reversed(self._turns), strict=True):
            solution = solve(Puzzle.of(state), _HINDSIGHT_EFFORT, with_line=False)
            if not solution.undecided_moves:
                turn["hindsight"] = {"winning_moves": list(map(str, solution.winning_moves))}
            elif (tries_left := tries_left - 1) == 0:
                return


def grade_turns(
    played: Sequence[tuple[State, Move]],
    searcher: SearchAgent,
    screening: int = _SCREENING,
    auto: Sequence[bool] = (),
) -> list[dict[str, Any]]:
    """Each move in its position, as an item of a review's `turns`. A `screening` of 1 is none.

    A choice that a platform made for the player is not graded.
    """
    turns: list[dict[str, Any]] = [
        {
            "seat": state.seat.role,
            "hands": list(map(str, state.hands)),
            "move": str(move),
            "grade": "forced",
            "hindsight": None,
        }
        for state, move in played
    ]
    choices = {
        index: candidates_of(searcher, state.view(), _ALTERNATIVES, [move])
        for index, (state, move) in enumerate(played)
        if len(state.view().legal_moves()) > 1
    }
    for index in itertools.compress(itertools.count(), auto):
        if choices.pop(index, None) is not None:
            turns[index]["grade"] = "auto"
    quick = quicker(searcher, screening)
    evaluations = dict(zip(choices, evaluate(quick, [*choices.values()]), strict=True))
    suspects = {
        index: _with_rivals(choices[index], [played[index][1], *rivals])
        for index, evaluation in evaluations.items()
        if quick.effort < searcher.effort
        and (rivals := evaluation.may_beat(played[index][1], _LEAST_LOSS["mistake"]))
    }
    evaluations |= zip(suspects, evaluate(searcher, [*suspects.values()]), strict=True)
    for index, evaluation in evaluations.items():
        turns[index] |= _verdict(played[index][1], evaluation)
    return turns


def grade_move(move: Move, evaluation: MoveEvaluation) -> str:
    if move == evaluation.moves[0]:
        return "best"
    loss = evaluation.loss(move)
    grades = (grade for grade, least in _LEAST_LOSS.items() if loss.value >= least)
    return next(grades, "good") if loss.value > loss.margin else "good"


def _with_rivals(candidates: Candidates, moves: list[Move]) -> Candidates:
    """`moves`, and the policy's likeliest, which the agent may yet choose."""
    kept = [candidates.cards[0], *(move.cards.packed for move in moves)]
    return candidates.take(np.flatnonzero(np.isin(candidates.cards, kept)))


def _verdict(move: Move, evaluation: MoveEvaluation) -> dict[str, Any]:
    loss = evaluation.loss(move)
    return {
        "grade": grade_move(move, evaluation),
        "loss": loss.value,
        "loss_margin": loss.margin,
        "moves": evaluation.summary(),
    }
