"""Deals, and the seeded streams that they come from."""

from collections import Counter
from dataclasses import dataclass
from enum import IntEnum
from typing import Self

import numpy as np

from doudizhu.cards.counts import size
from doudizhu.cards.notation import split_groups
from doudizhu.cards.shuffle import check_seed
from doudizhu.errors import InvalidCardsError, Letters, Message
from doudizhu.game.hand import Hand
from doudizhu.game.notation import read_hands
from doudizhu.game.packed.engine import (
    DEAL,
    DEALT_CARDS,
    FULL_DECK,
    NUM_SEATS,
    PUBLIC_CARDS,
    shuffle_deals,
)
from doudizhu.game.seat import player_at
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


def shuffled_deals(stream: Stream, seed: int, indices: range) -> Rows:
    """The deals with these consecutive indices, as an array of dtype DEAL."""
    check_seed(seed)
    deals = np.empty(len(indices), DEAL)
    shuffle_deals(deals, int(stream), seed, indices.start)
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
        parts = [part.packed for part in (*self.hands, self.public)]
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
    def parse(cls, text: str) -> Self:
        """Read `landlord;down;up;public`, in any notation."""
        *hands, public = read_hands(*split_groups(text, len(_PARTS)))
        return cls(tuple(hands), public)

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
