"""Reviewing a game. Grades use only what each player could know."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

import numpy as np

from doudizhu.agents.search.agent import Candidates, SearchAgent
from doudizhu.agents.search.rollouts import WIN
from doudizhu.analysis.bids import ChoiceEvaluation, can_weigh, evaluate_bids, evaluate_doubles
from doudizhu.analysis.evaluation import (
    Measured,
    MoveEvaluation,
    candidates_of,
    evaluate,
    quicker,
)
from doudizhu.analysis.known_game import KnownGame, known_game
from doudizhu.analysis.reasons import ENOUGH_DEALS, Wanted, explain, task_of
from doudizhu.errors import DoudizhuError, Message
from doudizhu.game.auction import auction_of
from doudizhu.game.move import Move
from doudizhu.game.seat import Seat, seat_of
from doudizhu.game.state import State
from doudizhu.records.faults import Fault
from doudizhu.records.record import Record
from doudizhu.tactics.puzzle import Puzzle
from doudizhu.tactics.solver import solve

Game = TypeVar("Game")

_ALTERNATIVES = 3
# The networks err too, so even a loss that is clear of the sampling noise must be this large.
_LEAST_LOSS = {"blunder": 0.2, "mistake": 0.05}
_LEAST_POINTS_LOST = {"blunder": 2.0, "mistake": 0.5}  # by a bid or a double
# Most moves are plainly sound. So each is screened in a quarter of the deals, and gets the full
# effort only if its margins leave room for a mistake.
_SCREENING = 4
_DEALS_FOR_A_LINE = 8  # a sound move needs no more
_TURNS_AT_ONCE = 6  # they share the networks' calls
_HINDSIGHT_EFFORT = 200_000
_HINDSIGHT_TRIES = 3

FLAGGED = tuple(_LEAST_LOSS)


def find_game(games: Iterable[Game], number: int) -> Game:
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
    return chosen


def pick_game(games: Iterable[Game | Fault], number: int) -> Game:
    """As `find_game`, but a faulty one is refused."""
    if isinstance(chosen := find_game(games, number), Fault):
        raise DoudizhuError(chosen.message_with_place)
    return chosen


class Review:
    """Run `steps` to its end, then take `summary`."""

    def __init__(self, game: Record | KnownGame, searcher: SearchAgent) -> None:
        self._game = known_game(game)
        self._moves, self._searcher = self._game.end.moves, searcher
        if not self._moves:
            raise DoudizhuError(Message("deal_without_moves"))
        self._states = list(map(self._game.state, range(len(self._moves))))
        self._turns: list[dict[str, Any]] = []
        self._auction: list[dict[str, Any]] = []

    def steps(self) -> Iterator[float]:
        """Does the work a little at a time, and yields the share that is done."""
        game, played = self._game, list(zip(self._states, self._moves, strict=True))
        for choice in grade_auction(game, self._searcher):
            self._auction.append(choice)
            yield 0.0
        for first in range(0, len(played), _TURNS_AT_ONCE):
            part = slice(first, first + _TURNS_AT_ONCE)
            self._turns += grade_turns(
                played[part], self._searcher, auto=game.auto[part], seats=game.seats
            )
            yield len(self._turns) / (len(self._states) + 1)
        if game.is_open:
            self._add_hindsight()
        yield 1.0

    def summary(self) -> dict[str, Any]:
        """The object that `doudizhu review --json` prints."""
        game = self._game
        chances = self._open_chances() if game.is_open else self._own_chances()
        if game.score is not None and chances:
            chances[-1] = float(game.score > 0)
        for turn in reversed(range(len(self._turns) if game.is_open else 0)):
            if self._turns[turn]["grade"] == "forced":  # the critic never meets such positions
                chances[turn] = chances[turn + 1]
        return {
            "deal": game.deal,
            "seats": [seat.role for seat in game.seats],
            "agents": game.agents,
            "time": game.time,
            "score": game.score,
            "winner": game.winner,
            "objective": self._searcher.objective,
            "landlord_win_chances": [round(chance, 4) for chance in chances],
            "auction": self._auction,
            "turns": self._turns,
        }

    def _open_chances(self) -> list[float]:
        end = self._game.end
        states = [*self._states, self._states[-1] if end.is_over else end]
        values = self._searcher.landlord_values(np.array([state.row for state in states]))
        return list(values[:, WIN].tolist())

    def _own_chances(self) -> list[float]:
        """As the one known seat could judge: by its best move, and then by the move it made."""
        chances: list[float] = []
        for number, turn in enumerate(self._turns):
            if wins := {option["move"]: option["win"] for option in turn.get("moves", ())}:
                best = next(iter(wins.values()))
                chances += [chances[-1] if chances else best] * (number - len(chances))
                chances += [best, wins[turn["move"]]]
        chances += chances[-1:] * (len(self._turns) + 1 - len(chances))
        return chances if self._game.seats == (Seat.LANDLORD,) else [1 - one for one in chances]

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
    seats: Sequence[Seat] = tuple(Seat),
) -> list[dict[str, Any]]:
    """Each move in its position, as an item of a review's `turns`. A `screening` of 1 is none.

    Only the hands of `seats` are known. A choice that a platform made for the player is not graded.
    """
    turns: list[dict[str, Any]] = [
        {
            "seat": state.seat.role,
            "hands": [str(state.hands[seat]) if seat in seats else None for seat in Seat],
            "cards_left": list(map(len, state.hands)),
            **task_of(state.view()),
            "move": str(move),
            "grade": "forced" if state.seat in seats else "unknown",
            "hindsight": None,
        }
        for state, move in played
    ]
    choices = {
        index: candidates_of(searcher, state.view(), _ALTERNATIVES, [move])
        for index, (state, move) in enumerate(played)
        if state.seat in seats and len(state.view().legal_moves()) > 1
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
    wanted = []
    for index, evaluation in evaluations.items():
        turns[index] |= verdict_of(played[index][1], evaluation)
        deal_count = ENOUGH_DEALS if turns[index]["grade"] in FLAGGED else _DEALS_FOR_A_LINE
        wanted.append(Wanted(evaluation, evaluation.moves, deal_count))
    for index, options in zip(evaluations, explain(searcher, wanted), strict=True):
        (own,) = (option for option in options if option["move"] == turns[index]["move"])
        turns[index] |= {"reasons": own["reasons"], "moves": options}
    return turns


def grade_move(move: Move, evaluation: MoveEvaluation) -> str:
    return "best" if move == evaluation.moves[0] else _grade(evaluation.loss(move), _LEAST_LOSS)


def verdict_of(move: Move, evaluation: MoveEvaluation) -> dict[str, Any]:
    loss = evaluation.loss(move)
    return {"grade": grade_move(move, evaluation), "loss": loss.value, "loss_margin": loss.margin}


def grade_auction(game: KnownGame, searcher: SearchAgent) -> Iterator[dict[str, Any]]:
    """The items of a review's `auction`: each bid, and then each double."""
    end = game.end
    whole, public = auction_of(end.rules, end.bids), end.deal.public
    landlord, is_known_kind = whole.landlord or 0, can_weigh(whole)
    for turn, player in enumerate(whole.bidders()):
        seat, bid = Seat(seat_of(player, landlord)), end.bids[turn]
        auction = auction_of(end.rules, end.bids[:turn])
        choice = {
            "seat": seat.role,
            "auction": end.rules.auction,
            "after": auction.bids,
            "bid": bid,
        }
        # Without the public cards, nobody knows which 17 the landlord bid with.
        if is_known_kind and seat in game.seats and (public or seat != Seat.LANDLORD):
            hand = end.deal.hands[seat]
            evaluation = evaluate_bids(hand, auction, searcher)
            choice |= {"hand": str(hand), "bids": evaluation.summary(), **_judged(bid, evaluation)}
        yield {"grade": "unknown"} | choice
    for seat, double in zip(Seat, end.doubles, strict=False):
        choice = {"seat": seat.role, "double": double}
        if is_known_kind and seat in game.seats and (doubling := game.doubling(seat)):
            hand, answers = doubling.hand, evaluate_doubles(doubling, searcher)
            choice |= {"hand": str(hand), "doubles": answers.summary(), **_judged(double, answers)}
        yield {"grade": "unknown"} | choice


def _judged(choice: Any, evaluation: ChoiceEvaluation[Any]) -> dict[str, Any]:
    loss = evaluation.loss(choice)
    grade = "best" if choice == evaluation.choices[0] else _grade(loss, _LEAST_POINTS_LOST)
    return {"grade": grade, "loss": loss.value, "loss_margin": loss.margin}


def _grade(loss: Measured, least_losses: dict[str, float]) -> str:
    grades = (grade for grade, least in least_losses.items() if loss.value >= least)
    return next(grades, "good") if loss.value > loss.margin else "good"


def _with_rivals(candidates: Candidates, moves: list[Move]) -> Candidates:
    """`moves`, and the policy's likeliest, which the agent may yet choose."""
    kept = [candidates.cards[0], *(move.cards.packed for move in moves)]
    return candidates.take(np.flatnonzero(np.isin(candidates.cards, kept)))
