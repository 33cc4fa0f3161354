"""A view's row, put together from what one player knows of a game that is refereed elsewhere."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from doudizhu.cards.counts import size
from doudizhu.errors import DoudizhuError, IllegalMoveError, InvalidCardsError, Message
from doudizhu.game.auction import packed_auction
from doudizhu.game.hand import Hand
from doudizhu.game.move import Move, moves_by_turn
from doudizhu.game.packed import engine
from doudizhu.game.packed.actions import PASS
from doudizhu.game.packed.combinations import beats
from doudizhu.game.rules import Rules
from doudizhu.game.scoring import pack_doubles
from doudizhu.game.seat import Seat
from doudizhu.notation.cards import Notation, Written, as_text
from doudizhu.notation.moves import MoveList, WrittenMoves, read_game, turns_of
from doudizhu.support.jit import Ints, Row, kernel

_PASSES_LEAD, _TOO_LOW, _TOO_MANY, _GOES_OUT, _NOT_IN_DECK = range(1, 6)


class ForeignPlay(NamedTuple):
    """Cards that another referee has accepted, and the action that they are to be answered as."""

    cards: Hand
    action: int


def typed_position(
    seat: int | str,
    hand: Written,
    moves: WrittenMoves,
    public: Written,
    rules: Rules,
    bids: tuple[int, ...],
    notation: Notation,
) -> Row:
    """See `View.of`."""
    mover = seat if isinstance(seat, Seat) else Seat.parse(str(seat))

    def build(written: MoveList, ranks: list[str]) -> Row:
        held, shown = map(Hand.from_letters, ranks[:2])
        if len(shown) not in (0, engine.PUBLIC_CARDS):
            raise DoudizhuError(Message("public_count", count=len(shown)))
        turns = moves_by_turn(written, ranks[2:], turns_of(written))
        for move in turns:
            move.check_kickers(rules)
        turns += [Move(Hand())] * ((mover - len(turns)) % engine.NUM_SEATS)
        return position_after(turns, held, shown, rules, bids)

    return read_game([as_text(hand), as_text(public)], moves, notation, build)


def position_after(
    turns: Sequence[Move | ForeignPlay],
    hand: Hand,
    public: Hand,
    rules: Rules,
    bids: tuple[int, ...] = (),
) -> Row:
    """The view of the seat that moves after `turns` and now holds `hand`.

    `public` is empty if unknown. Raises DoudizhuError, with the reason, if no game fits.
    """
    view = np.zeros(1, engine.VIEW)[0]
    engine.start_public(view, rules.kicker_flags)
    write_bids(view, bids, rules)
    table = [(turn.cards.packed, turn.action, isinstance(turn, Move)) for turn in turns]
    if fault := _play_all_public(view, np.array(table, np.int64).reshape(-1, 3), hand.packed):
        raise _error_for(fault, view, turns[view["turn"]])
    view["hand"], view["public"] = hand.packed, public.packed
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


def _error_for(fault: int, view: Row, turn: Move | ForeignPlay) -> DoudizhuError:
    seat, cards = Seat(view["seat"]), turn.cards
    count = int(view["cards_left"][seat])
    if fault == _PASSES_LEAD:
        return IllegalMoveError(Message("pass_on_lead", seat=seat))
    if fault == _TOO_LOW:
        last = Move.from_packed(int(np.trim_zeros(view["moves"][: view["turn"]])[-1]))
        return IllegalMoveError(Message("earlier_move_too_low", seat=seat, move=turn, to_beat=last))
    if fault == _TOO_MANY:
        return IllegalMoveError(
            Message("earlier_move_too_long", seat=seat, count=count, cards=cards)
        )
    if fault == _GOES_OUT:
        return IllegalMoveError(Message("earlier_move_went_out", seat=seat, cards=cards))
    return InvalidCardsError(Message("earlier_move_not_in_deck", seat=seat, cards=cards))


def _check_cards(view: Row) -> None:
    seat, hand, public = Seat(view["seat"]), Hand(int(view["hand"])), Hand(int(view["public"]))
    if len(hand) != (expected := int(view["cards_left"][seat])):
        raise DoudizhuError(Message("hand_size", seat=seat, expected=expected, count=len(hand)))
    if len(public) > engine.PUBLIC_CARDS:
        raise DoudizhuError(Message("public_count", count=len(public)))
    landlord_may_hold = hand if seat == Seat.LANDLORD else Hand(engine.unseen(view))
    held = Hand(engine.public_held(view))
    if held not in landlord_may_hold or len(held) > view["cards_left"][Seat.LANDLORD]:
        raise DoudizhuError(Message("public_missing", cards=held))


def write_bids(view: Row, bids: tuple[int, ...], rules: Rules) -> None:
    """Raises IllegalMoveError unless they are a whole auction that somebody won, or none."""
    if bids:
        engine.copy_bids(packed_auction(rules, *bids)[0], view)


def write_doubles(view: Row, doubles: Sequence[bool]) -> None:
    """Raises IllegalMoveError unless there is one for each seat, or none."""
    if len(doubles) == engine.NUM_SEATS:
        view["doubles"] = pack_doubles(tuple(doubles))
    elif len(doubles):
        raise IllegalMoveError(Message("one_for_each_player", field="doubles"))
