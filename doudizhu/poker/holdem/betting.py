"""The betting of one round. It holds no cards, so every player may see all of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import NamedTuple, Self

from doudizhu.errors import IllegalMoveError
from doudizhu.poker.holdem.action import Action, ActionType
from doudizhu.poker.holdem.stakes import MAX_CHIPS, Stakes
from doudizhu.poker.limits import check_between, check_players

MAX_FIXED_BETS = 4
"""A fixed-limit street allows a bet and three raises. The big blind counts as a bet."""


class Street(IntEnum):
    PREFLOP = 0
    FLOP = 1
    TURN = 2
    RIVER = 3


class Player(NamedTuple):
    stack: int
    bet: int = 0
    """Chips put in on this street."""
    paid: int = 0
    """Chips put in on earlier streets, with the ante."""
    folded: bool = False
    has_acted: bool = False

    @property
    def can_bet(self) -> bool:
        return not self.folded and self.stack > 0


@dataclass(frozen=True, slots=True)
class Betting:
    stakes: Stakes
    players: tuple[Player, ...]
    dead_chips: int
    """The big blind's ante, which nobody has to match."""
    street: Street
    seat: int
    """Who is to act, or -1 when the betting is over."""
    min_raise: int
    """The least that a bet or raise must add, unless it is all-in."""
    full_bets: int
    """Full bets and raises on this street, which fixed-limit caps."""

    @classmethod
    def start(cls, stakes: Stakes, stacks: Sequence[int]) -> Self:
        """Post the antes and then the blinds, or as much of them as each player has."""
        check_players(len(stacks))
        small, big = blind_seats(len(stacks))
        blinds = {small: stakes.small_blind, big: stakes.big_blind}
        players, dead_chips = [], 0
        for seat, stack in enumerate(stacks):
            check_between(f"player {seat + 1}'s stack", stack, 1, MAX_CHIPS)
            ante = min(stakes.ante, stack)
            dead = min(stakes.big_blind_ante, stack - ante) if seat == big else 0
            blind = min(blinds.get(seat, 0), stack - ante - dead)
            players.append(Player(stack - ante - dead - blind, blind, ante))
            dead_chips += dead
        posted = cls(stakes, tuple(players), dead_chips, Street.PREFLOP, big, stakes.big_blind, 1)
        return posted._next_turn()

    @property
    def is_over(self) -> bool:
        return self.seat < 0

    @property
    def live_seats(self) -> list[int]:
        return [seat for seat, player in enumerate(self.players) if not player.folded]

    @property
    def pot(self) -> int:
        """All chips put in, with this street's bets."""
        return self.dead_chips + sum(player.paid + player.bet for player in self.players)

    @property
    def matched(self) -> list[int]:
        """Each player's chips in the pot, less any that nobody has matched."""
        chips = [player.paid + player.bet for player in self.players]
        second_most = sorted(chips)[-2]
        return [min(each, second_most) for each in chips]

    @property
    def matched_pot(self) -> int:
        """The pot without an uncalled bet. It never decreases during a round."""
        return self.dead_chips + sum(self.matched)

    @property
    def current_bet(self) -> int:
        """The bet to match. A big blind who is all-in for less does not lower it."""
        highest = max(player.bet for player in self.players)
        if self.street is Street.PREFLOP and sum(player.can_bet for player in self.players) > 1:
            return max(highest, self.stakes.big_blind)
        return highest

    @property
    def to_call(self) -> int:
        player = self.players[self.seat]
        return min(self.current_bet - player.bet, player.stack)

    def raise_range(self) -> range:
        """The amounts that the player may bet or raise to; empty if none."""
        if self._why_cannot_raise():
            return range(0)
        player = self.players[self.seat]
        least = min(self.current_bet + self.min_raise, all_in := player.bet + player.stack)
        return range(least, (least if self.stakes.fixed_limit else all_in) + 1)

    def legal_actions(self) -> list[Action]:
        """The legal actions. Of the bets or raises, only the minimum is listed."""
        if self.is_over:
            return []
        kinds = (ActionType.FOLD, ActionType.CALL) if self.to_call else (ActionType.CHECK,)
        return [*map(Action, kinds), *map(self.raise_to, self.raise_range()[:1])]

    def raise_to(self, amount: int) -> Action:
        return Action(ActionType.RAISE if self.current_bet else ActionType.BET, amount)

    def resolve(self, action: Action, who: str = "") -> Action:
        """`action` in canonical form, with its amount. Raises IllegalMoveError with the reason.

        A call of nothing is a check, and `bet` and `raise` are interchangeable.
        """
        if self.is_over:
            raise IllegalMoveError(f"nobody can {action}: the round is over")
        player, amount = self.players[self.seat], action.amount
        refusal = f"{who or f'player {self.seat + 1}'} cannot {action}"
        match action.kind:
            case ActionType.FOLD if not self.to_call:
                raise IllegalMoveError(f"{refusal}: there is nothing to call, so check")
            case ActionType.CHECK if self.to_call:
                raise IllegalMoveError(f"{refusal}: it is {self.to_call} to call")
            case ActionType.FOLD | ActionType.CHECK:
                return action
            case ActionType.CALL if amount not in (None, self.to_call):
                raise IllegalMoveError(f"{refusal}: it is {self.to_call} to call")
            case ActionType.CALL:
                return Action(ActionType.CALL if self.to_call else ActionType.CHECK)
            case ActionType.ALL_IN if self.to_call == player.stack:
                return Action(ActionType.CALL)
            case ActionType.ALL_IN:
                amount, refusal = player.bet + player.stack, refusal.replace("all-in", "go all-in")
        if not (amounts := self.raise_range()):
            raise IllegalMoveError(f"{refusal}: {self._why_cannot_raise()}")
        if amount is not None and amount not in amounts:
            span = f"from {amounts[0]} to {amounts[-1]}" if amounts[1:] else amounts[0]
            raise IllegalMoveError(f"{refusal}: the amount must be {span}")
        return self.raise_to(amounts[0] if amount is None else amount)

    def act(self, action: Action) -> Self:
        action, player = self.resolve(action), self.players[self.seat]
        folded = action.kind is ActionType.FOLD
        chips = action.amount - player.bet if action.amount else 0 if folded else self.to_call
        moved = Player(player.stack - chips, player.bet + chips, player.paid, folded, True)
        increase = moved.bet - self.current_bet
        return replace(
            self,
            players=(*self.players[: self.seat], moved, *self.players[self.seat + 1 :]),
            min_raise=max(self.min_raise, increase),
            full_bets=self.full_bets + (increase >= self.min_raise),
        )._next_turn()

    def _why_cannot_raise(self) -> str | None:
        player, current_bet = self.players[self.seat], self.current_bet
        others = self.players[: self.seat] + self.players[self.seat + 1 :]
        if player.bet + player.stack <= current_bet:
            return f"the call takes all {player.stack} chips"
        if not any(other.can_bet and other.bet + other.stack > current_bet for other in others):
            return "no opponent has the chips to call more"
        if self.stakes.fixed_limit and self.full_bets >= MAX_FIXED_BETS:
            return "the betting is capped at a bet and three raises"
        if player.has_acted and current_bet - player.bet < self.min_raise:
            return "an all-in for less than a full raise does not reopen the betting"
        return None

    def _next_turn(self) -> Self:
        """Move to the next player with a decision, advancing through streets if necessary."""
        if len(self.live_seats) == 1:
            return self._collect_bets()
        current_bet = self.current_bet
        contested = sum(player.can_bet for player in self.players) > 1
        for step in range(1, len(self.players) + 1):
            player = self.players[seat := (self.seat + step) % len(self.players)]
            if player.can_bet and (
                player.bet < current_bet or (contested and not player.has_acted)
            ):
                return replace(self, seat=seat)
        if self.street is Street.RIVER:
            return self._collect_bets()
        street = Street(self.street + 1)
        doubled = self.stakes.fixed_limit and street >= Street.TURN
        min_raise = self.stakes.big_blind * (2 if doubled else 1)
        return replace(self._collect_bets(), street=street, min_raise=min_raise)._next_turn()

    def _collect_bets(self) -> Self:
        players = tuple(
            Player(player.stack, 0, player.paid + player.bet, player.folded)
            for player in self.players
        )
        return replace(self, players=players, seat=-1, full_bets=0)


def blind_seats(players: int) -> tuple[int, int]:
    """The small blind's seat and the big blind's. Heads-up, the button posts the small blind."""
    return (1, 0) if players == 2 else (0, 1)
