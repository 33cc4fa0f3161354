"""What the position settles, and what the user must say, through the commands and in Python."""

import json
import shlex

import numpy as np
import pytest

from doudizhu import DoudizhuError, Hand, Move, View

DOWN = "335567899TTJJKAA2"
LAST_CARD_BJ = "3 3 4 4 5 5 6 6 7 8 9 10 J Q K K A 2 2 BJ"


@pytest.mark.parametrize(
    ("arguments", "hands", "verdict"),
    [
        ("'♠4 SJ BJ,♠7 ♥7 ♦7 ♣7'", ["4SB", "7777"], "win"),
        ("4SJBJ,7777", ["4SB", "7777"], "win"),
        ("'♠3 SJ,♠A ♠2' --jokers SJ,BJ", ["3S", "A2"], "win"),
        ("'♠3 SJ,♠A ♠2' --jokers BJ,RJ", ["3J", "A2"], "loss"),
        ("'♠3 SJ,♠A ♠2' --jokers S,B", ["3JS", "A2"], "win"),
        ("'H3 SJ BJ,HA H2'", ["3JS", "A2"], "win"),
        ("z3344,y55 --jokers y,z", ["3344B", "55S"], "loss"),
        ("'[0, 52],[44, 48]' --numbers ids", ["3S", "A2"], "win"),
        ("'[3, 16],[14, 15]' --numbers ranks", ["3S", "A2"], "win"),
    ],
)
def test_puzzles(cli, arguments, hands, verdict):
    arguments = "solve", "--hands", *shlex.split(arguments)
    answer = json.loads(cli(*arguments, "--json").out)
    assert (answer["position"]["hands"], answer["verdict"]) == (hands, verdict)
    assert cli(*arguments).out.startswith("Hands: landlord {}, down {}.".format(*hands))


def test_a_refusal_names_each_reading_and_its_option(cli):
    refusal = cli("solve", "--hands", "♠3 SJ,♠A ♠2").err
    assert "3J (--jokers BJ,RJ), or 3 and the small joker (--jokers SJ,BJ)" in refusal
    refusal = cli("advise", "--seat", "landlord", "--hand", LAST_CARD_BJ).err
    assert "small joker (--jokers BJ,RJ), or 33445566789TJQKKA22 and the big joker" in refusal


def test_advice_shows_the_position_as_it_was_understood(cli):
    arguments = ["advise", "--seat", "up", "--hand", "3 4 4 5 5 6 6 7 8 9 10 J Q K K A BJ"]
    arguments += ["--moves", "[(0, 'T')]", "--jokers", "SJ,BJ", "--agent", "search:16"]
    arguments += ["--bids", "叫地主 不抢 不抢", "--doubles", "no,yes,no"]
    assert json.loads(cli(*arguments, "--json").out)["position"] == {
        "hand": "3445566789TJQKKAB",
        "public": "",
        "moves": ["T", "pass"],
        "bids": [1, 0, 0],
        "doubles": [False, True, False],
    }
    assert "So far: landlord T, down pass.\nBids: 1, 0, 0.\nDoubled: down." in cli(*arguments).out


@pytest.mark.parametrize(
    ("moves", "to_beat"),
    [
        ("[(0, 'T')]", "T"),
        ([(0, "T")], "T"),
        ("(0, 'T')", "T"),
        ("[(0, '56789')]", "56789"),
        ('[["landlord", [4, 4]]]', "44"),
        ("[(0, 4)]", "4"),
        ("地主Q", "Q"),
        ("地主：顺子45678", "45678"),
        ("地主：4到8", "45678"),
        ("炸弹4444", "4444"),
        ("炸弹4", "4444"),
        ("飞机QQQ带4", "4QQQ"),
        ("连对 667788", "667788"),
        ("连对6到8", "667788"),
        ("三带一 4446", "4446"),
        ("三带二44466", "44466"),
        ("444 带 6", "4446"),
        ("4 5 6 7 8", "45678"),
        (["4 5 6 7 8"], "45678"),
        ("0 J Q K A", "TJQKA"),
        ("0 44", "44"),
        ("[4, 4]", "44"),
        ([np.array([4, 4])], "44"),
        ("0,44#nice", "44"),
    ],
)
def test_the_landlords_lead(moves, to_beat):
    assert list(map(str, View.of("down", DOWN, moves).moves)) == [to_beat]


def test_the_hands_size_says_whether_spaces_part_moves():
    assert list(map(str, View.of("down", DOWN, "66 77 88").moves)) == ["667788"]
    three_moves = View.of("down", "33556899TTJJKAA", "66 77 88")
    assert list(map(str, three_moves.moves)) == ["66", "77", "88", "pass"]
    with pytest.raises(DoudizhuError, match="may be 'S B', or 'S; B'"):
        View.of("up", DOWN, "S B")


def test_no_moves_is_the_landlords_lead():
    assert View.of("landlord", "33445566789TJQKKA22S", "[]").to_beat is None


def test_values_mean_the_same_under_any_options():
    view = View.of("down", Hand.parse(DOWN), [Move.parse("44")], jokers="B,S", numbers="ids")
    assert (str(view.hand), str(view.to_beat)) == (DOWN, "44")
