"""A game's fields, which is all that a format yields, and the one way from them to a game."""

import bisect
import functools
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Generic, NamedTuple, Self, TypeVar

from doudizhu.errors import (
    DoudizhuError,
    IllegalMoveError,
    InvalidCardsError,
    InvalidMoveError,
    Message,
    excerpt,
    message_of,
)
from doudizhu.game.auction import auction_of, landlord_after, logged_auction
from doudizhu.game.deal import Deal, check_landlord, hands_and_public, recorded_deal
from doudizhu.game.hand import Hand
from doudizhu.game.move import moves_by_turn
from doudizhu.game.packed.engine import MAX_HAND, NUM_SEATS
from doudizhu.game.rules import ANY_PRESET, STANDARD, Rules
from doudizhu.game.seat import Seat
from doudizhu.game.state import ReplayError, State
from doudizhu.notation.bids import Choices, read_answers, read_doubles
from doudizhu.notation.cards import Notation, Written, as_text
from doudizhu.notation.lists import split_hands
from doudizhu.notation.moves import MoveList, WrittenMoves, at_move, read_game, turns_of
from doudizhu.notation.readings import furthest, read_together
from doudizhu.records.cells import has_no_value, read_rating, read_time, text_of

Item = TypeVar("Item")
Game = TypeVar("Game")

_PLAYERS = tuple(range(NUM_SEATS))


class Fields(NamedTuple):
    """A game as it was written. Hands, players, ratings and doubles are by player."""

    hands: str | Sequence[Written]
    """The public cards may follow them."""
    moves: WrittenMoves
    public: Written = ""
    landlords: tuple[int, ...] = (0,)
    """The players whom the record allows to be the landlord."""
    players: Sequence[str] = ()
    ratings: Sequence[float | None] = ()
    bids: Choices = ()
    doubles: Choices = ()
    auto: Choices = ()
    """For each of `moves`."""
    id: str = ""
    time: str = ""
    rules: Rules | None = None
    """Those that it declares. Without them, it gets rules that allow its kickers."""
    auction: str | None = None
    """The one that it declares. Without one, its bids show the kind."""
    notation: Notation | None = None
    """The format's own, which no option changes."""

    @classmethod
    def of_cells(
        cls,
        hands: Any,
        moves: Any,
        *,
        public: Any,
        landlord: object,
        players: Sequence[object],
        ratings: Sequence[object],
        bids: Any,
        doubles: Any,
        auto: Any,
        id: object,
        time: object,
        rules: Rules | None,
        auction: str | None,
    ) -> Self:
        """From the cells of a table, which may be of any type."""
        names, scores = list(map(text_of, players)), list(map(read_rating, ratings))
        for field, values in (("players", names), ("ratings", scores)):
            if len(values) not in (0, NUM_SEATS):
                raise DoudizhuError(Message("one_for_each_player", field=field))
        return cls(
            hands,
            written_in(moves),
            written_in(public),
            _players_named(text_of(landlord), names),
            names if any(names) else (),
            scores if scores.count(None) < len(scores) else (),
            written_in(bids),
            written_in(doubles),
            written_in(auto),
            text_of(id),
            read_time(time),
            rules,
            auction,
        )


def written_in(cell: object) -> Any:
    """A list as it is, and anything else as text. A cell without a value gives ""."""
    if isinstance(cell, list | tuple):
        return cell
    if hasattr(cell, "tolist"):
        return written_in(cell.tolist())
    return cell if isinstance(cell, Hand) else "" if has_no_value(text := text_of(cell)) else text


def _players_named(text: str, names: list[str]) -> tuple[int, ...]:
    """`1` may be both a player's name and another's number."""
    if not text or (text not in names and has_no_value(text)):
        return _PLAYERS
    named = [player for player, name in enumerate(names) if name == text]
    numbered = [player for player in _PLAYERS if text in (str(player), f"{player}.0")]
    if not named and not numbered:
        raise DoudizhuError(Message("not_a_landlord", text=excerpt(text)))
    return tuple(dict.fromkeys(named + numbered))


def read_fields(
    fields: Fields,
    notation: Notation,
    make: Callable[..., Game],
    warn: Callable[[Message], object] | None = None,
) -> Game:
    """The game that `make`, which is `Record`, accepts. Raises DoudizhuError if there is none.

    With `warn`, bids or doubles that are not ours are left out, and it is told why.
    """
    rules, parts = fields.rules or STANDARD, _parts(fields)
    if fields.auction:
        auction_of(rules := replace(rules, auction=fields.auction))
    bids, rules = checked_auction(fields.bids, rules, fields.auction, warn)
    doubles = _checked_doubles(fields.doubles, warn) if fields.doubles else ()
    build = _GameBuilder(fields, make, rules, bids, doubles, len(parts)).build
    return read_game(parts, fields.moves, fields.notation or notation, build, fields.players)


def _checked_doubles(
    written: Choices, warn: Callable[[Message], object] | None
) -> tuple[bool, ...]:
    try:
        return read_doubles(written)
    except DoudizhuError as error:
        if warn is None:
            raise
        warn(Message("foreign_doubles", reason=message_of(error)))
        return ()


def checked_auction(
    written: Choices, rules: Rules, kind: str | None, warn: Callable[[Message], object] | None
) -> tuple[tuple[int, ...], Rules]:
    """The bids of a whole auction that somebody won, and the rules with its kind."""
    try:
        return _whole_auction(as_text(written), rules, kind) if written else ((), rules)
    except DoudizhuError as error:
        if warn is None:
            raise
        if (reason := message_of(error)) == Message("passed_out"):
            warn(Message("played_after_passes"))
        else:
            warn(Message("foreign_auction", problem=reason))
        return (), rules


@functools.lru_cache(maxsize=1 << 8)
def _whole_auction(text: str, rules: Rules, kind: str | None) -> tuple[tuple[int, ...], Rules]:
    bids, rules = logged_auction(text, rules, kind)
    landlord_after(rules, bids)
    return bids, rules


def read_deal(fields: Fields, notation: Notation) -> Deal:
    """For a game without moves."""

    def build(parts: list[str]) -> Deal:
        hands, public = hands_and_public(list(map(Hand.from_letters, parts)))
        return _seated_deal(hands, public, _landlords(hands, fields)[0])

    return read_together(_parts(fields), fields.notation or notation, build)


def _parts(fields: Fields) -> list[str]:
    hands = fields.hands
    parts = split_hands(hands, NUM_SEATS + 1) if isinstance(hands, str) else [*map(as_text, hands)]
    if not NUM_SEATS - 1 <= len(parts) <= NUM_SEATS + 1 or parts[:NUM_SEATS].count("") > 1:
        raise InvalidCardsError(Message("not_a_deal", text=excerpt(";".join(parts).strip(";"))))
    return [*parts, as_text(fields.public)] if fields.public and len(parts) <= NUM_SEATS else parts


def _landlords(hands: list[Hand], fields: Fields) -> Sequence[int]:
    """Of those that the record allows, only the holder of 20 cards if there is one."""
    if len(fields.landlords) == 1:
        return fields.landlords
    holders = [player for player in fields.landlords if len(hands[player]) == MAX_HAND]
    return holders or fields.landlords


def _seated_deal(hands: list[Hand], public: Hand, landlord: int) -> Deal:
    try:
        return recorded_deal(_by_seat(hands, landlord), public)
    except InvalidCardsError as error:
        if landlord and getattr(message_of(error), "code", "") in ("part_size", "hand_sizes"):
            recorded_deal(hands, public)  # whose refusal counts the hands as the user does
        raise


def _by_seat(by_player: Sequence[Item], landlord: int) -> tuple[Item, ...]:
    return (*by_player[landlord:], *by_player[:landlord]) if landlord else tuple(by_player)


@dataclass(slots=True)
class _GameBuilder(Generic[Game]):
    """Tries one reading of a game's cards against the rules."""

    fields: Fields
    make: Callable[..., Game]
    rules: Rules
    bids: tuple[int, ...]
    doubles: tuple[bool, ...]
    part_count: int

    def build(self, written: MoveList, texts: list[str]) -> Game:
        """The moves fit one landlord at most, so the first that they fit is the one."""
        parts, ranks = texts[: self.part_count], texts[self.part_count :]
        hands, public = hands_and_public(list(map(Hand.from_letters, parts)))
        errors = []
        for landlord, holder in self._seatings(hands):
            try:
                return self._game(_seated_deal(hands, public, holder), landlord, written, ranks)
            except DoudizhuError as error:
                errors.append(error)
        refusal = furthest(errors)
        if (fitting := self._fitting_hand(hands, public, written, ranks)) is None:
            raise refusal
        hint = Message("hands_out_of_order", reason=message_of(refusal), number=fitting + 1)
        raise type(refusal)(hint)

    def _fitting_hand(
        self, hands: list[Hand], public: Hand, written: MoveList, ranks: list[str]
    ) -> int | None:
        """For a refusal's hint: the hand that fits the landlord's moves."""
        for holder in _PLAYERS if public else ():
            with suppress(DoudizhuError):
                deal = _seated_deal(hands, public, holder)
                self._game(deal, self.fields.landlords[0], written, ranks)
                return holder
        return None

    def _seatings(self, hands: list[Hand]) -> list[tuple[int, int]]:
        """The landlord's number, and the place of its hand. A `deal` may start with that."""
        landlords = _landlords(hands, self.fields)
        seatings = [(landlord, landlord) for landlord in landlords]
        if isinstance(self.fields.hands, str):
            seatings += [(landlord, 0) for landlord in landlords if landlord]
        return seatings

    def _game(self, deal: Deal, landlord: int, written: MoveList, ranks: list[str]) -> Game:
        fields, rules = self.fields, self.rules
        check_landlord(deal)
        turns = turns_of(written, landlord, fields.players)
        moves = moves_by_turn(written, ranks, turns)
        while moves and moves[-1].is_pass:  # some writers let the others pass after the last card
            moves.pop()
        auto = _by_turn(fields.auto, turns, len(moves)) if fields.auto else ()
        while True:
            try:
                return self.make(
                    deal,
                    tuple(moves),
                    rules,
                    self.bids,
                    _by_seat(fields.players, landlord),
                    doubles=_by_seat(self.doubles, landlord),
                    ratings=_by_seat(fields.ratings, landlord),
                    auto=auto,
                    id=fields.id,
                    time=fields.time,
                )
            except ReplayError as error:
                if fields.rules or not isinstance(error.reason, InvalidMoveError):
                    state = State(deal, moves[: error.turn], rules)
                    raise _at_written_move(error, state, written, turns) from None
                rules = replace(ANY_PRESET, auction=rules.auction)  # which allow its kickers


def _by_turn(auto: Choices, turns: Sequence[int], count: int) -> tuple[bool, ...]:
    """A pass that is left out counts as the player's own."""
    flags = read_answers(auto)
    if len(flags) != len(turns) and flags not in ((), (False,)):
        raise DoudizhuError(Message("auto_count", count=len(flags), moves=len(turns)))
    automatic = {turn for turn, flag in zip(turns, flags, strict=False) if flag}
    return tuple(turn in automatic for turn in range(count)) if automatic else ()


def _at_written_move(
    error: ReplayError, before: State, written: MoveList, turns: Sequence[int]
) -> DoudizhuError:
    index, reason = bisect.bisect_left(turns, error.turn), error.reason
    if turns[index] != error.turn and not before.is_over:  # at a pass that was left out
        reason = IllegalMoveError(Message("out_of_turn", seat=Seat(error.turn % NUM_SEATS)))
    return at_move(written, index, reason)
