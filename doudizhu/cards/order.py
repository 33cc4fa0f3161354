"""Rank orders: how a game lines the ranks up, which fixes their places in packed counts."""

from collections.abc import Iterable
from dataclasses import dataclass

from doudizhu.cards.card import Rank
from doudizhu.cards.counts import BITS_PER_RANK, RANK_MASK
from doudizhu.cards.spelling import RANKS


@dataclass(frozen=True)
class RankOrder:
    """Rank letters from low to high. A letter may stand twice, like the ace in poker's runs."""

    letters: str

    def __len__(self) -> int:
        return len(self.letters)

    def position(self, rank: Rank) -> int:
        """The highest place of `rank`, counting from 0."""
        return self.letters.rindex(rank.value)

    def pack(self, ranks: Iterable[Rank]) -> int:
        """Packed counts of `ranks`. A rank that stands twice counts in both places."""
        return sum(
            1 << BITS_PER_RANK * position
            for rank in ranks
            for position, letter in enumerate(self.letters)
            if letter == rank.value
        )

    def spell(self, counts: int) -> str:
        """Packed counts as letters, lowest first."""
        return "".join(
            letter * (counts >> BITS_PER_RANK * position & RANK_MASK)
            for position, letter in enumerate(self.letters)
        )


DOUDIZHU_ORDER = RankOrder(RANKS)
ACE_HIGH = RankOrder("23456789TJQKA")
ACE_HIGH_OR_LOW = RankOrder("A23456789TJQKA")
