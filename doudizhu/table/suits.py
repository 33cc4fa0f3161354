"""Suits for show. The rules ignore them, so they are drawn at random and tell nothing."""

import secrets
from collections.abc import Iterable

from doudizhu.cards.deck import Deck
from doudizhu.cards.order import DOUDIZHU_ORDER
from doudizhu.cards.shuffle import MAX_SEED
from doudizhu.game.deal import Deal
from doudizhu.game.hand import Hand


def suited_deal(deal: Deal) -> list[list[str]]:
    """The three hands and then the public cards, each card written like `Th` or `B`.

    Suits stay in random order: an agent plays the first that fits, and that must tell nothing.
    """
    deck = list(map(str, Deck.standard(jokers=True).shuffled(secrets.randbelow(MAX_SEED)).cards))
    parts = []
    for part in (*deal.hands, deal.public):
        parts.append(pick(part, deck))
        deck = [card for card in deck if card not in parts[-1]]
    return parts


def pick(cards: Hand, pool: Iterable[str]) -> list[str]:
    """The first cards in `pool` that make up `cards`."""
    pool, letters = list(pool), str(cards)
    return [
        card
        for letter in dict.fromkeys(letters)
        for card in [card for card in pool if card[0] == letter][: letters.count(letter)]
    ]


def ranks_of(cards: Iterable[str]) -> Hand:
    return Hand.from_letters("".join(card[0] for card in cards))


def high_first(cards: Iterable[str]) -> list[str]:
    return sorted(cards, key=lambda card: (-DOUDIZHU_ORDER.letters.index(card[0]), card))
