"""A round as a sequence of states, and what one seat may see of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from doudizhu.errors import DoudizhuError
from doudizhu.poker.holdem.action import Action
from doudizhu.poker.holdem.betting import Betting, Street
from doudizhu.poker.holdem.deal import Deal
from doudizhu.poker.holdem.pots import Settlement
from doudizhu.poker.holdem.stakes import Stakes
from doudizhu.poker.notation import Cards

BOARD_SIZES = {Street.PREFLOP: 0, Street.FLOP: 3, Street.TURN: 4, Street.RIVER: 5}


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
