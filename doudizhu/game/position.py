"""A view put together from what one player knows, for games that are refereed elsewhere."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from doudizhu.errors import DoudizhuError, IllegalMoveError, InvalidCardsError
from doudizhu.game import engine
from doudizhu.game.actions import PASS
from doudizhu.game.combinations import beats
from doudizhu.game.hand import Hand
from doudizhu.game.move import Move
from doudizhu.game.rules import Rules
from doudizhu.game.seat import Seat
from doudizhu.game.view import View


class ForeignPlay(NamedTuple):
    """Cards that another referee has accepted, and the action that they are to be answered as."""

    cards: Hand
    action: int


def view_after(turns: Sequence[Move | ForeignPlay], hand: Hand, public: Hand, rules: Rules) -> View:
    """The view of the seat that moves after `turns` and now holds `hand`.

    `public` is empty if unknown. Raises DoudizhuError, with the reason, if no game fits.
    """
    view = View(np.zeros(1, engine.VIEW)[0])
    engine.begin(view.row, rules.kicker_flags)
    seen = hand.packed
    for turn in turns:
        _check_turn(view, turn)
        seen += turn.cards.packed
        if not engine.is_cards(seen):
            raise InvalidCardsError(
                f"the {view.seat.label} cannot have played {turn.cards}: with the hand and the"
                " earlier moves, that takes more cards than the deck has"
            )
        engine.announce(view.row, turn.cards.packed, turn.action)
    view.row["hand"], view.row["public"] = hand.packed, public.packed
    _check_cards(view)
    return view


def _check_turn(view: View, turn: Move | ForeignPlay) -> None:
    if turn.action == PASS:
        if view.row["to_beat"] == PASS:
            raise IllegalMoveError(f"the {view.seat.label} has the lead and cannot pass")
        return
    seat, size = view.seat, len(turn.cards)
    if isinstance(turn, Move) and not beats(turn.action, view.row["to_beat"]):
        raise IllegalMoveError(f"the {seat.label}'s {turn} does not beat {view.to_beat}")
    if size > (cards_left := view.cards_left[seat]):
        raise IllegalMoveError(
            f"the {seat.label} had only {cards_left} cards left to play {turn.cards} from"
        )
    if size == cards_left:
        raise IllegalMoveError(f"the game is over: the {seat.label} went out with {turn.cards}")


def _check_cards(view: View) -> None:
    if len(view.hand) != (cards_left := view.cards_left[view.seat]):
        raise DoudizhuError(
            f"after these moves the {view.seat.label} holds {cards_left} cards,"
            f" but the hand has {len(view.hand)}"
        )
    if len(view.public) > engine.PUBLIC_CARDS:
        raise DoudizhuError(f"there are three public cards, not {len(view.public)}")
    landlord_may_hold = view.hand if view.seat == Seat.LANDLORD else view.unseen
    held = view.public_held
    if held not in landlord_may_hold or len(held) > view.cards_left[Seat.LANDLORD]:
        raise DoudizhuError(
            f"the landlord has not played the public {held}, and cannot be holding it either"
        )
