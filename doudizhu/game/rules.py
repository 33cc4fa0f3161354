"""The points on which hosts of the game differ."""

from dataclasses import dataclass
from typing import Self

from doudizhu.errors import DoudizhuError, Message, excerpt

# Kernels take the kicker rules as one integer of these flags.
REPEATED_KICKERS = 1
JOKER_KICKERS = 2
LOOSE_KICKERS = 4
ANY_KICKERS = REPEATED_KICKERS | JOKER_KICKERS | LOOSE_KICKERS

POINTS = "points"
ROB = "rob"


@dataclass(frozen=True, kw_only=True)
class Rules:
    """The defaults are the standard rules."""

    repeated_kickers: bool = True
    """Solo kickers may share a rank: 33344455."""
    joker_kickers: bool = False
    """Both jokers may be kickers of one move: 666777SB."""
    loose_kickers: bool = False
    """Repeated solo kickers may include four of a kind, or a trio next to the plane."""
    springs: bool = False
    """A spring or an anti-spring doubles the score."""
    auction: str = POINTS
    """How the landlord is chosen, in a game that has bids: by `points`, or by `rob`."""

    @classmethod
    def preset(cls, name: str) -> "Rules":
        if name not in PRESETS:
            raise DoudizhuError(
                Message("unknown_rules", name=excerpt(name), choices=", ".join(PRESETS))
            )
        return PRESETS[name]

    @classmethod
    def from_kicker_flags(cls, flags: int, *, springs: bool = False) -> Self:
        return cls(
            repeated_kickers=bool(flags & REPEATED_KICKERS),
            joker_kickers=bool(flags & JOKER_KICKERS),
            loose_kickers=bool(flags & LOOSE_KICKERS),
            springs=springs,
        )

    @property
    def kicker_flags(self) -> int:
        return (
            REPEATED_KICKERS * self.repeated_kickers
            | JOKER_KICKERS * self.joker_kickers
            | LOOSE_KICKERS * self.loose_kickers
        )


STANDARD = Rules()
PRESETS = {
    "standard": STANDARD,
    "douzero": Rules(joker_kickers=True, loose_kickers=True),
    "botzone": Rules(repeated_kickers=False, joker_kickers=True),
}
ANY_PRESET = Rules.from_kicker_flags(ANY_KICKERS)
"""Allows every move that some preset allows."""
EVERY_PRESET = Rules.from_kicker_flags(0)
"""Allows only the moves that every preset allows."""
