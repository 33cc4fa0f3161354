"""One game of Three Card Flush: reading its input, playing it and naming its hands."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from doudizhu.cards.card import Deck, Rank, Suit
from doudizhu.cards.codes import code_of, decode, encode, suit_of
from doudizhu.cards.shuffle import check_seed, draw
from doudizhu.poker.flush.players import Players
from doudizhu.poker.flush.rules import (
    BUST,
    GAME,
    HAND_CARDS,
    PLAYERS,
    STRAIGHT_FLUSH,
    hand_value,
    shuffle_deck,
)
from doudizhu.poker.limits import check_between
from doudizhu.poker.notation import Cards, check_one_deck, read_cards
from doudizhu.support.jit import Row

_FACES = (Rank.JACK, Rank.QUEEN, Rank.KING, Rank.ACE)


def read_hands(texts: Sequence[str]) -> list[Cards]:
    check_between("the number of hands", len(texts), 1, PLAYERS)
    hands = [
        read_cards(text, f"hand {number}", HAND_CARDS, HAND_CARDS)
        for number, text in enumerate(texts, 1)
    ]
    check_one_deck(hands)
    return hands


def analyse(hand: Cards) -> str:
    """`BUST`, or like `9 HIGH CLUB FLUSH` and `ACE HIGH STRAIGHT HEART FLUSH`."""
    value = hand_value(encode(hand))
    if value == BUST:
        return "BUST"
    code = max(map(code_of, hand))
    rank, suit = decode([code])[0].rank, list(Suit)[suit_of(code)]
    high = rank.name if rank in _FACES else rank.value.replace("T", "10")
    straight = " STRAIGHT" if value >= STRAIGHT_FLUSH else ""
    return f"{high} HIGH{straight} {suit.name.removesuffix('S')} FLUSH"


def winner_of(hands: Sequence[Cards]) -> int | None:
    """The index of the best flush, or None if there is none."""
    values = [hand_value(encode(hand)) for hand in hands]
    return None if max(values) == BUST else values.index(max(values))


@dataclass(frozen=True)
class FlushGame:
    row: Row
    """Of dtype GAME, played to its end."""

    @classmethod
    def play(cls, players: Players, seed: int, deck: Deck | None = None) -> Self:
        """The first game of `seed`. With a `deck`, the seed decides only the discards."""
        check_seed(seed)
        game: Row = np.zeros(1, GAME)[0]
        if deck is None:
            shuffle_deck(game, draw(seed, 0))
            players.play_deck(game, draw(seed, 0))
        else:
            game["deck"] = encode(deck.cards)
            players.play_deck(game, seed)
        return cls(game)

    @property
    def turns(self) -> list[list[Cards]]:
        """Both hands at the deal and after each exchange."""
        return [list(map(decode, hands)) for hands in self.row["hands"][: self.row["turns"]]]
