"""The cards of one round, and the ways to deal them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from doudizhu.cards.card import Deck
from doudizhu.cards.shuffle import check_seed, draw
from doudizhu.poker.hands.ranking import HandRank, best_indices
from doudizhu.poker.limits import BOARD_CARDS, BOARD_OFFSETS, HOLE_CARDS, check_between
from doudizhu.poker.notation import Cards, read_cards


@dataclass(frozen=True)
class Deal:
    holes: tuple[Cards, ...]
    board: Cards

    @classmethod
    def from_deck(cls, deck: Deck, players: int) -> Self:
        """One card at a time round the table, then the board with its burns."""
        dealt = HOLE_CARDS * players
        holes = tuple(deck.cards[seat:dealt:players] for seat in range(players))
        return cls(holes, tuple(deck.cards[dealt + offset] for offset in BOARD_OFFSETS))

    @classmethod
    def shuffled(cls, players: int, seed: int, index: int = 0) -> Self:
        check_seed(seed)
        return cls.from_deck(Deck.standard().shuffled(draw(seed, index)), players)

    @classmethod
    def parse(cls, text: str, players: int) -> Self:
        """Each player's two cards in turn, then the board."""
        size = HOLE_CARDS * players + BOARD_CARDS
        return cls._in_order(read_cards(text, f"the deal for {players} players", size, size))

    @classmethod
    def like_maude(cls, players: int, seed: int) -> Self:
        """With n cards left, draw the one at `random(n) % n`, where `random` is Maude's MT19937."""
        check_between("Maude's seed", seed, 0, 2**32 - 1)
        left = list(Deck.standard().cards)
        # For the full 32-bit range, NumPy's legacy generator returns MT19937's raw output.
        random = np.random.RandomState(seed).randint(2**32, size=len(left) + 1, dtype=np.uint32)
        size = HOLE_CARDS * players + BOARD_CARDS
        return cls._in_order(tuple(left.pop(random[len(left)] % len(left)) for _ in range(size)))

    @classmethod
    def _in_order(cls, cards: Cards) -> Self:
        starts = range(0, len(cards) - BOARD_CARDS, HOLE_CARDS)
        return cls(tuple(cards[at : at + HOLE_CARDS] for at in starts), cards[-BOARD_CARDS:])

    @cached_property
    def ranks(self) -> tuple[HandRank, ...]:
        return tuple(HandRank.of(hole + self.board) for hole in self.holes)

    def winners(self, seats: Iterable[int] | None = None) -> tuple[int, ...]:
        """The seats with the best hand among `seats`, by default among all."""
        rivals = list(range(len(self.holes)) if seats is None else seats)
        strengths = [self.ranks[seat].strength for seat in rivals]
        return tuple(rivals[index] for index in best_indices(strengths))
