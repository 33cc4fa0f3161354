"""The card play of one game, with all its cards, as an immutable value."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from doudizhu.errors import DoudizhuError, IllegalMoveError, Message, message_of
from doudizhu.game.deal import Deal, check_landlord
from doudizhu.game.hand import Hand, rows_html
from doudizhu.game.move import Move
from doudizhu.game.packed import engine
from doudizhu.game.position import write_bids, write_doubles
from doudizhu.game.rules import STANDARD, Rules
from doudizhu.game.scoring import seat_scores, with_doubles
from doudizhu.game.seat import Seat
from doudizhu.game.view import View
from doudizhu.support.jit import Row


class ReplayError(IllegalMoveError):
    """One of a sequence of moves is illegal."""

    def __init__(self, turn: int, reason: DoudizhuError) -> None:
        super().__init__(Message("at_turn", number=turn + 1, reason=message_of(reason)))
        self.turn = turn
        self.reason = reason


@dataclass(frozen=True, init=False, repr=False)
class State:
    """A game after `moves`, which include passes. Raises IllegalMoveError if one is illegal."""

    deal: Deal
    moves: tuple[Move, ...]
    rules: Rules
    bids: tuple[int, ...]
    """In the order spoken; empty without an auction."""
    doubles: tuple[bool, ...]
    """Whether each seat doubled; empty in a game without doubling."""
    row: Row = field(init=False, compare=False)
    """Read-only, of dtype STATE."""

    def __init__(
        self,
        deal: Deal,
        moves: Sequence[Move] = (),
        rules: Rules = STANDARD,
        bids: Sequence[int] = (),
        doubles: Sequence[bool] = (),
    ) -> None:
        check_landlord(deal)
        moves, bids, rows = tuple(moves), tuple(bids), np.zeros(1, engine.STATE)
        cards = np.array([move.cards.packed for move in moves], np.int64)
        turns = engine.replay(rows[0], deal.to_row(), rules.kicker_flags, cards)
        write_bids(rows[0]["visible"], bids, rules)
        write_doubles(rows[0]["visible"], doubles := tuple(doubles))
        rows.flags.writeable = False
        vars(self).update(deal=deal, moves=moves, rules=rules, bids=bids, doubles=doubles)
        vars(self).update(row=rows[0])
        if turns < len(moves):
            try:
                self.view().check(moves[turns])
            except DoudizhuError as error:
                raise ReplayError(turns, error) from None

    @property
    def seat(self) -> Seat:
        """The seat to move."""
        return Seat(len(self.moves) % engine.NUM_SEATS)

    @property
    def hands(self) -> tuple[Hand, ...]:
        """What each seat holds now."""
        return tuple(map(Hand, self.row["hands"].tolist()))

    @property
    def is_over(self) -> bool:
        return engine.is_over(self.row["visible"])

    @property
    def winner(self) -> Seat | None:
        """The seat that went out. A peasant wins for both."""
        return Seat(self.row["visible"]["last_player"]) if self.is_over else None

    @property
    def is_spring(self) -> bool:
        """Whether the game ended in a spring or an anti-spring, counted by the rules or not."""
        return self.is_over and engine.is_spring(self.row["visible"])

    def view(self) -> View:
        """All that the seat to move may see."""
        return View(self.row["visible"].copy())

    def play(self, move: Move) -> "State":
        """The state after `move`. A refused move raises an error that says why."""
        self.view().check(move)
        return State(self.deal, (*self.moves, move), self.rules, self.bids, self.doubles)

    def scores(self, stake: int = 1) -> tuple[int, int, int]:
        """What each seat wins or loses in the finished game."""
        if not self.is_over:
            raise IllegalMoveError(Message("game_not_over"))
        scores = seat_scores(stake * engine.landlord_score(self.row["visible"], self.rules.springs))
        return with_doubles(scores, self.doubles) if self.doubles else scores

    def __setstate__(self, copied: dict[str, Any]) -> None:
        """The row is built anew, since a copied one would be writable."""
        vars(self).update(copied)
        State.__init__(self, self.deal, self.moves, self.rules, self.bids, self.doubles)

    def __repr__(self) -> str:
        return f"<State {';'.join(map(str, self.hands))} after {len(self.moves)} turns>"

    def _repr_html_(self) -> str:
        marked, mark = (self.winner, "out") if self.is_over else (self.seat, "to move")
        rows = {
            f"{seat.label}, {mark}" if seat == marked else seat.label: str(self.hands[seat])
            for seat in Seat
        }
        if (to_beat := self.view().to_beat) and not self.is_over:
            rows["to beat"] = str(to_beat)
        return rows_html(rows)


@dataclass(frozen=True)
class Game:
    """Deals games under one set of rules."""

    rules: Rules = STANDARD

    def deal(self, seed: int, index: int = 0) -> State:
        """A new game, at the landlord's first turn."""
        return State(Deal.shuffled(seed, index), rules=self.rules)
