"""Suits for show. The rules ignore them, so they are drawn at random and tell nothing.

A suited card is written like `Th`, and a joker `S` or `B`.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from doudizhu.cards.card import Deck
from doudizhu.cards.order import DOUDIZHU_ORDER
from doudizhu.errors import IllegalMoveError, Message
from doudizhu.game.episode import Episode, Event
from doudizhu.game.hand import Hand
from doudizhu.game.move import Move

Cards = tuple[str, ...]


@dataclass(frozen=True)
class SuitedGame:
    """A game, and the suit of each of its cards."""

    game: Episode
    dealt: tuple[Cards, ...]
    """By player. Suits stay in random order, since an agent plays the first that fits."""
    public: Cards
    played: tuple[Cards, ...] = ()
    """By event. A bid or a pass has no cards."""

    @classmethod
    def of(cls, game: Episode, seed: int) -> Self:
        deck = tuple(map(str, Deck.standard(jokers=True).shuffled(seed).cards))
        parts = []
        for part in (*game.deal.hands, game.deal.public):
            parts.append(pick(part, deck))
            deck = tuple(card for card in deck if card not in parts[-1])
        return cls(game.rewound(0), tuple(parts[:-1]), parts[-1]).with_events(game.events)

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"game": self.game.to_json()}

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        dealt, played = (tuple(map(tuple, saved[name])) for name in ("dealt", "played"))
        return cls(Episode.from_json(saved["game"]), dealt, tuple(saved["public"]), played)

    def held(self, player: int) -> Cards:
        """Public cards come first, so that an agent's suits never show whether it has others."""
        cards = self.public * (player == self.game.landlord) + self.dealt[player]
        return tuple(card for card in cards if not any(card in turn for turn in self.played))

    def after(self, event: Event) -> Self:
        game = self.game.after(event)
        cards = pick(event.cards, self.held_by_mover()) if isinstance(event, Move) else ()
        return replace(self, game=game, played=(*self.played, cards))

    def after_playing(self, cards: Sequence[str]) -> Self:
        """With exactly these suits, which a person has chosen."""
        if len(set(cards)) < len(cards) or not set(cards) <= set(self.held_by_mover()):
            raise IllegalMoveError(Message("not_your_cards"))
        game = self.game.after(Move(ranks_of(cards)))
        return replace(self, game=game, played=(*self.played, tuple(cards)))

    def with_events(self, events: Iterable[Event]) -> Self:
        """The same deal, with these in place of its own."""
        suited = self.rewound(0)
        for event in events:
            suited = suited.after(event)
        return suited

    def rewound(self, count: int) -> Self:
        return replace(self, game=self.game.rewound(count), played=self.played[:count])

    def held_by_mover(self) -> Cards:
        return () if self.game.turn is None else self.held(self.game.turn)


def pick(cards: Hand, pool: Sequence[str]) -> Cards:
    """The first cards in `pool` that make up `cards`."""
    letters = str(cards)
    return tuple(
        card
        for letter in dict.fromkeys(letters)
        for card in [card for card in pool if card[0] == letter][: letters.count(letter)]
    )


def ranks_of(cards: Iterable[str]) -> Hand:
    return Hand.from_letters("".join(card[0] for card in cards))


def high_first(cards: Iterable[str]) -> list[str]:
    return sorted(cards, key=lambda card: (-DOUDIZHU_ORDER.letters.index(card[0]), card))
