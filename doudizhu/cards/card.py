"""Ranks, suits, cards and their notation."""

import re
from dataclasses import dataclass
from enum import Enum
from typing import Self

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


_SUITED_CARD = re.compile(r"([2-9TJQKA])([CDHS])")
_PLAIN_SPELLING = str.maketrans("X♣♦♥♠♧♢♡♤", "TCDHSCDHS", ",\N{VARIATION SELECTOR-16}")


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
        """Distinct suited cards as people type them: `Th5d`, `10H, 5D`, `X♥ 5♦`."""
        plain = "".join(text.upper().split()).replace("10", "T").translate(_PLAIN_SPELLING)
        cards: list[Self] = []
        for start in range(0, len(plain), 2):
            match = _SUITED_CARD.match(plain, start)
            if match is None:
                culprit = excerpt(plain[start : start + 2])
                raise InvalidCardsError(Message("not_a_suited_card", text=culprit))
            card = cls(Rank(match[1]), Suit(match[2].lower()))
            if card in cards:
                raise InvalidCardsError(Message("card_twice", card=card))
            cards.append(card)
        return tuple(cards)

    def __str__(self) -> str:
        return str(self.rank.value) + (self.suit.value if self.suit else "")
