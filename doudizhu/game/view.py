"""What the seat to move may know. Agents get views, never states."""

import math
import zlib
from collections.abc import Iterator, Sequence

import numpy as np

from doudizhu.errors import CardsNotHeldError, IllegalMoveError, Message
from doudizhu.game.auction import logged_auction
from doudizhu.game.hand import Hand, rows_html
from doudizhu.game.move import Move
from doudizhu.game.packed import engine
from doudizhu.game.packed.actions import NO_ACTION, PASS, Category
from doudizhu.game.packed.combinations import MAX_MOVES, MOVE, legal_moves
from doudizhu.game.position import ForeignPlay, position_after, typed_position, write_doubles
from doudizhu.game.rules import STANDARD, Rules
from doudizhu.game.scoring import unpack_doubles
from doudizhu.game.seat import Seat, player_at
from doudizhu.notation.bids import Choices, read_doubles
from doudizhu.notation.cards import Jokers, Notation, Written
from doudizhu.notation.moves import WrittenMoves
from doudizhu.support.jit import Ints, Row, Rows
from doudizhu.support.sampling import Floats

_PLAIN_ROW = np.dtype((np.void, engine.VIEW.itemsize))


class View:
    """One seat's hand and everything public, at that seat's turn."""

    def __init__(self, row: Row, rating: float = math.nan) -> None:
        self.row = row
        self.rating = rating
        """Of the player in this seat, for a network that learned ratings. NaN if unknown."""

    @staticmethod
    def of(
        seat: Seat | int | str,
        hand: Written,
        moves: WrittenMoves = (),
        *,
        public: Written = "",
        rules: Rules = STANDARD,
        bids: Choices = (),
        doubles: Choices = (),
        jokers: Jokers = None,
        numbers: str | None = None,
    ) -> "View":
        """The view of `seat`, which now holds `hand`. Cards may be in any notation.

        Seats between the last move and this one have passed. Raises DoudizhuError, with the
        reason, if no game fits.

        >>> View.of("down", "335567899TTJJKAA2", ["44"]).to_beat
        Move('44')
        """
        spoken, rules = logged_auction(
            bids, rules, None if isinstance(bids, str) else rules.auction
        )
        notation = Notation.of(jokers, numbers)
        view = View(typed_position(seat, hand, moves, public, rules, spoken, notation))
        write_doubles(
            view.row,
            read_doubles(doubles) if isinstance(doubles, str) else list(map(bool, doubles)),
        )
        return view

    @classmethod
    def after(
        cls,
        turns: Sequence[Move | ForeignPlay],
        hand: Hand,
        public: Hand,
        rules: Rules,
        bids: tuple[int, ...] = (),
    ) -> "View":
        """For a game that is refereed elsewhere. See `position_after`."""
        return cls(position_after(turns, hand, public, rules, bids))

    @property
    def seat(self) -> Seat:
        return Seat(self.row["seat"])

    @property
    def hand(self) -> Hand:
        return Hand(int(self.row["hand"]))

    @property
    def unseen(self) -> Hand:
        """The other two hands together."""
        return Hand(engine.unseen(self.row))

    @property
    def public(self) -> Hand:
        """Empty if they are unknown."""
        return Hand(int(self.row["public"]))

    @property
    def public_held(self) -> Hand:
        """The public cards that the landlord is known to hold still."""
        return Hand(engine.public_held(self.row))

    @property
    def cards_left(self) -> tuple[int, ...]:
        """By seat."""
        return tuple(self.row["cards_left"].tolist())

    @property
    def bombs(self) -> int:
        """Bombs and rockets played so far."""
        return int(self.row["bombs"])

    @property
    def moves(self) -> tuple[Move, ...]:
        """Every turn so far, passes included. Turn `i` belongs to seat `i % 3`."""
        return tuple(map(Move.from_packed, self.row["moves"][: self.row["turn"]].tolist()))

    @property
    def bids(self) -> tuple[int, ...]:
        """In the order spoken; empty without an auction."""
        count = self.row["bid_count"]
        return tuple(self.row["bids"][:count].tolist()) if count else ()

    @property
    def doubles(self) -> tuple[bool, ...]:
        """Whether each seat doubled; empty in a game without doubling."""
        return unpack_doubles(int(self.row["doubles"]))

    @property
    def player(self) -> int:
        """This seat's place in the order of bidding. Without an auction, its seat number."""
        return player_at(int(self.row["seat"]), int(self.row["landlord"]))

    @property
    def to_beat(self) -> Move | None:
        """None on a lead."""
        if self.row["to_beat"] == PASS:
            return None
        return next(move for move in reversed(self.moves) if not move.is_pass)

    @property
    def fingerprint(self) -> int:
        """A seed for agents that sample, and must yet move the same whenever they see the same."""
        cards = np.append(self.row["moves"][: self.row["turn"]], self.row["hand"])
        return zlib.crc32(cards.astype("<i8").tobytes())

    def legal_moves(self) -> list[Move]:
        """In the order of the 309 actions, so a pass comes last. Empty once the game is over."""
        if engine.is_over(self.row):
            return []
        moves = np.empty(MAX_MOVES, MOVE)
        count = legal_moves(self.row["hand"], self.row["to_beat"], self.row["kicker_flags"], moves)
        return [Move.from_packed(cards) for cards in moves["cards"][:count].tolist()]

    def check(self, move: Move) -> None:
        """Raise IllegalMoveError or InvalidMoveError, with the reason, unless `move` is legal."""
        if engine.legal_action(self.row, move.cards.packed) != NO_ACTION:
            return
        if engine.is_over(self.row):
            raise IllegalMoveError(Message("game_over"))
        if move.cards not in self.hand:
            raise CardsNotHeldError(
                Message("cards_not_held", seat=self.seat, hand=self.hand, move=move)
            )
        move.check_kickers(Rules.from_kicker_flags(self.row["kicker_flags"]))
        if self.to_beat is None:
            raise IllegalMoveError(Message("pass_on_lead", seat=self.seat))
        reason = _what_beats(self.to_beat)
        raise IllegalMoveError(
            Message("does_not_beat", move=move, to_beat=self.to_beat, reason=reason)
        )

    def __repr__(self) -> str:
        return f"<View of the {self.seat.label}: {self.hand} after {self.row['turn']} turns>"

    def _repr_html_(self) -> str:
        to_beat = {"to beat": str(self.to_beat)} if self.to_beat else {}
        return rows_html({self.seat.label: str(self.hand), "unseen": str(self.unseen), **to_beat})


def _what_beats(move: Move) -> Message:
    if move.category == Category.ROCKET:
        return Message("beats_rocket")
    if move.category == Category.BOMB:
        return Message("beats_bomb")
    if len(set(str(move.main_group))) > 1:
        return Message("beats_chain", category=move.category, count=len(move.cards))
    return Message("beats_group", category=move.category)


class ViewBatch:
    """The views of many games. `rows` is an array of dtype VIEW, ready for kernels."""

    def __init__(self, rows: Rows, ratings: Floats | None = None) -> None:
        self.rows, self._ratings = rows, ratings

    @property
    def ratings(self) -> Floats:
        """[N]: as `View.rating`."""
        return np.full(len(self), np.nan) if self._ratings is None else self._ratings

    @classmethod
    def of(cls, *views: View) -> "ViewBatch":
        rows = np.array([view.row for view in views], engine.VIEW)
        return cls(rows, np.array([view.rating for view in views]))

    def take(self, indices: Ints) -> "ViewBatch":
        ratings = None if self._ratings is None else self._ratings[indices]
        # numpy would hold the GIL to copy rows that have fields.
        return ViewBatch(self.rows.view(_PLAIN_ROW).take(indices).view(engine.VIEW), ratings)

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[View]:
        return map(View, self.rows, self.ratings.tolist())
