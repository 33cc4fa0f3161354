"""The betting of one round. It knows no cards, so every player may see all of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import NamedTuple, Self

from doudizhu.errors import IllegalMoveError
from doudizhu.poker.holdem.action import Action, Verb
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
    """Chips put in before it."""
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
    full_raise: int
    """What a bet or raise must add, unless it is all-in."""
    full_bets: int
    """Fixed-limit bets and raises on this street."""

    @classmethod
    def start(cls, stakes: Stakes, stacks: Sequence[int]) -> Self:
        """Post the antes and then the blinds, as far as each stack reaches."""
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
        return posted._pass_turn()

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
        """The pot without an uncalled bet. It never shrinks."""
        return self.dead_chips + sum(self.matched)

    @property
    def price(self) -> int:
        """The bet to match. A big blind who is all-in for less does not lower it."""
        highest = max(player.bet for player in self.players)
        if self.street is Street.PREFLOP and sum(player.can_bet for player in self.players) > 1:
            return max(highest, self.stakes.big_blind)
        return highest

    @property
    def to_call(self) -> int:
        player = self.players[self.seat]
        return min(self.price - player.bet, player.stack)

    def raise_range(self) -> range:
        """The amounts that the player may bet or raise to; empty if none."""
        if self._bar_to_raising():
            return range(0)
        player = self.players[self.seat]
        least = min(self.price + self.full_raise, everything := player.bet + player.stack)
        return range(least, (least if self.stakes.fixed_limit else everything) + 1)

    def legal_actions(self) -> list[Action]:
        """Every choice, with only the least of the bets or raises."""
        if self.is_over:
            return []
        verbs = (Verb.FOLD, Verb.CALL) if self.to_call else (Verb.CHECK,)
        return [*map(Action, verbs), *map(self.raise_to, self.raise_range()[:1])]

    def raise_to(self, amount: int) -> Action:
        return Action(Verb.RAISE if self.price else Verb.BET, amount)

    def resolve(self, action: Action, who: str = "") -> Action:
        """`action` under its proper name and with its amount, or an error that says why not.

        A call of nothing is a check, and `bet` and `raise` stand for each other.
        """
        if self.is_over:
            raise IllegalMoveError(f"nobody can {action}: the round is over")
        player, amount = self.players[self.seat], action.amount
        refusal = f"{who or f'player {self.seat + 1}'} cannot {action}"
        match action.verb:
            case Verb.FOLD if not self.to_call:
                raise IllegalMoveError(f"{refusal}: there is nothing to call, so check")
            case Verb.CHECK if self.to_call:
                raise IllegalMoveError(f"{refusal}: it is {self.to_call} to call")
            case Verb.FOLD | Verb.CHECK:
                return action
            case Verb.CALL if amount not in (None, self.to_call):
                raise IllegalMoveError(f"{refusal}: it is {self.to_call} to call")
            case Verb.CALL:
                return Action(Verb.CALL if self.to_call else Verb.CHECK)
            case Verb.ALL_IN if self.to_call == player.stack:
                return Action(Verb.CALL)
            case Verb.ALL_IN:
                amount, refusal = player.bet + player.stack, refusal.replace("all-in", "go all-in")
        if not (amounts := self.raise_range()):
            raise IllegalMoveError(f"{refusal}: {self._bar_to_raising()}")
        if amount is not None and amount not in amounts:
            span = f"from {amounts[0]} to {amounts[-1]}" if amounts[1:] else amounts[0]
            raise IllegalMoveError(f"{refusal}: the amount must be {span}")
        return self.raise_to(amounts[0] if amount is None else amount)

    def act(self, action: Action) -> Self:
        action, player = self.resolve(action), self.players[self.seat]
        folded = action.verb is Verb.FOLD
        chips = action.amount - player.bet if action.amount else 0 if folded else self.to_call
        moved = Player(player.stack - chips, player.bet + chips, player.paid, folded, True)
        rise = moved.bet - self.price
        return replace(
            self,
            players=(*self.players[: self.seat], moved, *self.players[self.seat + 1 :]),
            full_raise=max(self.full_raise, rise),
            full_bets=self.full_bets + (rise >= self.full_raise),
        )._pass_turn()

    def _bar_to_raising(self) -> str | None:
        player, price = self.players[self.seat], self.price
        others = self.players[: self.seat] + self.players[self.seat + 1 :]
        if player.bet + player.stack <= price:
            return f"the call takes all {player.stack} chips"
        if not any(other.can_bet and other.bet + other.stack > price for other in others):
            return "no opponent has the chips to call more"
        if self.stakes.fixed_limit and self.full_bets >= MAX_FIXED_BETS:
            return "the betting is capped at a bet and three raises"
        if player.has_acted and price - player.bet < self.full_raise:
            return "an all-in for less than a full raise does not reopen the betting"
        return None

    def _pass_turn(self) -> Self:
        """On to the next player with a decision, through as many streets as that takes."""
        if len(self.live_seats) == 1:
            return self._collect_bets()
        price, contested = self.price, sum(player.can_bet for player in self.players) > 1
        for step in range(1, len(self.players) + 1):
            player = self.players[seat := (self.seat + step) % len(self.players)]
            if player.can_bet and (player.bet < price or (contested and not player.has_acted)):
                return replace(self, seat=seat)
        if self.street is Street.RIVER:
            return self._collect_bets()
        street = Street(self.street + 1)
        doubled = self.stakes.fixed_limit and street >= Street.TURN
        full_raise = self.stakes.big_blind * (2 if doubled else 1)
        return replace(self._collect_bets(), street=street, full_raise=full_raise)._pass_turn()

    def _collect_bets(self) -> Self:
        players = tuple(
            Player(player.stack, 0, player.paid + player.bet, player.folded)
            for player in self.players
        )
        return replace(self, players=players, seat=-1, full_bets=0)


def blind_seats(players: int) -> tuple[int, int]:
    """The small blind's seat and the big blind's. Of two players, the button posts the small."""
    return (1, 0) if players == 2 else (0, 1)
