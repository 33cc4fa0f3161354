import functools
import json
import random

import pytest

from doudizhu import Hand, Move, Seat
from doudizhu.tactics.puzzle import Puzzle
from doudizhu.tactics.solver import solve
from tests import reference  # noqa: TID251


@functools.cache
def wins_with(hands, seat, move, to_beat, last, banned=frozenset()):
    """Plain minimax over the reference's moves: whether `move` wins for the seat's side."""
    rest = reference.remove(hands[seat], move)
    if not rest:
        return True
    hands = (*hands[:seat], rest, *hands[seat + 1 :])
    to_beat, last = (move, seat) if move else (to_beat, last)
    after = (seat + 1) % len(hands)
    to_beat = "" if after == last else to_beat
    answers = moves(hands[after], to_beat, banned)
    next_wins = any(wins_with(hands, after, m, to_beat, last, banned) for m in answers)
    return next_wins == ((after == 0) == (seat == 0))


@functools.cache
def moves(hand, to_beat, banned=frozenset()):
    leads = [m for m in sorted(reference.leads(hand)) if kind_of(m) not in banned]
    return [m for m in leads if reference.beats(m, to_beat)] + [""] if to_beat else leads


def kind_of(move):
    return reference.standard_moves()[move][0].replace(" ", "_")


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


@pytest.mark.parametrize("players", [2, 3])
def test_bans_hold_for_every_seat_and_turn(players):
    rng, changed = random.Random(players), 0
    for _ in range(40):
        cards = rng.sample(reference.DECK[28:48] + "SB", 14)
        parts = (cards[:6], cards[6:12]) if players == 2 else (cards[:6], cards[6:10], cards[10:13])
        hands = tuple(map(reference.ordered, parts))
        kinds = sorted({kind_of(m) for hand in hands for m in moves(hand, "")} - {"solo"})
        banned = frozenset(rng.sample(kinds, min(2, len(kinds))))
        solution = solve(Puzzle.parse(",".join(hands), ban=",".join(banned)), 1_000_000)
        expected = {m for m in moves(hands[0], "", banned) if wins_with(hands, 0, m, "", 0, banned)}
        assert set(map(str, solution.winning_moves)) == expected
        assert not solution.undecided_moves
        assert not {move.category.name.lower() for move in solution.line} & banned
        allowed = {m for m in moves(hands[0], "", banned) if wins_with(hands, 0, m, "", 0)}
        changed += expected != allowed
    assert changed >= 3  # so a ban of the first move alone would fail


@pytest.mark.parametrize(
    ("options", "winning"),
    [
        (["--hands", "3334,55"], {"3334", "333"}),
        (["--hands", "3334,55", "--ban", "trio_with_solo"], {"333"}),
        (["--hands", "3334,55", "--ban", "trio_with_solo,trio"], set()),
        (["--hands", "3334,55", "--ban", "三带一", "--ban", "Trio"], set()),
        (["--hands", "R3,B5"], {"3", "B"}),
        (["--hands", "B3,R5"], set()),
        (["--hands", "♠3、♥3，大王", "--turn", "地主"], {"33"}),
        (["--hands", "[3, 3],[17]", "--turn", "下家", "--to-beat", "[14]"], {"2"}),
        (["--hands", "3,B", "--turn", "down", "--to-beat", "R"], set()),
    ],
)
def test_puzzles_as_typed(cli, options, winning):
    assert set(json.loads(cli("solve", *options, "--json").out)["winning_moves"]) == winning


@pytest.mark.parametrize(
    ("ban", "reason"),
    [
        ("solo", "a solo cannot be banned"),
        ("bomb,pass", "a pass cannot be banned"),
        ("trios", "unknown category 'trios'; choose from solo_chain, pair,"),
    ],
)
def test_bad_bans_are_refused(cli, ban, reason):
    assert reason in cli("solve", "--hands", "3,4", "--ban", ban).err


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
