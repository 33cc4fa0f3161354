"""Endgame puzzles (残局): open hands, a position, and the categories that are banned (禁手)."""

import re
from dataclasses import dataclass
from typing import Any, Self

from doudizhu.cards.spelling import fold
from doudizhu.errors import DoudizhuError, InvalidCardsError, Message, excerpt, message_of, term
from doudizhu.game.hand import Hand
from doudizhu.game.move import Move
from doudizhu.game.packed.actions import Category
from doudizhu.game.packed.engine import MAX_HAND, NUM_SEATS
from doudizhu.game.rules import STANDARD, Rules
from doudizhu.game.seat import Seat
from doudizhu.game.state import State
from doudizhu.notation.cards import UNTOLD, Notation
from doudizhu.notation.lists import split_hands
from doudizhu.notation.moves import cards_of
from doudizhu.notation.readings import read_together

# With these two, every seat always has a move.
_NEEDED = frozenset({Category.SOLO, Category.PASS})


@dataclass(frozen=True)
class Puzzle:
    """Two or three open hands, the landlord's first. `played_by` is by default the seat before."""

    hands: tuple[Hand, ...]
    turn: Seat = Seat.LANDLORD
    to_beat: Move | None = None
    played_by: Seat | None = None
    rules: Rules = STANDARD
    banned: frozenset[Category] = frozenset()
    """No seat may play a move of these categories."""

    def __post_init__(self) -> None:
        if not NUM_SEATS - 1 <= len(self.hands) <= NUM_SEATS:
            raise DoudizhuError(Message("puzzle_hand_count", count=len(self.hands)))
        for seat, hand in zip(Seat, self.hands, strict=False):
            if not 1 <= len(hand) <= MAX_HAND:
                raise DoudizhuError(
                    Message("puzzle_hand_size", seat=seat, most=MAX_HAND, count=len(hand))
                )
        try:
            sum(self.hands, self.to_beat.cards if self.to_beat else Hand())
        except InvalidCardsError as error:
            raise InvalidCardsError(
                Message("puzzle_not_one_deck", reason=message_of(error))
            ) from None
        if max(self.turn, self.played_by or 0) >= len(self.hands):
            raise DoudizhuError(Message("puzzle_no_up_peasant"))
        if self.to_beat is None and self.played_by is not None:
            raise DoudizhuError(Message("puzzle_move_missing", seat=self.played_by))
        if self.to_beat and self.to_beat.is_pass:
            raise DoudizhuError(Message("puzzle_beats_pass"))
        if self.played_by == self.turn:
            raise DoudizhuError(Message("puzzle_beats_own_move", seat=self.turn))
        if needed := self.banned & _NEEDED:
            raise DoudizhuError(Message("puzzle_bans_needed", category=min(needed)))

    @classmethod
    def of(cls, state: State) -> Self:
        view = state.view()
        played_by = Seat(view.row["last_player"]) if view.to_beat else None
        return cls(state.hands, state.seat, view.to_beat, played_by, state.rules)

    @classmethod
    def parse(
        cls,
        hands: str,
        turn: str = "landlord",
        to_beat: str = "",
        played_by: str = "",
        rules: Rules = STANDARD,
        ban: str = "",
        notation: Notation = UNTOLD,
    ) -> "Puzzle":
        """Read a puzzle as typed, in any notation. `hands` and `ban` are lists with commas."""
        mover, last = Seat.parse(turn), Seat.parse(played_by) if played_by else None
        banned = frozenset(map(_category, filter(str.strip, re.split("[,;，；、]", ban))))

        def build(ranks: list[str]) -> "Puzzle":
            held = tuple(map(Hand.from_letters, ranks[:-1]))
            move = Move.from_letters(ranks[-1]) if to_beat.strip() else None
            return cls(held, mover, move, last, rules, banned)

        return read_together([*split_hands(hands, NUM_SEATS), cards_of(to_beat)], notation, build)

    def to_json(self) -> dict[str, Any]:
        before = Seat((self.turn - 1) % len(self.hands))
        played_by = before if self.played_by is None else self.played_by
        return {
            "hands": list(map(str, self.hands)),
            "turn": self.turn.role,
            "to_beat": str(self.to_beat) if self.to_beat else None,
            "played_by": played_by.role if self.to_beat else None,
        }


def _category(name: str) -> Category:
    """By its name, like `trio_with_solo`, or its Chinese name."""
    plain = re.sub(r"[\s-]+", "_", fold(name).strip())
    for category in Category:
        if plain in (category.name, term(category, "zh")):
            return category
    choices = ", ".join(category.name.lower() for category in Category if category not in _NEEDED)
    raise DoudizhuError(Message("unknown_category", name=excerpt(name.strip()), choices=choices))
