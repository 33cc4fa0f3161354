"""A view put together from what one player knows, for games that are refereed elsewhere."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from doudizhu.cards.counts import size
from doudizhu.errors import DoudizhuError, IllegalMoveError, InvalidCardsError, Message
from doudizhu.game.auction import Doubling, RobAuction, landlord_after
from doudizhu.game.hand import Hand
from doudizhu.game.move import Move, moves_by_turn
from doudizhu.game.packed import engine
from doudizhu.game.packed.actions import PASS
from doudizhu.game.packed.combinations import beats
from doudizhu.game.rules import ROB, Rules
from doudizhu.game.seat import Seat, player_at
from doudizhu.game.view import View, write_bids
from doudizhu.notation.cards import Notation, Written, as_text
from doudizhu.notation.moves import MoveList, WrittenMoves, read_game, turns_of
from doudizhu.notation.readings import read_together
from doudizhu.support.jit import Ints, Row, kernel

_PASSES_LEAD, _TOO_LOW, _TOO_MANY, _GOES_OUT, _NOT_IN_DECK = range(1, 6)


class ForeignPlay(NamedTuple):
    """Cards that another referee has accepted, and the action that they are to be answered as."""

    cards: Hand
    action: int


def typed_view(
    seat: int | str,
    hand: Written,
    moves: WrittenMoves,
    public: Written,
    rules: Rules,
    bids: tuple[int, ...],
    notation: Notation,
) -> View:
    """See `View.of`."""
    mover = seat if isinstance(seat, Seat) else Seat.parse(str(seat))

    def build(written: MoveList, ranks: list[str]) -> View:
        held, shown = map(Hand.from_letters, ranks[:2])
        if len(shown) not in (0, engine.PUBLIC_CARDS):
            raise DoudizhuError(Message("public_count", count=len(shown)))
        turns = moves_by_turn(written, ranks[2:], turns_of(written))
        for move in turns:
            move.check_kickers(rules)
        turns += [Move(Hand())] * ((mover - len(turns)) % engine.NUM_SEATS)
        return view_after(turns, held, shown, rules, bids)

    return read_game([as_text(hand), as_text(public)], moves, notation, build)


def typed_doubling(
    seat: str, hand: str, public: str, bids: tuple[int, ...], notation: Notation
) -> Doubling:
    """After an auction by robbing. Raises DoudizhuError, with the reason, if no game fits."""
    if not bids:
        raise IllegalMoveError(Message("auction_not_over"))
    chooser, landlord = Seat.parse(seat), landlord_after(Rules(auction=ROB), bids)
    is_landlord = chooser == Seat.LANDLORD
    expected = engine.DEALT_CARDS + is_landlord * engine.PUBLIC_CARDS

    def build(ranks: list[str]) -> Doubling:
        held, shown = map(Hand.from_letters, ranks)
        if len(shown) != engine.PUBLIC_CARDS:
            raise DoudizhuError(Message("public_count", count=len(shown)))
        if (count := len(held)) != expected:
            raise DoudizhuError(Message("hand_size", seat=chooser, expected=expected, count=count))
        if shown not in (held if is_landlord else Hand(engine.FULL_DECK) - held):
            raise DoudizhuError(Message("public_missing", cards=shown))
        return Doubling(player_at(chooser, landlord), held, shown, RobAuction(bids))

    return read_together([hand, public], notation, build)


def view_after(
    turns: Sequence[Move | ForeignPlay],
    hand: Hand,
    public: Hand,
    rules: Rules,
    bids: tuple[int, ...] = (),
) -> View:
    """The view of the seat that moves after `turns` and now holds `hand`.

    `public` is empty if unknown. Raises DoudizhuError, with the reason, if no game fits.
    """
    view = View(np.zeros(1, engine.VIEW)[0])
    engine.start_public(view.row, rules.kicker_flags)
    write_bids(view.row, bids, rules)
    table = [(turn.cards.packed, turn.action, isinstance(turn, Move)) for turn in turns]
    if fault := _play_all_public(view.row, np.array(table, np.int64).reshape(-1, 3), hand.packed):
        raise _error_for(fault, view, turns[view.row["turn"]])
    view.row["hand"], view.row["public"] = hand.packed, public.packed
    _check_cards(view)
    return view


@kernel
def _play_all_public(view: Row, turns: Ints, seen: int) -> int:
    """Stops before the first impossible turn, and returns its fault; 0 if there is none."""
    for turn in range(len(turns)):
        cards, action, must_beat = turns[turn]
        if action == PASS:
            if view.to_beat == PASS:
                return _PASSES_LEAD
        elif must_beat and not beats(action, view.to_beat):
            return _TOO_LOW
        elif size(cards) > view.cards_left[view.seat]:
            return _TOO_MANY
        elif size(cards) == view.cards_left[view.seat]:
            return _GOES_OUT
        seen += cards
        if not engine.is_cards(seen):
            return _NOT_IN_DECK
        engine.play_public(view, cards, action)
    return 0


def _error_for(fault: int, view: View, turn: Move | ForeignPlay) -> DoudizhuError:
    seat, cards, count = view.seat, turn.cards, view.cards_left[view.seat]
    if fault == _PASSES_LEAD:
        return IllegalMoveError(Message("pass_on_lead", seat=seat))
    if fault == _TOO_LOW:
        return IllegalMoveError(
            Message("earlier_move_too_low", seat=seat, move=turn, to_beat=view.to_beat)
        )
    if fault == _TOO_MANY:
        return IllegalMoveError(
            Message("earlier_move_too_long", seat=seat, count=count, cards=cards)
        )
    if fault == _GOES_OUT:
        return IllegalMoveError(Message("earlier_move_went_out", seat=seat, cards=cards))
    return InvalidCardsError(Message("earlier_move_not_in_deck", seat=seat, cards=cards))


def _check_cards(view: View) -> None:
    count, expected = len(view.hand), view.cards_left[view.seat]
    if count != expected:
        raise DoudizhuError(Message("hand_size", seat=view.seat, expected=expected, count=count))
    if len(view.public) > engine.PUBLIC_CARDS:
        raise DoudizhuError(Message("public_count", count=len(view.public)))
    landlord_may_hold = view.hand if view.seat == Seat.LANDLORD else view.unseen
    held = view.public_held
    if held not in landlord_may_hold or len(held) > view.cards_left[Seat.LANDLORD]:
        raise DoudizhuError(Message("public_missing", cards=held))
