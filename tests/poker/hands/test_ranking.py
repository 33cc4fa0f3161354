import pytest

from doudizhu import InvalidCardsError
from doudizhu.poker import HandRank


def winners_in(row):
    return [1, 2] if row["winner"] == "0" else [int(row["winner"])]


@pytest.mark.rows("five_card_comparisons.tsv")
def test_five_card_vectors(poker_json, row):
    assert poker_json("rank", row["hand1"])["category"] == row["category1"]
    if row["hand2"] != "-":
        result = poker_json("compare", row["hand1"], row["hand2"])
        assert result["hands"][1]["category"] == row["category2"]
        assert result["winners"] == winners_in(row)


@pytest.mark.rows("holdem_showdowns.tsv")
def test_showdown_vectors(poker_json, row):
    for player in ("p1", "p2"):
        cards, category = row[player].strip("-") + row["board"], row[f"{player}_category"]
        if category == "invalid":
            with pytest.raises(InvalidCardsError, match="Ac appears twice"):
                HandRank.parse(cards)
        elif category != "-":
            result = poker_json("rank", cards)
            assert result["category"] == category
            assert sorted(result["best_five"][::2]) == sorted(row[f"{player}_best5_ranks"])
    if row["winner"] != "-":
        result = poker_json("compare", row["p1"], row["p2"], "--board", row["board"])
        assert result["winners"] == winners_in(row)


@pytest.mark.parametrize(
    "typed", ["AhKhQhJhTh", "AH KH QH JH 10H", "a♥,k♥,q♥,j♥,t♥", "AhKhQhJhXh", "A♥, K♥ Q♥J♥ 10♥"]
)
def test_a_royal_flush_as_people_type_it(poker_json, typed):
    result = poker_json("rank", *typed.split())
    assert (result["name"], result["rank"]) == ("royal flush", 10)
    assert result["best_five"] == "AhKhQhJhTh"


@pytest.mark.parametrize(
    ("hands", "verdict"),
    [
        ("7h5h4h3h2h AcKdQsJcTd", "Player 1 wins: flush beats straight"),
        ("Ac2d3h4s5c 2c3d4h5s6c", "Player 2 wins: the top card decides, six over five"),
        ("8c8d6c6d3h 8h8s5c5dKh", "Player 1 wins: the low pair decides, six over five"),
        ("JcJdAh9s3c JhJsAc8d7c", "Player 1 wins: the kicker decides, nine over eight"),
        ("KhJh9h3h2h KsJs7s6s5s", "Player 1 wins: the next card decides, nine over seven"),
        ("2d2h 8c8d --board 7hKsKdKc3s", "Player 2 wins: the pair decides, eight over two"),
        ("2c3c AcAd KcKd --board 9h7s4d", "Player 2 wins: the pair decides, ace over king"),
        (
            "Ac3d 4h5h Ad2c --board AhKsQd9c7c",
            "Players 1 and 3 tie: their best five cards are equal in rank",
        ),
    ],
)
def test_a_comparison_says_why(cli, hands, verdict):
    assert cli("poker", "compare", *hands.split()).out.splitlines()[-1] == verdict
