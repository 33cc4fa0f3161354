"""What each cut of a deck deals at a Hold'em table, and whether one seat wins them all."""

from dataclasses import dataclass
from typing import Self

from doudizhu.cards.card import Deck
from doudizhu.poker.holdem.deal import Deal
from doudizhu.poker.limits import check_between, check_players


def check_seat(players: int, seat: int) -> None:
    check_players(players)
    check_between("the seat", seat + 1, 1, players)


@dataclass(frozen=True)
class Cuts:
    """The deal at each cut, from 0 cards moved to 51."""

    deals: tuple[Deal, ...]

    @classmethod
    def of(cls, deck: Deck, players: int) -> Self:
        return cls(tuple(Deal.from_deck(deck.cut(cut), players) for cut in range(len(deck))))

    def wins(self, seat: int) -> int:
        """The number of cuts that `seat` wins outright."""
        return sum(deal.winners() == (seat,) for deal in self.deals)
