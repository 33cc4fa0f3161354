"""Any number of cards: their properties, their ids from 1 to 52, and an order by high cards."""

from dataclasses import dataclass
from typing import Self

from doudizhu.cards.card import Card, Rank, Suit
from doudizhu.cards.codes import NUM_CARDS, code_of
from doudizhu.cards.counts import at_least, run_starts
from doudizhu.cards.order import ACE_HIGH, ACE_HIGH_OR_LOW
from doudizhu.cards.spelling import words_of
from doudizhu.errors import InvalidCardsError, excerpt
from doudizhu.poker.hands.patterns import HAND_SIZE
from doudizhu.poker.hands.ranking import best_indices
from doudizhu.poker.notation import Cards, format_cards, pluralise, read_cards

_CARDS_BY_ID = {
    str(number): card
    for number, card in enumerate(
        (Card(Rank(letter), Suit(suit)) for suit in "hdcs" for letter in "A23456789TJQK"), 1
    )
}
_IDS = {card: int(number) for number, card in _CARDS_BY_ID.items()}


@dataclass(frozen=True)
class CardSet:
    cards: Cards

    @classmethod
    def parse(cls, text: str, name: str = "the set") -> Self:
        """Cards, or ids. Ids run through hearts, diamonds, clubs and spades, ace to king."""
        words = words_of(text)
        if all(word.lstrip("-").isdigit() for word in words):
            for word in words:
                if word not in _CARDS_BY_ID:
                    raise InvalidCardsError(f"in {name}, {excerpt(word)} is no id from 1 to 52")
            text = format_cards(_CARDS_BY_ID[word] for word in words)
        return cls(read_cards(text, name, 0, NUM_CARDS))

    @property
    def ids(self) -> list[int]:
        return [_IDS[card] for card in self.cards]

    @property
    def high_card(self) -> Card | None:
        """By rank with the ace high, then by suit: clubs, diamonds, hearts, spades."""
        return max(self.cards, key=code_of, default=None)

    def has_of_a_kind(self, n: int) -> bool:
        return at_least(ACE_HIGH.pack(card.rank for card in self.cards), n) != 0

    def has(self, rank: Rank) -> bool:
        return any(card.rank is rank for card in self.cards)

    @property
    def is_flush(self) -> bool:
        return len({card.suit for card in self.cards}) == 1

    @property
    def is_straight(self) -> bool:
        """Whether all the cards form one run. The ace is low only in A-2-3-4-5."""
        order = ACE_HIGH_OR_LOW if len(self.cards) == HAND_SIZE else ACE_HIGH
        counts = order.pack({card.rank for card in self.cards})
        return not self.has_of_a_kind(2) and run_starts(counts, len(self.cards)) != 0


def higher_sets(sets: list[CardSet]) -> list[int]:
    """The indices of the sets whose ranks are highest, card by card from the top."""
    if len(sizes := {len(each.cards) for each in sets}) > 1:
        raise InvalidCardsError(
            f"sets of {min(sizes)} and {pluralise(max(sizes), 'card')} cannot be compared"
        )
    # Packed counts put higher ranks in higher bits, so they compare from the top card down.
    return best_indices([ACE_HIGH.pack(card.rank for card in each.cards) for each in sets])
