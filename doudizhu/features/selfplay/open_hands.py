"""The critic's input. It shows all three hands, so an agent may give it only sampled deals."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from doudizhu.cards.counts import at_least, contains, size
from doudizhu.features.layout import CARD_CELLS, Field, Layout, fill, fill_cards
from doudizhu.features.policy import MAX_BOMBS
from doudizhu.features.selfplay.history import HISTORY, encode_histories
from doudizhu.features.selfplay.options import MAX_PLAYS
from doudizhu.features.selfplay.plans import PLAY_COST, SLOTS, fill_slots
from doudizhu.features.selfplay.threats import GROUP_SHAPE
from doudizhu.game.packed.actions import ACTIONS, NUM_ACTIONS, NUM_CATEGORIES, PASS, ROCKET
from doudizhu.game.packed.engine import LANDLORD, MAX_HAND, NUM_SEATS, same_side
from doudizhu.game.scoring import points_at_stake
from doudizhu.support.jit import Bits, Ints, Rows, kernel
from doudizhu.tactics.splitting import BRANCH, MAX_BRANCHES, cheapest_split, split_cost
from doudizhu.tactics.threats import count_beaters, mark_beatable

_MAX_COUNT = 3
_JOKERS = int(ACTIONS[ROCKET].main_group)

OPEN_HANDS = Layout(
    Field("hands", NUM_SEATS * CARD_CELLS, "Cards, by seat"),
    Field("cards_left", NUM_SEATS * MAX_HAND, "Numbers, by seat"),
    Field("plays", NUM_SEATS * MAX_PLAYS, "Numbers, by seat: the fewest plays that empty the hand"),
    Field("beatable_plays", NUM_SEATS * MAX_PLAYS, "The fewest of them that an opponent can beat"),
    Field("bombs_held", NUM_SEATS * _MAX_COUNT, "Numbers, by seat: bombs and the rocket"),
    Field("answers", NUM_SEATS * _MAX_COUNT, "Numbers, by seat: groups that beat the last play"),
    Field("seat", NUM_SEATS, "The seat to move"),
    Field("last_player", NUM_SEATS, "The seat that last played cards"),
    Field("to_beat", CARD_CELLS, "Cards of its main group"),
    Field("category", NUM_CATEGORIES, "Its category; pass on a lead"),
    Field("bombs", MAX_BOMBS, "Number: bombs and rockets played"),
)
_AT = OPEN_HANDS.starts()
_FIRST_SLOT = SLOTS.start("solos")
_NUM_SLOTS = SLOTS.size
_MAX_ANSWERS = 3

ANSWERS = Layout(
    Field("filled", 1, "Whether the slot holds a play"),
    Field("beaten", 2, "For the next seat and the one before: whether its hand beats that"),
    Field("planned", 2 * _MAX_ANSWERS, "Numbers, for the same: the plays of its plan that do"),
)
OPEN_PLANS = Layout(
    Field("open_hands", OPEN_HANDS.size, "The hands and the play so far"),
    Field("histories", NUM_SEATS * HISTORY.size, "By seat"),
    Field(
        "answers",
        NUM_SEATS * (_NUM_SLOTS - _FIRST_SLOT) * ANSWERS.size,
        "By seat, for each slot of its plan from `solos` on. `standing` is the last player's",
    ),
)
_PLANS, _ANSWER, _ANSWERS_SIZE = OPEN_PLANS.starts(), ANSWERS.starts(), ANSWERS.size


class OpenHandsInput(NamedTuple):
    cells: Bits
    """[N, OPEN_PLANS.size]"""
    at_stake: NDArray[np.float32]
    """[N]: see `points_at_stake`."""


def open_hands_input(states: Rows) -> OpenHandsInput:
    """From an array of dtype STATE."""
    cells = np.zeros((len(states), OPEN_PLANS.size), np.uint8)
    _encode_hands(states, cells)
    _encode_plans(states, cells)
    return OpenHandsInput(cells, points_at_stake(states["visible"]["bombs"]).astype(np.float32))


@kernel
def _encode_hands(states: Rows, all_cells: Bits) -> None:
    stack = np.empty(MAX_BRANCHES, BRANCH)
    every_play, beatable = np.ones(NUM_ACTIONS), np.zeros(NUM_ACTIONS)
    for game, state in enumerate(states):
        view, cells = state.visible, all_cells[game]
        for seat in range(NUM_SEATS):
            hand = state.hands[seat]
            beatable[:] = 0
            for other in range(NUM_SEATS):
                if not same_side(seat, other):
                    mark_beatable(state.hands[other], MAX_HAND, beatable)
            fill_cards(cells, _AT.hands + seat * CARD_CELLS, hand)
            fill(cells, _AT.cards_left + seat * MAX_HAND, view.cards_left[seat])
            bombs = size(at_least(hand, 4)) + contains(hand, _JOKERS)
            fill(cells, _AT.bombs_held + seat * _MAX_COUNT, min(bombs, _MAX_COUNT))
            answers = count_beaters(hand, view.to_beat)
            fill(cells, _AT.answers + seat * _MAX_COUNT, min(answers, _MAX_COUNT))
            for start, costs in ((_AT.plays, every_play), (_AT.beatable_plays, beatable)):
                fill(
                    cells,
                    start + seat * MAX_PLAYS,
                    min(int(split_cost(hand, costs, stack)), MAX_PLAYS),
                )
        cells[_AT.seat + view.seat] = 1
        cells[_AT.last_player + view.last_player] = 1
        fill_cards(cells, _AT.to_beat, ACTIONS[view.to_beat].main_group)
        cells[_AT.category + ACTIONS[view.to_beat].category] = 1
        fill(cells, _AT.bombs, min(view.bombs, MAX_BOMBS))


@kernel
def _encode_plans(states: Rows, all_cells: Bits) -> None:
    stack, costs = np.empty(MAX_BRANCHES, BRANCH), np.empty(NUM_ACTIONS)
    plans, counts = np.empty((NUM_SEATS, MAX_HAND), np.int64), np.empty(NUM_SEATS, np.int64)
    slots = np.empty((NUM_SEATS, _NUM_SLOTS), np.int64)
    for game, state in enumerate(states):
        view, cells = state.visible, all_cells[game]
        encode_histories(view, LANDLORD, cells[_PLANS.histories :])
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
        at = _PLANS.answers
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
