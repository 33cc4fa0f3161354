import numpy as np
import pytest

from doudizhu import InvalidCardsError
from doudizhu.cards.card import Card, Deck, Rank, Suit
from doudizhu.cards.codes import decode, encode, rank_of, suit_of
from doudizhu.cards.counts import run_starts
from doudizhu.cards.order import ACE_HIGH, ACE_HIGH_OR_LOW, DOUDIZHU_ORDER
from doudizhu.cards.shuffle import draw, shuffle


@pytest.mark.parametrize(
    "text",
    [
        "Th5d",
        "10H, 5D",
        "t♥ 5♦",
        "Xh5d",
        "10♥️5♢",
        "♥10♦5",
        "[10 H] [5 D]",
        "10H，5D",
        "H10 D5",
        "红桃10、方块5",
        "Ｔｈ５ｄ",  # noqa: RUF001
    ],
)
def test_cards_are_read_as_people_type_them(text):
    assert Card.parse_all(text) == (Card(Rank.TEN, Suit.HEARTS), Card(Rank.FIVE, Suit.DIAMONDS))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Th10h", "10h appears twice"),
        ("Th1d", "'1d' is not"),
        ("♦1", "'♦1' is not"),
        ("T", "'T' is not"),
    ],
)
def test_bad_cards_are_named(text, message):
    with pytest.raises(InvalidCardsError, match=message):
        Card.parse_all(text)


def test_decks():
    deck = Deck.standard()
    assert (len(set(deck.cards)), len(set(Deck.standard(jokers=True).cards))) == (52, 54)
    assert Card.parse_all(str(deck)) == deck.cards
    assert str(deck.cut(12)).startswith("Ac2d")
    assert str(deck.cut(12)).endswith("QcKc")
    assert deck.shuffled(1) == deck.shuffled(1) != deck.shuffled(2)
    assert set(deck.shuffled(1).cards) == set(deck.cards)


def test_codes_run_by_rank_and_then_by_suit():
    cards = decode(range(52))
    assert list(map(str, cards)) == [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]
    assert encode(cards).tolist() == list(range(52))
    [code] = encode(Card.parse_all("Th"))
    assert (rank_of(code), suit_of(code)) == (8, 2)


def test_rank_orders_decide_what_is_a_run():
    wheel = [card.rank for card in Card.parse_all("As2d3c4c5h")]
    assert run_starts(ACE_HIGH_OR_LOW.pack(wheel), 5)
    assert not run_starts(ACE_HIGH.pack(wheel), 5)
    assert DOUDIZHU_ORDER.spell(DOUDIZHU_ORDER.pack(wheel)) == "345A2"
    assert ACE_HIGH_OR_LOW.position(Rank.ACE) > ACE_HIGH_OR_LOW.position(Rank.KING)


def test_draws_are_splitmix64():
    published = [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F]
    assert [draw(0, counter) for counter in range(3)] == [value >> 1 for value in published]


def test_every_order_is_equally_likely():
    orders = np.tile(np.arange(4), (24_000, 1))
    for index, order in enumerate(orders):
        shuffle(order, draw(7, index))
    _, seen = np.unique(orders, axis=0, return_counts=True)
    assert len(seen) == 24
    assert ((seen - 1000) ** 2 / 1000).sum() < 49.7  # chi-squared, 23 degrees, p = 0.001
