"""Suited cards as the numbers 0 to 51, for arrays and kernels: 2c, 2d, 2h, 2s, 3c, ... As."""

from collections.abc import Iterable

import numpy as np

from doudizhu.cards.card import Card, Rank, Suit
from doudizhu.cards.order import ACE_HIGH
from doudizhu.support.jit import Ints, kernel

NUM_SUITS = len(Suit)
NUM_RANKS = len(ACE_HIGH)
NUM_CARDS = NUM_SUITS * NUM_RANKS

_CARDS = tuple(Card(Rank(letter), suit) for letter in ACE_HIGH.letters for suit in Suit)
_CODES = {card: code for code, card in enumerate(_CARDS)}


def code_of(card: Card) -> int:
    """Codes sort by rank, the ace high, and then by suit. A joker has none."""
    return _CODES[card]


def encode(cards: Iterable[Card]) -> Ints:
    return np.array([_CODES[card] for card in cards], np.int64)


def decode(codes: Iterable[int]) -> tuple[Card, ...]:
    return tuple(_CARDS[code] for code in codes)


@kernel
def rank_of(code: int) -> int:
    """The card's place in `ACE_HIGH`."""
    return code // NUM_SUITS


@kernel
def suit_of(code: int) -> int:
    """The card's place in `Suit`."""
    return code % NUM_SUITS
