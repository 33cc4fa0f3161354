"""Moves, deals and positions made to order."""

import numpy as np
import pytest

from doudizhu import Deal, Hand, Move, State, View
from doudizhu.game.packed.actions import PASS
from doudizhu.game.packed.engine import VIEW
from doudizhu.game.rules import ANY_PRESET, STANDARD
from tests import reference  # noqa: TID251


@pytest.fixture(scope="session")
def moves_of():
    return lambda text: tuple(Move.parse(word, ANY_PRESET) for word in text.split())


@pytest.fixture(scope="session")
def deal_with():
    """A deal whose parts hold at least these cards. The rest fill in from the lowest up."""

    def build(landlord="", down="", up="", public=""):
        spare = iter(reference.remove(reference.DECK, landlord + down + up + public))
        *hands, public = (
            Hand.parse(cards + "".join(next(spare) for _ in range(size - len(cards))))
            for cards, size in ((landlord, 17), (down, 17), (up, 17), (public, 3))
        )
        return Deal(tuple(hands), public)

    return build


@pytest.fixture(scope="session")
def endgame():
    """The view of `seat` when the three `hands` are all the cards left."""

    def build(hands, seat, to_beat=None, played_by=None, rules=STANDARD):
        row = np.zeros(1, VIEW)[0]
        row["seat"], row["hand"] = seat, Hand.parse(hands[seat]).packed
        row["kicker_flags"] = rules.kicker_flags
        row["cards_left"] = [len(hand) for hand in hands]
        row["played"][0] = Hand.parse(reference.remove(reference.DECK, "".join(hands))).packed
        row["actions"][:] = PASS
        row["to_beat"], row["last_player"], row["turn"] = PASS, seat, 3 + seat
        if to_beat:
            move = Move.parse(to_beat)
            turn = row["turn"] - (seat - played_by) % 3
            row["to_beat"], row["last_player"] = move.action, played_by
            row["moves"][turn], row["actions"][turn] = move.cards.packed, move.action
            row["played"][0] -= move.cards.packed
            row["played"][played_by] += move.cards.packed
        return View(row)

    return build


@pytest.fixture(scope="session")
def reshuffle_hidden():
    """The same game so far, but with the cards that the seat to move cannot see dealt anew."""

    def reshuffle(state, rng):
        view = state.view()
        first, second = (seat for seat in range(3) if seat != state.seat)
        known = {seat: str(view.public_held) if seat == 0 else "" for seat in (first, second)}
        hidden = list(reference.remove(str(view.unseen), known[first]))
        rng.shuffle(hidden)
        cut = view.cards_left[first] - len(known[first])
        holding = {
            state.seat: str(view.hand),
            first: known[first] + "".join(hidden[:cut]),
            second: "".join(hidden[cut:]),
        }
        dealt = [
            Hand.parse(holding[seat] + "".join(str(move.cards) for move in state.moves[seat::3]))
            for seat in range(3)
        ]
        dealt[0] -= view.public
        return State(Deal(tuple(dealt), view.public), state.moves, state.rules)

    return reshuffle
