"""What a player can do in a game, and what one player may know of it."""

from dataclasses import dataclass
from typing import TypeAlias

from doudizhu.game.hand import Hand
from doudizhu.game.move import Move
from doudizhu.game.rules import Rules


@dataclass(frozen=True, slots=True)
class Bid:
    amount: int
    """0 passes."""

    def __str__(self) -> str:
        return str(self.amount or "pass")


@dataclass(frozen=True, slots=True)
class Double:
    """The choice whether to double (加倍)."""

    doubled: bool | None
    """None only in a view, for another player's choice until all three are shown."""

    def __str__(self) -> str:
        return {True: "double", False: "no double", None: "?"}[self.doubled]


Event: TypeAlias = Bid | Double | Move


@dataclass(frozen=True)
class PlayerView:
    """All that one player may know, whoever's turn it is."""

    hand: Hand
    unseen: Hand
    """The cards that this player neither holds nor has seen played."""
    public: Hand | None
    """Face down until there is a landlord; empty if a record does not name them."""
    cards_left: tuple[int, ...]
    """By player."""
    doubles: tuple[bool | None, ...]
    """By player, with None for a choice not yet made or shown. Empty without doubling."""
    events: tuple[Event, ...]
    legal_events: tuple[Event, ...]
    """Empty unless it is this player's turn."""


def event_to_json(event: Event) -> int | bool | str | None:
    if isinstance(event, Move):
        return str(event)
    return event.amount if isinstance(event, Bid) else event.doubled


def event_from_json(value: int | bool | str, rules: Rules) -> Event:
    if isinstance(value, str):
        return Move.parse(value, rules)
    return Double(value) if isinstance(value, bool) else Bid(value)
