"""Generated puzzles and the defence, against a plain minimax on strings."""

import random

import pytest

from doudizhu import DoudizhuError, Move
from doudizhu.analysis.puzzles import playout as playouts
from doudizhu.analysis.puzzles.defence import TooHardError
from doudizhu.analysis.puzzles.generation import generate
from doudizhu.analysis.puzzles.playout import Playout
from doudizhu.tactics.puzzle import Puzzle
from tests.tactics.test_solver import moves, wins_with  # noqa: TID251

ROLES = ["landlord", "down", "up"]


def choices(step):
    """Whether each legal move wins."""
    hands, seat, to_beat = tuple(step["hands"]), ROLES.index(step["you"]), step["to_beat"] or ""
    last = ROLES.index(step["played_by"] or step["you"])
    return {
        move or "pass": wins_with(hands, seat, move, to_beat, last)
        for move in moves(hands[seat], to_beat)
    }


def played(puzzle, *own_moves):
    playout = Playout(puzzle)
    for move in own_moves:
        playout.play(Move.parse(move))
        playout.defend()
    return playout.summary()


@pytest.mark.parametrize(("grade", "opponents"), [(1, 1), (1, 2), (2, 1), (2, 2), (3, 1), (4, 1)])
def test_a_generated_puzzle_has_one_winning_first_move_and_the_grade_asked_for(grade, opponents):
    start = played(generate(grade, opponents, random.Random(0)))
    first_moves = choices(start)
    assert [move for move, wins in first_moves.items() if wins] == [start["hint"]]
    assert (len(first_moves) > 2, len(start["hands"]) - 1) == (True, opponents)
    assert start["grade"] == grade


@pytest.mark.parametrize("trap_effort", [1, 100_000], ids=["without traps", "with traps"])
@pytest.mark.parametrize(
    "typed", [("3346KA,557Q",), ("7KAA2S,558KK,78KA",), ("4499Q,36K,55A", "down", "8")]
)
def test_you_win_exactly_if_every_move_of_yours_keeps_the_win(monkeypatch, typed, trap_effort):
    monkeypatch.setattr(playouts, "_EFFORT", 100_000)  # which sizes the solver's table
    monkeypatch.setattr(playouts, "_TRAP_EFFORT", trap_effort)
    puzzle, rng = Puzzle.parse(*typed), random.Random(0)
    side = "landlord" if puzzle.turn == 0 else "peasants"
    for slips in (0, 0.3, 0.3, 0.6, 1):
        playout, is_won = Playout(puzzle), None
        while not (step := playout.summary())["winner"]:
            options = choices(step)
            assert is_won in (None, any(options.values()))
            assert options[step["hint"]] if step["hint"] else not any(options.values())
            is_slip = rng.random() < slips or not step["hint"]
            move = rng.choice(list(options)) if is_slip else step["hint"]
            is_won = options[move]
            playout.play(Move.parse(move))
            playout.defend()
        assert (step["winner"] == side) == is_won


@pytest.mark.parametrize(
    ("own_moves", "reason"),
    [
        (["pass"], "has the lead and cannot pass"),
        (["9"], "holds 3334K, and no 9"),
        (["3334"], "bans every trio with solo"),
        (["4", "3"], "3 does not beat"),
        (["333", "4", "pass", "K"], "played to its end"),
    ],
)
def test_an_illegal_move_is_refused_with_its_reason(own_moves, reason):
    with pytest.raises(DoudizhuError, match=reason):
        played(Puzzle.parse("3334K,A2", ban="trio_with_solo"), *own_moves)


def test_the_defence_keeps_to_a_ban():
    assert played(Puzzle.parse("A3,5555"), "A")["moves"] == ["A", "5555"]
    assert played(Puzzle.parse("A3,5555", ban="bomb"), "A")["moves"] == ["A", "pass"]


def test_a_puzzle_that_the_effort_does_not_settle_is_refused(monkeypatch, example_record):
    monkeypatch.setattr(playouts, "_EFFORT", 100)
    monkeypatch.setattr(playouts, "_TRAP_EFFORT", 100)
    with pytest.raises(TooHardError, match="too many cards"):
        played(Puzzle.of(example_record.state(0)))
