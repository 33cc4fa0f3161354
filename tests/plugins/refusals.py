"""Refusals, as both the library and the web routes give them."""

import re

import pytest

FIRST_HAND = "334456777889JQKKAA2B"
IMPOSSIBLE = [
    ("landlord", "3", "", "", "holds 20 cards, but the hand has 1"),
    ("down", "335567899TTJJKAA2", "", "", "the landlord has the lead and cannot pass"),
    ("up", "4456689TTJQQQK22S", "0,55;1,33", "", "the down peasant's 33 does not beat 55"),
    ("down", "335567899TTJJKAA2", "0,333", "", "cannot have played 333"),
    ("down", "335567899TTJJKAA2", "0,34", "", "move 1, '0,34': '34' is not a combination"),
    ("down", "335567899TTJJKAA2", "0,44;55", "", "a move is a seat"),
    ("landlord", FIRST_HAND, "", "TTT", "has not played the public TTT"),
    ("landlord", FIRST_HAND, "", "33", "three public cards, not 2"),
    ("down", "2", "0,3456789TJQKA;0,3456789T", "", "the game is over"),
    ("down", "2", "0,3456789TJQKA;0,3456789TJ", "", "had only 8 cards left"),
    ("down", "335567899TTJJKAA2", "0,4444SB", "", "cannot both be kickers"),
    ("down", "33333", "", "", "the deck has 4"),
    ("down", "3Z", "", "", "is not a card"),
]


@pytest.fixture(params=IMPOSSIBLE, ids="-".join)
def impossible_position(request):
    """The seat, hand, moves and public cards as typed, and the reason to refuse them."""
    return request.param


@pytest.fixture(scope="session")
def is_chinese():
    return lambda text: not re.search("[a-z]{2}", text)
