"""The betting structure, the forced bets and the stacks."""

import re
from dataclasses import dataclass

from doudizhu.errors import DoudizhuError, excerpt
from doudizhu.poker.limits import MIN_PLAYERS, check_between, check_players

MAX_CHIPS = 10**12

_DEFAULT_STACK_IN_BIG_BLINDS = 100


@dataclass(frozen=True, slots=True)
class Stakes:
    small_blind: int = 5
    big_blind: int = 10
    ante: int = 0
    """From every player."""
    big_blind_ante: int = 0
    """From the big blind, for the whole table."""
    fixed_limit: bool = False

    def __post_init__(self) -> None:
        check_between("the big blind", self.big_blind, 1, MAX_CHIPS)
        check_between("the small blind", self.small_blind, 0, self.big_blind)
        check_between("the ante", self.ante, 0, MAX_CHIPS)
        check_between("the big blind's ante", self.big_blind_ante, 0, MAX_CHIPS)

    def __str__(self) -> str:
        text = f"{'Fixed' if self.fixed_limit else 'No'}-limit Hold'em, "
        text += f"blinds {self.small_blind}/{self.big_blind}"
        text += f", ante {self.ante}" if self.ante else ""
        return text + (f", big blind's ante {self.big_blind_ante}" if self.big_blind_ante else "")


def starting_stacks(
    stakes: Stakes, stacks: tuple[int, ...] | None, players: int | None
) -> tuple[int, ...]:
    """A stack for each player, given one each, one for all, or none for the default."""
    stacks = stacks or (min(_DEFAULT_STACK_IN_BIG_BLINDS * stakes.big_blind, MAX_CHIPS),)
    players = max(len(stacks), MIN_PLAYERS) if players is None else players
    check_players(players)
    if len(stacks) not in (1, players):
        raise DoudizhuError(f"there are {len(stacks)} stacks for {players} players")
    return stacks * (players // len(stacks))


def read_chips(text: str) -> int:
    if not re.fullmatch("[0-9]{1,15}", text):
        raise DoudizhuError(f"{excerpt(text)} is not a number of chips")
    return int(text)


def read_amounts(text: str) -> tuple[int, ...]:
    """Numbers of chips, separated by commas, slashes or spaces."""
    return tuple(map(read_chips, re.split(r"[,/\s]+", text.strip())))
