"""A set of cards without suits, which play no part in Dou Dizhu."""

import functools
from collections import Counter
from dataclasses import dataclass

from doudizhu.cards.card import Rank
from doudizhu.cards.counts import contains, size
from doudizhu.cards.notation import OWN_SPELLING, Written, as_text, clues_in, read_ranks
from doudizhu.cards.order import DOUDIZHU_ORDER
from doudizhu.errors import InLetters, InvalidCardsError, Letters, Message, excerpt
from doudizhu.game.display import cards_html
from doudizhu.game.packed.engine import FULL_DECK, is_cards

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
    def parse(cls, text: Written) -> "Hand":
        """Read cards in any order and notation: `33TSB`, `♠3 ♥3 ♦10 王炸`, `[3, 3, 10, 20, 30]`."""
        if isinstance(text, str) and OWN_SPELLING.fullmatch(text):
            return hand_of(text, text)
        return read_hand(text, clues_in([text]))

    @classmethod
    def from_letters(cls, letters: str) -> "Hand":
        """Read the letters 3456789TJQKA2SB and nothing else."""
        return hand_of(letters, letters)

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


def read_hand(written: Written, clues: int) -> Hand:
    """One part of an input whose notation shows in `clues`."""
    text = as_text(written)
    return hand_of(read_ranks(text, clues), text)


def hand_of(letters: str, typed: str) -> Hand:
    """The hand of these plain letters. A refusal quotes `typed`."""
    try:
        packed = sum(map(_ONE_CARD.__getitem__, letters))
    except KeyError as error:
        letter, ranks = excerpt(error.args[0]), Letters(DOUDIZHU_ORDER.letters)
        raise InvalidCardsError(
            Message("not_a_card", letter=letter, text=excerpt(typed), ranks=ranks)
        ) from None
    # Sixteen of a kind would carry into the next rank, which the size gives away.
    if packed <= FULL_DECK and size(packed) == len(letters):
        try:
            return Hand(packed)
        except InvalidCardsError:
            pass
    letter = next(iter(Counter(letters) - _COPIES))
    count, most = letters.count(letter), _COPIES[letter]
    text = Letters(excerpt(typed)) if typed == letters else excerpt(typed)
    raise InvalidCardsError(
        Message("too_many_of_rank", text=text, count=count, rank=Letters(letter), most=most)
    )
