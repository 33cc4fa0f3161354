"""The second critic's input: the first one's, the history, and how the three plans meet."""

import numpy as np

from doudizhu.features.encoding import fill
from doudizhu.features.layout import Field, Layout
from doudizhu.features.selfplay.history import HISTORY, encode_histories
from doudizhu.features.selfplay.open_hands import OPEN_HANDS, OpenHandsInput, open_hands_input
from doudizhu.features.selfplay.plans import PLAY_COST, SLOTS, fill_slots
from doudizhu.features.selfplay.threats import GROUP_SHAPE
from doudizhu.game.packed.actions import ACTIONS, NUM_ACTIONS, PASS
from doudizhu.game.packed.engine import LANDLORD, MAX_HAND, NUM_SEATS, same_side
from doudizhu.support.jit import Bits, Ints, Rows, kernel
from doudizhu.tactics.splitting import BRANCH, MAX_BRANCHES, cheapest_split
from doudizhu.tactics.threats import count_beaters, mark_beatable

_FIRST_SLOT = SLOTS.start("solos")
_NUM_SLOTS = SLOTS.size
_MAX_ANSWERS = 3

ANSWERS = Layout(
    Field("filled", 1, "Whether the slot holds a play"),
    Field("beaten", 2, "For the next seat and the one before: whether its hand beats that"),
    Field("planned", 2 * _MAX_ANSWERS, "Numbers, for the same: the plays of its plan that do"),
)
OPEN_PLANS = Layout(
    Field("open_hands", OPEN_HANDS.size, "The first critic's input"),
    Field("histories", NUM_SEATS * HISTORY.size, "By seat"),
    Field(
        "answers",
        NUM_SEATS * (_NUM_SLOTS - _FIRST_SLOT) * ANSWERS.size,
        "By seat, for each slot of its plan from `solos` on. `standing` is the last player's",
    ),
)
_AT, _ANSWER, _ANSWERS_SIZE = OPEN_PLANS.starts(), ANSWERS.starts(), ANSWERS.size


def open_plans_input(states: Rows) -> OpenHandsInput:
    """From an array of dtype STATE."""
    inputs = open_hands_input(states, OPEN_PLANS.size - OPEN_HANDS.size)
    _encode_all(states, inputs.cells)
    return inputs


@kernel
def _encode_all(states: Rows, all_cells: Bits) -> None:
    stack, costs = np.empty(MAX_BRANCHES, BRANCH), np.empty(NUM_ACTIONS)
    plans, counts = np.empty((NUM_SEATS, MAX_HAND), np.int64), np.empty(NUM_SEATS, np.int64)
    slots = np.empty((NUM_SEATS, _NUM_SLOTS), np.int64)
    for game, state in enumerate(states):
        view, cells = state.visible, all_cells[game]
        encode_histories(view, LANDLORD, cells[_AT.histories :])
        for seat in range(NUM_SEATS):
            costs[:] = 0
            for other in range(NUM_SEATS):
                if not same_side(seat, other):
                    mark_beatable(state.hands[other], MAX_HAND, costs)
            for action in range(NUM_ACTIONS):
                costs[action] += PLAY_COST
            hand = state.hands[seat]
            counts[seat] = cheapest_split(hand, costs, stack, plans[seat])
            standing = view.to_beat if seat == view.last_player else PASS
            fill_slots(hand, plans[seat, : counts[seat]], costs, standing, slots[seat])
        at = _AT.answers
        for seat in range(NUM_SEATS):
            for slot in range(_FIRST_SLOT, _NUM_SLOTS):
                if slots[seat, slot] != PASS:
                    _encode_answers(state.hands, plans, counts, seat, slots[seat, slot], cells, at)
                at += _ANSWERS_SIZE


@kernel
def _encode_answers(
    hands: Ints, plans: Ints, counts: Ints, seat: int, action: int, cells: Bits, at: int
) -> None:
    cells[at + _ANSWER.filled] = 1
    kind, start = GROUP_SHAPE[action], ACTIONS[action].start
    for other in range(2):
        theirs = (seat + 1 + other) % NUM_SEATS
        if count_beaters(hands[theirs], action):
            planned = 0
            for place in range(counts[theirs]):
                play = plans[theirs, place]
                planned += GROUP_SHAPE[play] == kind and ACTIONS[play].start > start
            cells[at + _ANSWER.beaten + other] = 1
            fill(cells, at + _ANSWER.planned + other * _MAX_ANSWERS, min(planned, _MAX_ANSWERS))
