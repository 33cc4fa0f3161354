"""Games that are unfinished, or of which one hand is known."""

import json

import pytest

from doudizhu import DoudizhuError, Hand, Move, Rules, Seat, load_agent
from doudizhu.analysis.known_game import KnownGame
from doudizhu.analysis.partial_records import pasted_games
from doudizhu.analysis.review import grade_turns, pick_game
from doudizhu.notation.cards import UNTOLD

HAND = "335567899TTJJKAA2"
QUICK = "--agent", "search:16", "--json"


def from_one_seat(record, seat, turns=None):
    hands = [hand if other == seat else Hand() for other, hand in enumerate(record.deal.hands)]
    return KnownGame.from_hands(hands, record.deal.public, record.moves[:turns], record.rules)


@pytest.mark.parametrize("seat", Seat)
def test_a_known_seat_sees_just_what_it_saw_in_the_real_game(example_record, seat):
    for turns in (4, 17, None):
        game = from_one_seat(example_record, seat, turns)
        for turn in range(seat, len(game.end.moves), 3):
            assert game.state(turn).view().row == example_record.state(turn).view().row
    assert (game.score, game.winner) == (example_record.score, "peasants")


def test_one_hand_gets_the_grades_that_all_hands_give(example_record):
    analyst, game = load_agent("search:16"), from_one_seat(example_record, Seat.DOWN, 5)
    own, whole = (
        grade_turns(
            [(one.state(turn), example_record.moves[turn]) for turn in range(5)],
            analyst,
            seats=[Seat.DOWN],
        )
        for one in (game, example_record)
    )
    assert own == whole
    assert [turn["grade"] == "unknown" for turn in own] == [True, False, True, True, False]
    assert (own[1]["hands"], own[1]["played_by"]) == ([None, HAND, None], "landlord")


@pytest.mark.parametrize(
    ("moves", "reason"),
    [
        ("44 44", "holds 335567899TTJJKAA2, and no 44"),
        ("44 pass 444", "more cards than the deck has"),
        ("44 pass QQQQ", "more cards than the deck has"),  # one is public
        ("44 pass 3", "more cards than the deck has"),
        ("88 pass 77", "77 does not beat 88"),
        ("44 pass pass pass", "has the lead and cannot pass"),
        ("456789TJQKA pass pass 456789TJQK", "had only 9 cards left"),
        ("456789TJQKA pass pass 456789TJ", "has not played the public 33"),
    ],
)
def test_a_move_that_nobody_can_have_made_is_refused(moves, reason):
    *earlier, last = map(Move.parse, moves.split())
    hands = [Hand(), Hand.parse(HAND), Hand()]
    game = KnownGame.from_hands(hands, Hand.parse("33Q"), earlier, Rules())
    with pytest.raises(DoudizhuError, match=reason):
        game.after(last)


@pytest.mark.parametrize(
    "text",
    [
        f"Cards: ?;{HAND};?\nGame process: 0,44;1,55;2,pass",
        f"down: {HAND}\nmoves: 44, 55, pass",
        f"下家：{HAND}\n出牌：地主：对4；下家：对5；上家：不要",
        json.dumps({"hands": [None, HAND, None], "moves": ["44", "55", "pass"]}),
        json.dumps({"hand0": HAND, "hand1": "", "landlord": 2, "moves": ["44", "55", "pass"]}),
        f"landlord,down,up,moves\n,{HAND},,44 55 pass",
    ],
)
def test_one_hand_is_read_in_any_format(text):
    game = pick_game(pasted_games(text, UNTOLD), 1).to_json()
    assert (game["hands"], game["moves"]) == (["", HAND, ""], ["44", "55", "pass"])


def test_a_hand_that_fits_two_seats_needs_its_seat(cli, tmp_path):
    (tmp_path / "game.txt").write_text(f"Cards: {HAND}\nGame process: 0,44;1,55;2,99\n")
    assert "fits more than one seat" in cli("review", "game.txt").err
    review = json.loads(cli("review", "game.txt", "--seat", "up", *QUICK).out)
    assert (review["seats"], review["deal"], review["winner"]) == (["up"], f";;{HAND};", None)


def test_an_unfinished_game_is_reviewed_for_all_or_for_one_seat(cli, tmp_path, example_record):
    text = f"Cards: {example_record.deal}\nGame process: 0,33;1,55;2,66;0,pass\n"
    (tmp_path / "game.txt").write_text(text)
    review = json.loads(cli("review", "game.txt", *QUICK).out)
    assert ["loss" in turn for turn in review["turns"]] == [True] * 4
    assert (review["score"], len(review["landlord_win_chances"])) == (None, 5)
    printed = cli("review", "game.txt", "--seat", "up", "--agent", "search:16").out
    start = f"Game 1: the up peasant starts with {example_record.deal.hands[2]}."
    assert f"{start} It is unfinished.\nOnly the up peasant is graded." in printed


def test_a_typed_game_is_reviewed_with_its_reasons(cli, quick_games):
    lost = quick_games[1]
    moves = ",".join(map(str, lost.moves))
    options = (
        "review",
        "--seat",
        "landlord",
        "--hand",
        str(lost.state(0).hands[0]),
        "--moves",
        moves,
    )
    review = json.loads(cli(*options, *QUICK).out)
    thrown = review["turns"][12]
    assert (review["winner"], review["landlord_win_chances"][-1]) == ("peasants", 0)
    assert (thrown["grade"], thrown["to_beat"], thrown["played_by"]) == ("blunder", "2222", "up")
    assert [reason["code"] for reason in thrown["reasons"]] == ["misses_going_out"]
    printed = cli(*options, "--agent", "search:16").out
    assert "Turn 13: the landlord holds SB, to beat the up peasant's 2222." in printed
    assert "--game does not go with --hand" in cli(*options, "--game", "2").err
    assert "name a file of games" in cli("review").err
