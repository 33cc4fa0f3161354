"""A deck of cards in some order."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from doudizhu.cards.card import Card, Rank, Suit
from doudizhu.cards.shuffle import check_seed, shuffle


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
