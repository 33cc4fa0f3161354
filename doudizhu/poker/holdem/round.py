"""A round as a sequence of states: what one seat may see of it, and who takes its pots."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from doudizhu.errors import DoudizhuError
from doudizhu.poker.holdem.action import Action
from doudizhu.poker.holdem.betting import Betting, Street
from doudizhu.poker.holdem.deal import Deal
from doudizhu.poker.holdem.stakes import Stakes
from doudizhu.poker.notation import Cards

BOARD_SIZES = {Street.PREFLOP: 0, Street.FLOP: 3, Street.TURN: 4, Street.RIVER: 5}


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


class View(NamedTuple):
    """All that the seat to act may see."""

    hole: Cards
    board: Cards
    betting: Betting


class Step(NamedTuple):
    before: Betting
    action: Action


@dataclass(frozen=True, slots=True)
class Round:
    deal: Deal
    starting_stacks: tuple[int, ...]
    betting: Betting
    steps: tuple[Step, ...] = ()

    @classmethod
    def start(cls, deal: Deal, stakes: Stakes, stacks: Sequence[int]) -> Self:
        return cls(deal, tuple(stacks), Betting.start(stakes, stacks))

    @property
    def is_over(self) -> bool:
        return self.betting.is_over

    @property
    def is_showdown(self) -> bool:
        return self.is_over and len(self.betting.live_seats) > 1

    @property
    def board(self) -> Cards:
        """The board cards dealt so far."""
        return self.deal.board[: BOARD_SIZES[self.betting.street]]

    def view(self) -> View:
        return View(self.deal.holes[self.betting.seat], self.board, self.betting)

    def act(self, action: Action) -> Self:
        step = Step(self.betting, self.betting.resolve(action))
        return replace(self, betting=self.betting.act(action), steps=(*self.steps, step))

    def after(self, actions: str) -> Self:
        """The round after comma-separated actions, such as `call, raise 30, fold`."""
        state = self
        for number, text in enumerate(filter(str.strip, actions.split(",")), 1):
            try:
                state = state.act(Action.parse(text))
            except DoudizhuError as error:
                raise type(error)(f"at action {number}, {error}") from None
        return state

    def settle(self) -> Settlement:
        return Settlement.of(self.betting, self.deal)
