"""The policy network's input: 15 × 19 × 21 planes, a context vector and the legal actions."""

from typing import NamedTuple

import numpy as np

from doudizhu.cards.counts import ALL_RANKS, count_of
from doudizhu.features.layout import COUNT_ROWS, Field, Layout, encode_cards, encode_ranks, fill
from doudizhu.game.packed.actions import ACTIONS, NUM_ACTIONS, NUM_CATEGORIES, NUM_RANKS, PASS
from doudizhu.game.packed.combinations import MAX_MOVES, MOVE, group_members, legal_moves
from doudizhu.game.packed.engine import MAX_HAND, NUM_SEATS, PUBLIC_CARDS, public_held, unseen
from doudizhu.game.view import ViewBatch
from doudizhu.support.jit import Bits, Row, Rows, kernel
from doudizhu.support.parallel import in_parts

RECENT_TURNS = 6 * NUM_SEATS
MAX_BOMBS = 4

ROWS = Layout(
    Field("counts", COUNT_ROWS, "At least 1, 2, 3 and 4 cards of the rank"),
    Field("categories", NUM_CATEGORIES, "One row for each category of move, in their order"),
)
PLANES_VERSION = 1
"""Of the planes, the context and the kicker planes. No cell of a version may change its meaning."""

PLANES = Layout(
    Field("earlier", 1, "Cards played before the last six rounds; no category rows"),
    Field("recent", RECENT_TURNS, "The last six rounds, oldest first; in each: self, down, up"),
    Field("unseen", 1, "The other two hands together"),
    Field("hand", 1, "The seat's hand"),
)
CONTEXT = Layout(
    Field("role", NUM_SEATS, "One of landlord, down peasant, up peasant"),
    Field("cards_left", NUM_SEATS * MAX_HAND, "For self, down and up: at least 1 to 20 cards left"),
    Field("bombs", MAX_BOMBS, "At least 1 to 4 bombs and rockets played"),
    Field(
        "public_held",
        NUM_RANKS * PUBLIC_CARDS,
        "For each rank: at least 1 to 3 public cards that the landlord still holds",
    ),
)
POLICY_SHAPE = (NUM_RANKS, ROWS.size, PLANES.size)

_ROW, _PLANE, _CELL = ROWS.starts(), PLANES.starts(), CONTEXT.starts()


class PolicyInput(NamedTuple):
    """Each view from its own seat's point of view."""

    planes: Bits
    """[N, 15, 19, 21]: rank, row, plane."""
    context: Bits
    """[N, 112]"""
    legal_mask: Bits
    """[N, 309]: 1 where the action is legal."""


POLICY_INPUT_SHAPES = POLICY_SHAPE, (CONTEXT.size,), (NUM_ACTIONS,)
"""Of one view's part of each array."""


def policy_input(views: ViewBatch) -> PolicyInput:
    inputs = PolicyInput(
        *(np.zeros((len(views), *shape), np.uint8) for shape in POLICY_INPUT_SHAPES)
    )
    encode_policy_input(views, inputs)
    return inputs


def encode_policy_input(views: ViewBatch, zeroed: PolicyInput) -> None:
    in_parts(_encode_all, len(views), views.rows, zeroed.planes, zeroed.context)
    _mark_legal(views.rows, zeroed.legal_mask)


def legal_actions(views: ViewBatch) -> Bits:
    legal_mask = np.zeros((len(views), NUM_ACTIONS), np.uint8)
    _mark_legal(views.rows, legal_mask)
    return legal_mask


@kernel
def _mark_legal(views: Rows, legal_mask: Bits) -> None:
    moves = np.empty(MAX_MOVES, MOVE)
    for game, view in enumerate(views):
        for move in range(legal_moves(view.hand, view.to_beat, view.kicker_flags, moves)):
            legal_mask[game, moves[move].action] = 1


@kernel
def _encode_all(first: int, stop: int, views: Rows, planes: Bits, context: Bits) -> None:
    for game in range(first, stop):
        view = views[game]
        _encode_history(view, planes[game])
        for plane, cards in ((_PLANE.unseen, unseen(view)), (_PLANE.hand, view.hand)):
            encode_cards(planes[game], plane, cards)
            for category in range(NUM_CATEGORIES):
                encode_ranks(
                    planes[game], _ROW.categories + category, plane, group_members(cards, category)
                )
        encode_context(view, context[game])


@kernel
def _encode_history(view: Row, planes: Bits) -> None:
    earlier = view.played[0] + view.played[1] + view.played[2]
    first_turn = view.turn - RECENT_TURNS
    for turn in range(max(first_turn, 0), view.turn):
        plane, action = _PLANE.recent + turn - first_turn, view.actions[turn]
        earlier -= view.moves[turn]
        encode_cards(planes, plane, view.moves[turn])
        ranks = ALL_RANKS if action == PASS else ACTIONS[action].ranks
        encode_ranks(planes, _ROW.categories + ACTIONS[action].category, plane, ranks)
    encode_cards(planes, _PLANE.earlier, earlier)


@kernel
def encode_context(view: Row, context: Bits) -> None:
    context[_CELL.role + view.seat] = 1
    for places_on in range(NUM_SEATS):
        cards_left = view.cards_left[(view.seat + places_on) % NUM_SEATS]
        fill(context, _CELL.cards_left + places_on * MAX_HAND, cards_left)
    fill(context, _CELL.bombs, min(view.bombs, MAX_BOMBS))
    held = public_held(view)
    for rank in range(NUM_RANKS):
        fill(context, _CELL.public_held + rank * PUBLIC_CARDS, count_of(held, rank))
