"""Ranks, suits, cards and decks, for any game."""

from dataclasses import dataclass
from enum import Enum
from typing import Self

import numpy as np

from doudizhu.cards.shuffle import check_seed, shuffle
from doudizhu.cards.spelling import SUITS, Grammar, check_distinct, check_length, spans, word_at
from doudizhu.errors import InvalidCardsError, Message, excerpt


class Rank(Enum):
    """A rank and its letter. Which rank is higher depends on the game: see `RankOrder`."""

    TWO = "2"
    THREE = "3"
    FOUR = "4"
    FIVE = "5"
    SIX = "6"
    SEVEN = "7"
    EIGHT = "8"
    NINE = "9"
    TEN = "T"
    JACK = "J"
    QUEEN = "Q"
    KING = "K"
    ACE = "A"
    SMALL_JOKER = "S"
    BIG_JOKER = "B"

    @property
    def is_joker(self) -> bool:
        return self in (Rank.SMALL_JOKER, Rank.BIG_JOKER)


class Suit(Enum):
    CLUBS = "c"
    DIAMONDS = "d"
    HEARTS = "h"
    SPADES = "s"


@dataclass(frozen=True, slots=True)
class Card:
    """A card. Jokers alone have no suit."""

    rank: Rank
    suit: Suit | None = None

    def __post_init__(self) -> None:
        if self.rank.is_joker != (self.suit is None):
            raise InvalidCardsError(Message("joker_suit"))

    @classmethod
    def parse_all(cls, text: str) -> tuple[Self, ...]:
        """Distinct suited cards as people type them: `Th5d`, `10H, 5D`, `♥10 方块5`."""
        check_length(text)
        tokens, end = spans(text, Grammar.POKER)
        if end < len(text):
            raise InvalidCardsError(Message("not_a_suited_card", text=excerpt(word_at(text, end))))
        check_distinct(tokens)
        suits = dict(zip(SUITS, Suit, strict=True))
        return tuple(cls(Rank(card[0]), suits[card[1]]) for _, card in tokens)

    def __str__(self) -> str:
        return str(self.rank.value) + (self.suit.value if self.suit else "")


@dataclass(frozen=True)
class Deck:
    """Cards from the top down."""

    cards: tuple[Card, ...]

    @classmethod
    def standard(cls, *, jokers: bool = False) -> Self:
        """Clubs, diamonds, hearts and spades, each from 2 to ace; then the jokers, if asked for."""
        suited = [Card(rank, suit) for suit in Suit for rank in Rank if not rank.is_joker]
        return cls((*suited, *(Card(rank) for rank in Rank if jokers and rank.is_joker)))

    def shuffled(self, seed: int) -> Self:
        check_seed(seed)
        order = np.arange(len(self.cards))
        shuffle(order, seed)
        return type(self)(tuple(self.cards[place] for place in order))

    def cut(self, count: int) -> Self:
        """The deck with its top `count` cards moved to the bottom."""
        return type(self)(self.cards[count:] + self.cards[:count])

    def __len__(self) -> int:
        return len(self.cards)

    def __str__(self) -> str:
        return "".join(map(str, self.cards))
