"""Main pot, side pots and uncalled chips, and who takes them."""

from dataclasses import dataclass
from typing import NamedTuple, Self

from doudizhu.poker.holdem.betting import Betting
from doudizhu.poker.holdem.deal import Deal


class Pot(NamedTuple):
    chips: int
    eligible: tuple[int, ...]
    winners: tuple[int, ...]

    @property
    def shares(self) -> dict[int, int]:
        """Odd chips go one each to the first winners after the button."""
        share, odd = divmod(self.chips, len(self.winners))
        return {seat: share + (index < odd) for index, seat in enumerate(self.winners)}


@dataclass(frozen=True)
class Settlement:
    pots: tuple[Pot, ...]
    """The main pot first."""
    returned: tuple[int, ...]
    """Each seat's chips that nobody matched."""
    stacks: tuple[int, ...]

    @classmethod
    def of(cls, betting: Betting, deal: Deal) -> Self:
        """Settle a round whose betting is over."""
        matched = betting.matched
        returned = tuple(player.paid - matched[seat] for seat, player in enumerate(betting.players))
        levels = sorted({matched[seat] for seat in betting.live_seats})
        pots, taken = [], 0
        for level in levels:
            # The last pot also takes what a blind who folded had posted above it.
            cap = max(matched) if level == levels[-1] else level
            total = betting.dead_chips + sum(min(chips, cap) for chips in matched)
            eligible = tuple(seat for seat in betting.live_seats if matched[seat] >= level)
            pots.append(Pot(total - taken, eligible, deal.winners(eligible)))
            taken = total
        stacks = tuple(
            player.stack + returned[seat] + sum(pot.shares.get(seat, 0) for pot in pots)
            for seat, player in enumerate(betting.players)
        )
        return cls(tuple(pots), returned, stacks)

    @property
    def pot(self) -> int:
        return sum(pot.chips for pot in self.pots)

    @property
    def winners(self) -> tuple[int, ...]:
        """The winners of the main pot."""
        return self.pots[0].winners
