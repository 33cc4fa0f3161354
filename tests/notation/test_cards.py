import csv
import random
from decimal import Decimal

import numpy as np
import pytest

from doudizhu import DoudizhuError, Hand, InvalidCardsError
from doudizhu.errors import message_of, translate
from doudizhu.notation.lists import split_hands


def read(text):
    try:
        return str(Hand.parse(text))
    except InvalidCardsError:
        return "refused"


def test_the_typed_hands(root):
    with (root / "tests" / "vectors" / "typed_hands.tsv").open(encoding="utf-8") as file:
        expected = {row["text"]: row["cards"] for row in csv.DictReader(file, delimiter="\t")}
    assert {text: read(text) for text in expected} == expected
    assert len(expected) == 25


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("4S5D", "45"),
        ("10s 10h", "TT"),
        ("3S 3H X D", "33SB"),
        ("黑桃A 红桃10", "TA"),
        ("♠️3", "3"),
        ("4 SB", "4SB"),
        ("BS4", "4SB"),
        ("H4 B", "4B"),
        ("三个3带对4", "33344"),
        ("333+44", "33344"),
        ("老K 尖 二", "KA2"),
        ("Red Joker, black joker", "SB"),
        ("(BWJ) (CJ)", "SB"),
        ("3 正王", "3B"),
        ("副王 2", "2S"),
        ("3 3 17", "332"),
        ("10 20", "TS"),
        ("[2, 2]", "22"),
        ("SJ BJ", "SB"),
        ("2S 大王", "2B"),
        ("三三三带二", "3332"),
        ("{3,20}", "3S"),
        ("【3，20】", "3S"),
        ([b"3", Decimal("4.0")], "34"),
        ("3 SJ BJ", "3SB"),
        ("3H JS SJ BJ", "3JSB"),
        ("0JSX", "TJSB"),
        ("🃏小王 🃏大王", "SB"),
        ("666777-34", "34666777"),
        ("10到A", "TJQKA"),
        ("[3.0, 17.0]", "32"),
        ("3 3 3 4。", "3334"),
        ([3, 14, 30], "3AB"),
        (["H3", "BJ"], "3S"),
        (list(np.array([3, 17])), "32"),
        ([], ""),
    ],
)
def test_other_spellings(text, cards):
    assert read(text) == cards


@pytest.mark.parametrize(
    ("text", "options", "cards"),
    [
        ("[0, 5, 51, 52, 53]", {"numbers": "ids"}, "342SB"),
        ([0, 5, 13, 51, 52], {"numbers": "ids13"}, "3382S"),
        ("15 16 17", {"numbers": "Ranks"}, "2SB"),
        ("33", {"numbers": "ids"}, "J"),
        ("20", {"numbers": "douzero"}, "S"),
        ("20", {"jokers": "S,B"}, "T2"),
        ("[3, 99]", {"numbers": "ranks", "jokers": "98,99"}, "3B"),
        ("5D", {"jokers": "X,D"}, "5B"),
        ("5D 6D D", {"jokers": "X,D"}, "56B"),
        ("3X", {"jokers": ("S", "X")}, "3B"),
        ("3B", {"jokers": "B,R"}, "3S"),
        ("3 joker", {"jokers": "joker,JOKER"}, "3S"),
        ("3 JOKER", {"jokers": "joker,JOKER"}, "3B"),
        ("3Z 小王", {"jokers": "y，z"}, "3SB"),
        ("{8,40}", {"numbers": "ids"}, "5K"),
        ("rocket", {"jokers": "B,R"}, "SB"),
        ("王", {"jokers": "王,皇"}, "S"),
    ],
)
def test_what_the_user_says_decides(text, options, cards):
    assert str(Hand.parse(text, **options)) == cards


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("3S", {"jokers": "y"}, "two different spellings"),
        ("3S", {"jokers": "y,y"}, "two different spellings"),
        ("3S", {"jokers": "K,A"}, "cannot be a joker"),
        ("33B", {"jokers": "y,z"}, "'B' in '33B' is not a card, since the jokers are given"),
        ("3", {"numbers": "roman"}, "choose from douzero, ranks, ids, ids13"),
        ("[3, 20]", {"numbers": "ranks"}, "'20' in .* is not a card under --numbers ranks"),
        ("[3, 3]", {"numbers": "ids"}, "3 appears twice"),
    ],
)
def test_refusals_under_options(text, options, message):
    with pytest.raises(DoudizhuError, match=message):
        Hand.parse(text, **options)


def test_every_printed_hand_of_up_to_three_cards_reads_as_itself():
    letters = "3456789TJQKA2SB"
    hands = {Hand()}
    for _ in range(3):
        hands |= {
            hand + card
            for hand in hands
            for card in map(Hand.from_letters, letters)
            if str(card) not in "SB" or card not in hand
        }
    for hand in hands:
        assert Hand.parse(str(hand)) == Hand.parse(" ".join(str(hand)).lower()) == hand


def test_a_hand_in_any_notation_is_read_right_or_refused_as_ambiguous(notation, full_deck):
    rng = random.Random(0)
    for count in [1, 2, 3, 4, 17, 20] * 15:
        cards = rng.sample(full_deck, count)
        text, ranks = notation(cards), "".join(card[0] for card in cards)
        try:
            hand = Hand.parse(text)
        except InvalidCardsError as error:
            hand = message_of(error).code
        if hand == "ambiguous_cards":
            assert count <= 2 or text.endswith(("BJ", "RJ")), text
        elif not (count == 1 and text[1:] == "S") and not ("B" in text and "R" not in text):
            assert hand == Hand.from_letters(ranks), text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("5D", "'5D' may be 5 and the big joker (--jokers X,D), or 5 (--jokers BJ,RJ)"),
        ("BJ", "or the small joker (--jokers BJ,RJ), or the big joker (--jokers SJ,BJ)"),
        ("3344BJ", "'3344BJ' may be 3344J and the big joker (--jokers S,B), or"),
        ("9S B", "'9S B' may be 9 and both jokers (--jokers S,B), or 9 and the big joker"),
        ("20", "'20' may be T2 (--jokers S,B), or the small joker (--numbers douzero)"),
        ("SBR", "has 2 cards of rank B"),
        ("3 王", "'王' may be the small joker or the big joker"),
        ("3 大王?", "'?' in '3 大王?' is not a card"),
        ("3♠ ♠3", "♠3 appears twice"),
        ("3h 4c 5 6h7", "'5' in '3h 4c 5 6h7' has no suit"),
        ("[3, 52]", "3 and the small joker (--numbers ids), or 6 and the small joker"),
        ("[3, 54]", "'54' in '[3, 54]' is not a card"),
        ("[22, 33]", "is not in DouZero's numbers"),
        ("44到66", "'到' in '44到66' is not a card"),
        ("炸弹", "not of the category that it names"),
        ("飞机345带678", "not of the category that it names"),
        ("三带一 3带4", "not of the category that it names"),
        ("炸弹334", "not of the category that it names"),
        ("3-7", "'-' in '3-7' is not a card"),
        ("３ｚ", "'ｚ' in '３ｚ' is not a card"),  # noqa: RUF001
        ("3" * 2000, "take 2,000 characters; the limit is 1,000"),
    ],
)
def test_refusals_quote_what_was_typed(text, message):
    with pytest.raises(InvalidCardsError) as refusal:
        Hand.parse(text)
    assert message in str(refusal.value)


def test_any_jumble_is_read_or_refused_in_both_languages():
    rng, refused = random.Random(0), 0
    pieces = [*"0123479TJASBXDRCHz ,[].-♠♥王对个十带\ufe0f\ud800²", "10", "大王", "黑桃", "joker"]
    for _ in range(3000):
        try:
            Hand.parse("".join(rng.choices(pieces, k=rng.randint(1, 6))))
        except DoudizhuError as error:
            refused += translate(message_of(error), "zh") != str(error)
    assert 1500 < refused < 2900


@pytest.mark.parametrize(
    ("text", "groups"),
    [
        ("33,44，55", ["33", "44", "55"]),
        ("3,3；4,4;", ["3,3", "4,4"]),
        ("[3, 3],[17]", ["[3, 3]", "[17]"]),
        ("[[3, 3], [17]]", ["[3, 3]", "[17]"]),
        ("♠3 ♥3 | 大王", ["♠3 ♥3", "大王"]),
    ],
)
def test_several_hands_in_one_text(text, groups):
    assert split_hands(text, 3) == groups
