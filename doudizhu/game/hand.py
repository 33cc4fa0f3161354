"""A set of cards without suits, which play no part in Dou Dizhu."""

import functools
from collections import Counter
from dataclasses import dataclass

from doudizhu.cards.card import Rank
from doudizhu.cards.counts import contains, size
from doudizhu.cards.order import DOUDIZHU_ORDER
from doudizhu.errors import InLetters, InvalidCardsError, Letters, Message, excerpt
from doudizhu.game.display import cards_html
from doudizhu.game.packed.engine import FULL_DECK, is_cards
from doudizhu.notation.cards import Jokers, Notation, Written, as_text
from doudizhu.notation.readings import read_together

_ONE_CARD = {letter: DOUDIZHU_ORDER.pack([Rank(letter)]) for letter in DOUDIZHU_ORDER.letters}
_COPIES = Counter(DOUDIZHU_ORDER.spell(FULL_DECK))
_spell = functools.lru_cache(maxsize=1 << 12)(DOUDIZHU_ORDER.spell)  # the same moves recur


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
