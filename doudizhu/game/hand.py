"""Cards without suits, and how Jupyter shows them."""

import functools
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from doudizhu.cards.card import Rank
from doudizhu.cards.counts import BITS_PER_RANK, contains, count_of, size
from doudizhu.cards.order import DOUDIZHU_ORDER
from doudizhu.errors import InLetters, InvalidCardsError, Letters, Message, excerpt
from doudizhu.game.packed.actions import NUM_RANKS
from doudizhu.game.packed.engine import FULL_DECK, is_cards
from doudizhu.notation.cards import Jokers, Notation, Written, as_text
from doudizhu.notation.readings import read_together
from doudizhu.support.jit import Ints, kernel

_CARD = (
    "display:inline-block;min-width:1.5em;padding:.25em 0 .7em;margin-right:2px;background:#fff;"
    "border:1px solid #999;border-radius:4px;text-align:center;font:bold 15px Georgia,serif"
)
_FACES = {"T": "10", "S": "☆", "B": "★"}
_ONE_CARD = {letter: DOUDIZHU_ORDER.pack([Rank(letter)]) for letter in DOUDIZHU_ORDER.letters}
_COPIES = Counter(DOUDIZHU_ORDER.spell(FULL_DECK))
_spell = functools.lru_cache(maxsize=1 << 12)(DOUDIZHU_ORDER.spell)  # the same moves recur

_SHIFTS = BITS_PER_RANK * np.arange(NUM_RANKS)


@dataclass(frozen=True, slots=True)
class Hand(InLetters):
    """Some of the deck's cards.

    >>> Hand.parse("k 10 3 3")
    Hand('33TK')
    """

    packed: int = 0
    """Four bits for the count of each rank, threes lowest."""

    def __post_init__(self) -> None:
        if not (0 <= self.packed <= FULL_DECK and is_cards(self.packed)):
            raise InvalidCardsError(Message("not_packed_cards", number=self.packed))

    @classmethod
    def parse(cls, text: Written, *, jokers: Jokers = None, numbers: str | None = None) -> "Hand":
        """Read cards in any order and notation: `33TSB`, `♠3 ♥3 ♦10 王炸`, `[3, 3, 10, 20, 30]`."""
        notation = Notation.of(jokers, numbers)
        return read_together([as_text(text)], notation, lambda ranks: cls.from_letters(*ranks))

    @classmethod
    def from_letters(cls, letters: str) -> "Hand":
        """Read the letters 3456789TJQKA2SB and nothing else."""
        try:
            packed = sum(map(_ONE_CARD.__getitem__, letters))
            # Sixteen of a kind would carry into the next rank, which the size gives away.
            if packed <= FULL_DECK and size(packed) == len(letters):
                return cls(packed)
        except (KeyError, InvalidCardsError):
            pass
        raise InvalidCardsError(_why_no_hand(letters))

    def __len__(self) -> int:
        return size(self.packed)

    def __contains__(self, part: "Hand") -> bool:
        return contains(self.packed, part.packed)

    def __add__(self, other: "Hand") -> "Hand":
        return Hand.from_letters(f"{self}{other}")

    def __sub__(self, part: "Hand") -> "Hand":
        if part not in self:
            raise InvalidCardsError(Message("part_not_held", hand=self, part=part))
        return Hand(self.packed - part.packed)

    def __str__(self) -> str:
        return _spell(self.packed)

    def __repr__(self) -> str:
        return f"Hand('{self}')"

    def _repr_html_(self) -> str:
        return cards_html(str(self))


def _why_no_hand(letters: str) -> Message:
    letter = next(iter(Counter(letters) - _COPIES))
    if letter not in _COPIES:
        ranks = Letters(DOUDIZHU_ORDER.letters)
        return Message("not_a_card", letter=excerpt(letter), text=excerpt(letters), ranks=ranks)
    text, count, most = Letters(excerpt(letters)), letters.count(letter), _COPIES[letter]
    return Message("too_many_of_rank", text=text, count=count, rank=Letters(letter), most=most)


def rank_counts(cards: Ints, dtype: DTypeLike = np.int64) -> NDArray[Any]:
    """Packed cards to [..., ranks]."""
    counts = np.empty((cards.size, NUM_RANKS), dtype)
    _count_ranks(cards.ravel(), counts)
    return counts.reshape(*cards.shape, NUM_RANKS)


@kernel
def _count_ranks(cards: Ints, counts: NDArray[Any]) -> None:
    for place in range(len(cards)):
        for rank in range(NUM_RANKS):
            counts[place, rank] = count_of(cards[place], rank)


def packed_counts(counts: Ints) -> Ints:
    cards: Ints = (counts << _SHIFTS).sum(axis=-1)
    return cards


def cards_html(letters: str) -> str:
    """The control cards are red."""
    return "".join(
        f'<span style="{_CARD};color:{"#c22" if letter in "2SB" else "#222"}">'
        f"{_FACES.get(letter, letter)}</span>"
        for letter in letters
    )


def rows_html(rows: Mapping[str, str]) -> str:
    """A table of labelled rows of cards."""
    cells = "".join(
        f'<tr><th>{label}</th><td style="text-align:left">{cards_html(letters)}</td></tr>'
        for label, letters in rows.items()
    )
    return f"<table>{cells}</table>"
