"""Deals, and the seeded streams that they come from."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Self

import numpy as np

from doudizhu.cards.counts import size
from doudizhu.cards.shuffle import check_seed
from doudizhu.errors import InvalidCardsError, Letters, Message
from doudizhu.game.hand import Hand
from doudizhu.game.packed.engine import (
    DEAL,
    DEALT_CARDS,
    FULL_DECK,
    MAX_HAND,
    NUM_SEATS,
    PUBLIC_CARDS,
    shuffle_deals,
)
from doudizhu.game.seat import player_at
from doudizhu.notation.cards import Jokers, Notation
from doudizhu.notation.lists import split_hands
from doudizhu.notation.readings import read_together
from doudizhu.support.jit import Ints, Row, Rows

_PARTS = Message("first_hand"), Message("second_hand"), Message("third_hand"), Message("public_set")
_PART_SIZES = [DEALT_CARDS] * NUM_SEATS + [PUBLIC_CARDS]


class Stream(IntEnum):
    """Each purpose has its own deals, so that no agent is judged on deals that it learned from."""

    PLAY = 0
    GENERATION = 1
    SELECTION = 2
    EVALUATION = 3
    SELF_PLAY = 4
    BIDDING = 5


def shuffled_deals(stream: Stream, seed: int, indices: range | Ints) -> Rows:
    """The deals with these indices, as an array of dtype DEAL."""
    check_seed(seed)
    deals = np.empty(len(indices), DEAL)
    if isinstance(indices, range):
        indices = indices.start + np.arange(len(indices))
    shuffle_deals(deals, int(stream), seed, indices)
    return deals


def seated_deals(deals: Rows, landlords: Ints) -> Rows:
    """Like `Deal.rotated`, for an array of dtype DEAL."""
    seated, players = deals.copy(), player_at(np.arange(NUM_SEATS), landlords[:, None])
    seated["hands"] = np.take_along_axis(deals["hands"], players, axis=1)
    return seated


@dataclass(frozen=True, slots=True)
class Deal:
    """Three hands of 17 cards, the landlord's first, and the three public cards."""

    hands: tuple[Hand, ...]
    public: Hand

    def __post_init__(self) -> None:
        object.__setattr__(self, "hands", tuple(self.hands))
        if len(self.hands) != NUM_SEATS:
            raise InvalidCardsError(Message("hand_count", count=len(self.hands)))
        first, second, third = self.hands
        parts = first.packed, second.packed, third.packed, self.public.packed
        if (sizes := list(map(size, parts))) != _PART_SIZES:
            for name, actual, expected in zip(_PARTS, sizes, _PART_SIZES, strict=True):
                if actual != expected:
                    raise InvalidCardsError(
                        Message("part_size", part=name, count=actual, expected=expected)
                    )
        if sum(parts) != FULL_DECK:
            dealt, deck = Counter(str(self).replace(";", "")), Counter(str(Hand(FULL_DECK)))
            extra, missing = (
                Letters("".join(odd.elements())) for odd in (dealt - deck, deck - dealt)
            )
            raise InvalidCardsError(Message("not_one_deck", extra=extra, missing=missing))

    @classmethod
    def parse(cls, text: str, *, jokers: Jokers = None, numbers: str | None = None) -> "Deal":
        """Read `landlord;down;up;public`, in any notation. The deck gives a part left out."""

        def build(parts: list[str]) -> "Deal":
            deal = recorded_deal(*hands_and_public(list(map(Hand.from_letters, parts))))
            return cls(deal.hands, deal.public)

        return read_together(split_hands(text, len(_PARTS)), Notation.of(jokers, numbers), build)

    @classmethod
    def shuffled(cls, seed: int, index: int = 0) -> Self:
        return cls.from_row(shuffled_deals(Stream.PLAY, seed, range(index, index + 1))[0])

    @classmethod
    def from_row(cls, row: Row) -> Self:
        return cls(tuple(map(Hand, row["hands"].tolist())), Hand(int(row["public"])))

    def to_row(self) -> Row:
        return np.array([([hand.packed for hand in self.hands], self.public.packed)], DEAL)[0]

    def rotated(self, landlord: int) -> Self:
        """The same deal with hand number `landlord` in the landlord's seat."""
        return type(self)(self.hands[landlord:] + self.hands[:landlord], self.public)

    def __str__(self) -> str:
        return ";".join(map(str, (*self.hands, self.public)))


class DealWithoutPublic(Deal):
    """A deal whose public cards are unknown: `public` is empty, and the landlord's hand has 20.

    It can be played, but not bid for.
    """

    __slots__ = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "hands", tuple(self.hands))
        sizes = list(map(len, self.hands))
        if self.public.packed or sorted(sizes) != [DEALT_CARDS, DEALT_CARDS, MAX_HAND]:
            raise InvalidCardsError(Message("hand_sizes", sizes=", ".join(map(str, sizes))))
        if sum(hand.packed for hand in self.hands) != FULL_DECK:
            # With any three cards as the public ones, Deal says what is extra and what is missing.
            *peasants, landlord = sorted(self.hands, key=len)
            three = Hand.from_letters(str(landlord)[:PUBLIC_CARDS])
            Deal((landlord - three, *peasants), three)


def hands_and_public(parts: Sequence[Hand]) -> tuple[list[Hand], Hand]:
    """Three hands and the public cards. The third hand and the public cards may be left out."""
    *hands, public = parts
    if len(hands) < NUM_SEATS and len(public) > PUBLIC_CARDS:
        hands, public = [*parts], Hand()
    if len(hands) not in (NUM_SEATS - 1, NUM_SEATS):
        raise InvalidCardsError(Message("hand_count", count=len(hands)))
    return [*hands, Hand()] if len(hands) < NUM_SEATS else hands, public


def recorded_deal(hands: Sequence[Hand], public: Hand) -> Deal:
    """A deal as logs have it: the landlord's hand may hold the public cards, named or not.

    A part that is not given is empty. The deck gives one hand, or beside three of 17 the public
    cards.
    """
    first, second, third = hands
    if public.packed and first.packed + second.packed + third.packed + public.packed == FULL_DECK:
        return Deal(tuple(hands), public)
    if public.packed:
        hands = [hand - public if len(hand) == MAX_HAND else hand for hand in hands]
    sizes = list(map(len, hands))
    if sizes.count(0) == 1:
        rest = _rest_of_deck([*hands, public])
        if len(rest) == MAX_HAND and sizes[0] and not public:
            raise InvalidCardsError(Message("two_parts_missing"))
        hands = [hand or rest for hand in hands]
    elif not public and sizes == [DEALT_CARDS] * NUM_SEATS:
        public = _rest_of_deck(hands)
    return (Deal if public else DealWithoutPublic)(tuple(hands), public)


def _rest_of_deck(parts: Sequence[Hand]) -> Hand:
    dealt, deck = Counter("".join(map(str, parts))), Counter(str(Hand(FULL_DECK)))
    if extra := "".join((dealt - deck).elements()):
        raise InvalidCardsError(Message("more_than_a_deck", extra=Letters(extra)))
    return Hand(FULL_DECK - sum(part.packed for part in parts))


def check_landlord(deal: Deal) -> None:
    """Raises InvalidCardsError if the public cards are unknown, and not in the first hand."""
    if not deal.public.packed and len(deal.hands[0]) != MAX_HAND:
        raise InvalidCardsError(Message("landlord_without_public"))
