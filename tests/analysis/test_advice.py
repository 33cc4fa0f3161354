import json

import pytest

from doudizhu import DoudizhuError, Rules
from doudizhu.analysis.advice import typed_view
from tests.helpers import COOPERATION, example_record

FIRST_HAND = "334456777889JQKKAA2B"


def test_the_papers_cooperation_position(cli):
    options = ["advise", "--seat", "down", "--hand", "339TJ2", "--moves", COOPERATION]
    advice = json.loads(cli(*options, "--json").out)
    best, *others = advice["moves"]
    assert (best["move"], best["win"], best["score"]) == ("3", pytest.approx(1), pytest.approx(1))
    assert all(move["win"] < 0.9 for move in others)
    landlord, up = advice["holdings"]
    for rank in "3456789TJQKA2SB":
        total = sum(landlord["ranks"][rank]) + sum(up["ranks"][rank])
        assert total == pytest.approx("4458QB".count(rank), abs=0.01)
    assert "holds 339TJ2, to lead" in cli(*options).out


@pytest.mark.parametrize(
    "moves",
    [
        COOPERATION,
        COOPERATION.lower().replace(";", "；").replace("s", "x"),
        COOPERATION.replace(";", "\n"),
    ],
)
def test_a_typed_position_is_the_view_of_the_real_game(moves):
    typed, true = (
        typed_view("down", "3 3 9 10 j 2", moves, "q33", Rules()),
        example_record().state(34).view(),
    )
    assert typed.row == true.row


IMPOSSIBLE = [
    ("landlord", "3", "", "", "holds 20 cards, but the hand has 1"),
    ("down", "335567899TTJJKAA2", "", "", "the landlord has the lead and cannot pass"),
    ("up", "4456689TTJQQQK22S", "0,55;1,33", "", "the down peasant's 33 does not beat 55"),
    ("down", "335567899TTJJKAA2", "0,333", "", "cannot have played 333"),
    ("down", "335567899TTJJKAA2", "0,34", "", "move 1, '0,34': '34' is not a combination"),
    ("down", "335567899TTJJKAA2", "33", "", "a move is a seat"),
    ("landlord", FIRST_HAND, "", "TTT", "has not played the public TTT"),
    ("landlord", FIRST_HAND, "", "33", "three public cards, not 2"),
    ("down", "2", "0,3456789TJQKA;0,3456789T", "", "the game is over"),
    ("down", "2", "0,3456789TJQKA;0,3456789TJ", "", "had only 8 cards left"),
    ("down", "335567899TTJJKAA2", "0,4444SB", "", "cannot both be kickers"),
    ("down", "33333", "", "", "the deck has 4"),
    ("down", "3Z", "", "", "is not a card"),
]


@pytest.mark.parametrize(("seat", "hand", "moves", "public", "reason"), IMPOSSIBLE)
def test_an_impossible_position_is_refused_with_its_reason(seat, hand, moves, public, reason):
    with pytest.raises(DoudizhuError, match=reason):
        typed_view(seat, hand, moves, public, Rules())
