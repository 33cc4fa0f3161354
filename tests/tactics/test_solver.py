import functools
import json
import random

import pytest

from doudizhu import Hand, Move, Seat
from doudizhu.tactics.solver import Puzzle, solve
from tests import reference  # noqa: TID251


@functools.cache
def wins_with(hands, seat, move, to_beat, last):
    """Plain minimax over the reference's moves: whether `move` wins for the seat's side."""
    rest = reference.remove(hands[seat], move)
    if not rest:
        return True
    hands = (*hands[:seat], rest, *hands[seat + 1 :])
    to_beat, last = (move, seat) if move else (to_beat, last)
    after = (seat + 1) % len(hands)
    to_beat = "" if after == last else to_beat
    next_wins = any(wins_with(hands, after, m, to_beat, last) for m in moves(hands[after], to_beat))
    return next_wins == ((after == 0) == (seat == 0))


def moves(hand, to_beat):
    leads = list(reference.leads(hand))
    return (
        [m for m in leads if Move.parse(m).beats(Move.parse(to_beat))] + [""] if to_beat else leads
    )


@pytest.mark.parametrize("players", [2, 3])
def test_random_puzzles_match_a_plain_minimax(players):
    rng, verdicts = random.Random(players), set()
    for _ in range(60):
        cards = rng.sample(reference.DECK[24:], 16)
        hands = tuple(
            reference.ordered(cards[5 * seat :][: rng.randint(3, 5)]) for seat in range(players)
        )
        seat, to_beat = rng.randrange(players), rng.choice(["", cards[-1]])
        last = (seat - rng.randrange(1, players)) % players
        facing = (Move.parse(to_beat), Seat(last)) if to_beat else ()
        solution = solve(Puzzle(tuple(map(Hand.parse, hands)), Seat(seat), *facing), 100_000)
        expected = {
            m for m in moves(hands[seat], to_beat) if wins_with(hands, seat, m, to_beat, last)
        }
        assert {str(move.cards) for move in solution.winning_moves} == expected
        verdicts.add(solution.verdict)

        held = list(hands)
        for turn, move in enumerate(solution.line, seat):
            assert all(held)
            held[turn % players] = reference.remove(held[turn % players], str(move.cards))
        assert not expected or (held.index("") == 0) == (seat == 0)
    assert verdicts == {"win", "loss"}


def test_the_thirty_outside_puzzles(cli, corpus):
    lines = [
        line for file in corpus.glob("endgames/*.jsonl") for line in file.read_text().splitlines()
    ]
    for puzzle in map(json.loads, lines):
        options = ["--hands", ",".join(puzzle["hands"]), "--turn", puzzle["turn"], "--json"]
        if puzzle["to_beat"]:
            played_by = (puzzle["turn"] - 1 - puzzle["passes"]) % 3
            options += ["--to-beat", puzzle["to_beat"], "--played-by", played_by]
        found = json.loads(cli("solve", *options).out)["winning_moves"]
        assert set(found) == {str(Move.parse(move)) for move in puzzle["winning_moves"]}
    assert len(lines) == 30


def test_past_its_effort_it_says_undecided(cli):
    hands = "334456777889JQKKAA2B,335567899TTJJKAA2,4456689TTJQQQK22S"
    answer = json.loads(cli("solve", "--hands", hands, "--effort", 50, "--json").out)
    assert (answer["verdict"], answer["winning_moves"]) == ("undecided", [])
    assert "undecided after 50 positions" in cli("solve", "--hands", hands, "--effort", 50).out
