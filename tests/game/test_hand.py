import pytest

from doudizhu import Hand, InvalidCardsError


def test_hands():
    hand = Hand.parse("k 10,3 3 dx")
    assert (str(hand), len(hand)) == ("33TKSB", 6)
    assert Hand.parse("3K") in hand
    assert Hand.parse("KK") not in hand
    assert hand - Hand.parse("3SB") + Hand.parse("4") == Hand.parse("34TK")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("3Z", "'Z' in '3Z' is not a card"),
        ("33333", "5 cards of rank 3"),
        ("3" * 16, "16 cards of rank 3"),
        ("SS", "2 cards of rank S; the deck has 1"),
        ("B" * 300, "300 cards of rank B"),
    ],
)
def test_impossible_hands_are_refused(text, message):
    with pytest.raises(InvalidCardsError, match=message):
        Hand.parse(text)


@pytest.mark.parametrize("packed", [-1, 5, 8, 9, 12, 15, 0xF0, 2 << 52, 1 << 60, 1 << 70])
def test_numbers_that_are_not_cards_are_refused(packed):
    with pytest.raises(InvalidCardsError):
        Hand(packed)
