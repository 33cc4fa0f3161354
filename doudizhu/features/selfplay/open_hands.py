"""The critic's input. It shows all three hands, so an agent may give it only sampled deals."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from doudizhu.cards.counts import BITS_PER_RANK, at_least, contains, single, size
from doudizhu.features.layout import CARD_CELLS, Field, Layout
from doudizhu.features.policy import MAX_BOMBS
from doudizhu.features.selfplay.bits import card_cells, empty_rows, number, put
from doudizhu.features.selfplay.history import HISTORY, encode_histories
from doudizhu.features.selfplay.options import MAX_PLAYS
from doudizhu.features.selfplay.plans import PLAY_COST, SLOTS, SPLIT, make_plan
from doudizhu.game.packed.actions import (
    ACTIONS,
    NUM_ACTIONS,
    NUM_CATEGORIES,
    NUM_RANKS,
    PASS,
    ROCKET,
    Category,
)
from doudizhu.game.packed.batch import play_to_choice
from doudizhu.game.packed.combinations import MAX_MOVES, MOVE
from doudizhu.game.packed.engine import BASE_POINTS, LANDLORD, MAX_HAND, NUM_SEATS, STATE
from doudizhu.support.jit import Bits, Ints, Row, Rows, kernel
from doudizhu.support.parallel import in_parts
from doudizhu.tactics.splitting import BRANCH, MAX_BRANCHES, count_plays
from doudizhu.tactics.threats import (
    BEATING_SHAPE,
    GROUP_SHAPE,
    NUM_GROUP_SHAPES,
    count_beaters,
    find_tops,
    is_beaten,
)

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
_FIRST_SLOT, _STANDING = SLOTS.start("solos"), SLOTS.start("standing")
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
_SEAT = np.dtype(
    [
        ("hand", np.int64),
        ("tops", np.uint8, NUM_GROUP_SHAPES),
        ("threats", np.uint8, NUM_GROUP_SHAPES),  # its opponents' tops, as far as they matter
        ("costs", np.float64, NUM_ACTIONS),
        ("plays", np.int64),
        ("beatable_plays", np.int64),
        ("split", SPLIT),
        ("planned", np.int64, NUM_GROUP_SHAPES),  # the ranks at which the split's plays start
    ],
    align=True,
)
"""What was worked out for a seat. It often holds for the next position too."""
_LOWEST_OF_SHAPES = np.flatnonzero((ACTIONS.category <= Category.TRIO_CHAIN) & (ACTIONS.start == 0))
"""Of the plays of a split that can be beaten, the lowest action of each shape."""
_SPLIT_SHAPES = GROUP_SHAPE[_LOWEST_OF_SHAPES]
_COSTS_BY_TOP = PLAY_COST + np.tri(NUM_RANKS + 1, k=-1)
_NO_MOVE = -1  # the game is encoded as it stands


class OpenHandsInput(NamedTuple):
    cells: Bits
    """[N, OPEN_PLANS.size cells]"""
    at_stake: NDArray[np.float32]
    """[N]: see `points_at_stake`."""


def open_hands_input(states: Rows) -> OpenHandsInput:
    """From an array of dtype STATE."""
    return open_hands_after(states, np.arange(len(states)), np.full(len(states), _NO_MOVE))[0]


def open_hands_after(states: Rows, games: Ints, moves: Ints) -> tuple[OpenHandsInput, Ints]:
    """After `GameBatch.step_to_choice` of each move in a copy of its game, and its scores."""
    rows, at_stake = empty_rows(len(games), OPEN_PLANS.size), np.empty(len(games), np.float32)
    scores = np.empty(len(games), np.int64)
    in_parts(_encode_all, len(games), states, games, moves, rows, at_stake, scores)
    return OpenHandsInput(rows, at_stake), scores


@kernel
def _encode_all(
    first: int,
    stop: int,
    states: Rows,
    games: Ints,
    moves: Ints,
    rows: Bits,
    at_stake: Rows,
    scores: Ints,
) -> None:
    stack, seats = np.empty(MAX_BRANCHES, BRANCH), _unknown_seats()
    copy, scratch, words = np.empty(1, STATE), np.empty(MAX_MOVES, MOVE), rows.view(np.int64)
    for place in range(first, stop):
        copy[0] = states[games[place]]
        if moves[place] != _NO_MOVE:
            scores[place] = play_to_choice(copy[0], moves[place], False, scratch)
        at_stake[place] = BASE_POINTS << copy[0].visible.bombs
        _encode(copy[0], seats, stack, words[place])


@kernel
def _unknown_seats() -> Rows:
    seats: Rows = np.zeros(NUM_SEATS, _SEAT)
    for seat in seats:
        seat.hand = -1
        seat.costs[:] = PLAY_COST
    return seats


@kernel
def _encode(state: Row, seats: Rows, stack: Rows, row: Ints) -> None:
    view = state.visible
    _encode_play(view, row)
    encode_histories(view, LANDLORD, row, _PLANS.histories)
    for seat in range(NUM_SEATS):
        if seats[seat].hand != state.hands[seat]:
            find_tops(state.hands[seat], MAX_HAND, seats[seat].tops)
    for seat in range(NUM_SEATS):
        one, other = (1, 2) if seat == LANDLORD else (LANDLORD, LANDLORD)
        has_new_threats = _update_threats(seats[seat], seats[one], seats[other])
        if has_new_threats or seats[seat].hand != state.hands[seat]:
            _plan(seats[seat], state.hands[seat], stack)
        seats[seat].split.slots[_STANDING] = view.to_beat if seat == view.last_player else PASS
    for seat in range(NUM_SEATS):
        _encode_hand(view, seat, seats[seat], row)
        _encode_answers(seat, seats, row)


@kernel
def _encode_play(view: Row, row: Ints) -> None:
    put(row, _AT.seat, 1 << view.seat)
    put(row, _AT.last_player, 1 << view.last_player)
    put(row, _AT.to_beat, card_cells(ACTIONS[view.to_beat].main_group))
    put(row, _AT.category, 1 << ACTIONS[view.to_beat].category)
    put(row, _AT.bombs, number(view.bombs, MAX_BOMBS))


@kernel
def _update_threats(seat: Row, opponent: Row, other_opponent: Row) -> bool:
    """Returns whether they have changed."""
    changes = 0
    for shape in _SPLIT_SHAPES:
        # Any top above the seat's own is as bad as another, so most changes can be ignored.
        top = min(max(opponent.tops[shape], other_opponent.tops[shape]), seat.tops[shape] + 1)
        changes |= top ^ seat.threats[shape]
        seat.threats[shape] = top
    if changes:
        for lowest in _LOWEST_OF_SHAPES:
            # A row of one length is quickest. What runs over is written again, or is never read.
            costs, top = seat.costs[lowest:], seat.threats[GROUP_SHAPE[lowest]]
            for start in range(NUM_RANKS + 1):
                costs[start] = _COSTS_BY_TOP[top, start]
    return changes != 0


@kernel
def _plan(seat: Row, hand: int, stack: Rows) -> None:
    split = seat.split
    for place in range(split.count):
        seat.planned[GROUP_SHAPE[split.plays[place]]] = 0
    seat.hand = hand
    seat.plays, seat.beatable_plays = count_plays(hand, seat.threats, stack)
    make_plan(hand, seat.costs, PASS, stack, split)
    for place in range(split.count):
        play = split.plays[place]
        seat.planned[GROUP_SHAPE[play]] += single(ACTIONS[play].start)


@kernel
def _encode_hand(view: Row, seat: int, known: Row, row: Ints) -> None:
    hand = known.hand
    bombs = size(at_least(hand, 4)) + contains(hand, _JOKERS)
    answers = count_beaters(hand, view.to_beat)
    put(row, _AT.hands + seat * CARD_CELLS, card_cells(hand))
    put(row, _AT.cards_left + seat * MAX_HAND, number(view.cards_left[seat], MAX_HAND))
    put(row, _AT.plays + seat * MAX_PLAYS, number(known.plays, MAX_PLAYS))
    put(row, _AT.beatable_plays + seat * MAX_PLAYS, number(known.beatable_plays, MAX_PLAYS))
    put(row, _AT.bombs_held + seat * _MAX_COUNT, number(bombs, _MAX_COUNT))
    put(row, _AT.answers + seat * _MAX_COUNT, number(answers, _MAX_COUNT))


@kernel
def _encode_answers(seat: int, seats: Rows, row: Ints) -> None:
    at = _PLANS.answers + seat * (_NUM_SLOTS - _FIRST_SLOT) * _ANSWERS_SIZE
    following, before = seats[(seat + 1) % NUM_SEATS], seats[(seat + 2) % NUM_SEATS]
    for slot in range(_FIRST_SLOT, _NUM_SLOTS):
        action = seats[seat].split.slots[slot]
        if action != PASS:
            field = 1 << _ANSWER.filled | _answer(action, following, 0) | _answer(action, before, 1)
            put(row, at + (slot - _FIRST_SLOT) * _ANSWERS_SIZE, field)


@kernel
def _answer(action: int, theirs: Row, other: int) -> int:
    higher = theirs.planned[BEATING_SHAPE[action]] >> BITS_PER_RANK * (ACTIONS[action].start + 1)
    planned = number(size(higher), _MAX_ANSWERS) << _ANSWER.planned + other * _MAX_ANSWERS
    return int(is_beaten(action, theirs.tops) << _ANSWER.beaten + other | planned)
