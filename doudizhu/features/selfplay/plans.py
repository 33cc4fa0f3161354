"""The second policy's input: each move is described by the plan that it leaves.

A plan is the split of a hand that has few plays, and few that can be beaten. Its plays are
described by their risk of being beaten, not by their rank, so what is learned of one position holds
in all that are alike. A network would be very slow to work that out from the cards.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from doudizhu.cards.counts import at_least, cards_in, highest, ranks_below, size
from doudizhu.features.layout import Field, Layout
from doudizhu.features.selfplay.history import HISTORY, encode_histories
from doudizhu.features.selfplay.options import MAX_PLAYS, options_input, positions_input
from doudizhu.features.selfplay.threats import (
    BEATING_CELL,
    CELLS,
    GROUP_SHAPE,
    KINDS,
    SEAT_CELLS,
    THREATS_SHAPE,
    Chances,
    encode_threats,
)
from doudizhu.game.packed.actions import ACTION_AT, ACTIONS, NUM_ACTIONS, NUM_RANKS, PASS, Category
from doudizhu.game.packed.batch import LegalMoves
from doudizhu.game.packed.combinations import is_bomb
from doudizhu.game.packed.engine import LANDLORD, MAX_HAND, NUM_SEATS, same_side, unseen
from doudizhu.game.view import ViewBatch
from doudizhu.support.jit import Bits, Ints, Row, Rows, kernel
from doudizhu.tactics.splitting import BRANCH, MAX_BRANCHES, cheapest_split

PLAY_COST = 0.3
"""Of each play in a plan, beside its risk."""
_SAFE, _WEAK = 0.15, 0.85
_MAX_COUNT = 4

SLOTS = Layout(
    Field("riskiest", 6, "The plan's plays, the riskiest first"),
    Field("solos", 6, "Its three lowest solos, upwards; its three highest, downwards"),
    Field("pairs", 4, "The same for two pairs"),
    Field("trios", 2, "The same for one trio or plane"),
    Field("chains", 2, "Its riskiest and its safest chain"),
    Field("top", 2, "The highest solo and the highest pair in the hand, whatever the plan"),
    Field("standing", 1, "The move; for a pass, the play that it lets stand"),
)
"""The plays that are described one by one. A slot may be empty."""
NUM_GROUPS = 4
"""Solos, pairs, trios and chains."""
PLAN = Layout(
    Field("filled", SLOTS.size, "For each slot: whether it holds a play"),
    Field("risk", SLOTS.size, "The chance that an opponent can beat that, in a uniform deal"),
    Field("outranked", SLOTS.size, "The share of the unseen cards that rank above it"),
    Field("plays", MAX_PLAYS, "Number: the plan's plays"),
    Field("groups", NUM_GROUPS * _MAX_COUNT, "Numbers: its solos, pairs, trios and chains"),
    Field("safe", NUM_GROUPS * _MAX_COUNT, "Numbers: those of each with a risk under 15%"),
    Field("weak", NUM_GROUPS * _MAX_COUNT, "Numbers: those of each with a risk over 85%"),
    Field("bombs", 2, "Number: its bombs and the rocket"),
    Field("followers", 2 * _MAX_COUNT, "Numbers: its plays of the move's kind, higher and lower"),
    Field("total_risk", 1, "The sum of its risks, over four"),
    Field("runs_out", 1, "The chance that none but its riskiest play is beaten"),
)
_SLOT, _AT = SLOTS.starts(), PLAN.starts()
_NUM_SLOTS, _NUM_SORTED = SLOTS.size, SLOTS.fields[0].size
_GROUP_SLOTS = np.array([[SLOTS.start(name), size // 2] for name, size, _ in SLOTS.fields[1:5]])
_GROUPS = {Category.SOLO: 0, Category.PAIR: 1, Category.TRIO: 2, Category.TRIO_CHAIN: 2}
_GROUP = np.array([_GROUPS.get(category, NUM_GROUPS - 1) for category in ACTIONS.category])
_CARDS = np.array(
    [sum(map(int, f"{one.main_group:x}")) + one.kicker_width * one.kicker_count for one in ACTIONS]
)
_SOLO, _PAIR = int(Category.SOLO), int(Category.PAIR)
_BARE_ACTIONS = np.flatnonzero(ACTIONS.kicker_count == 0)


class SituationInput(NamedTuple):
    positions: Bits
    """[N, POSITION.size]"""
    histories: Bits
    """[N, 3 * HISTORY.size]: of self, down and up."""
    threats: Chances
    """[N, *THREATS_SHAPE]"""


class PlansInput(NamedTuple):
    positions: Bits
    histories: Bits
    threats: Chances
    options: Bits
    """[M, OPTION.size]"""
    plans: NDArray[np.float32]
    """[M, PLAN.size]"""
    cells: NDArray[np.int16]
    """[M, SLOTS.size, 3]: where the view's flattened threats tell of each slot's being beaten, by
    each of two opponents and by a partner. 0 where there is no such seat, or no such play."""
    owners: Ints


def situation_input(views: ViewBatch) -> SituationInput:
    return SituationInput(positions_input(views), *_histories_and_threats(views))


def plans_input(views: ViewBatch, moves: LegalMoves) -> PlansInput:
    positions, options, owners = options_input(views, moves)
    histories, threats = _histories_and_threats(views)
    plans = np.zeros((len(owners), PLAN.size), np.float32)
    cells = np.zeros((len(owners), SLOTS.size, NUM_SEATS), np.int16)
    _encode_plans(views.rows, threats, *moves, plans, cells)
    return PlansInput(positions, histories, threats, options, plans, cells, owners)


def _histories_and_threats(views: ViewBatch) -> tuple[Bits, Chances]:
    histories = np.zeros((len(views), NUM_SEATS * HISTORY.size), np.uint8)
    threats = np.zeros((len(views), *THREATS_SHAPE), np.float32)
    _encode_situations(views.rows, histories, threats)
    return histories, threats


@kernel
def _encode_situations(views: Rows, histories: Bits, threats: Chances) -> None:
    tails = np.empty((5, NUM_RANKS), np.float32)
    for game, view in enumerate(views):
        encode_histories(view, view.seat, histories[game])
        encode_threats(view, tails, threats[game])


@kernel
def _encode_plans(
    views: Rows,
    threats: Chances,
    moves: Ints,
    actions: Ints,
    owners: Ints,
    plans: Rows,
    cells: Rows,
) -> None:
    stack, plays = np.empty(MAX_BRANCHES, BRANCH), np.empty(MAX_HAND, np.int64)
    risks, costs = np.empty(SEAT_CELLS), np.empty(NUM_ACTIONS)
    slots = np.empty(_NUM_SLOTS, np.int64)
    option = 0
    for game, view in enumerate(views):
        _fill_risks(view, threats[game], risks)
        for action in _BARE_ACTIONS:
            costs[action] = PLAY_COST + risks[BEATING_CELL[action]]
        while option < len(owners) and owners[option] == game:
            rest = view.hand - moves[option]
            plan = plays[: cheapest_split(rest, costs, stack, plays)]
            standing = view.to_beat if actions[option] == PASS else actions[option]
            fill_slots(rest, plan, costs, standing, slots)
            _encode_slots(view, slots, risks, plans[option], cells[option])
            _encode_counts(plan, standing, risks, plans[option])
            option += 1


@kernel
def _fill_risks(view: Row, threats: Chances, risks: Rows) -> None:
    """For each cell, the chance that an opponent holds a group of its rank or a higher one."""
    is_next = not same_side(view.seat, (view.seat + 1) % NUM_SEATS)
    is_last = not same_side(view.seat, (view.seat + 2) % NUM_SEATS)
    for kind in range(len(KINDS)):
        safety = 1.0
        for cell in range(CELLS):
            safety *= (1 - is_next * threats[0, kind, cell]) * (
                1 - is_last * threats[1, kind, cell]
            )
            risks[kind * CELLS + cell] = 1 - safety


@kernel
def fill_slots(hand: int, plan: Ints, costs: Rows, standing: int, slots: Ints) -> None:
    """The action in each of `SLOTS`, or PASS. This sorts `plan`, the costliest play first."""
    for end in range(1, len(plan)):
        place, play = end, plan[end]
        while place and (costs[plan[place - 1]], -plan[place - 1]) < (costs[play], -play):
            plan[place] = plan[place - 1]
            place -= 1
        plan[place] = play
    slots[:] = PASS
    for place in range(min(len(plan), _NUM_SORTED)):
        slots[place] = plan[place]
    for group in range(NUM_GROUPS):
        first, each_way = _GROUP_SLOTS[group, 0], _GROUP_SLOTS[group, 1]
        for way in range(2):
            found = 0
            for place in range(len(plan)):
                play = plan[len(plan) - 1 - place if way else place]
                if _GROUP[play] == group and found < each_way and not is_bomb(play):
                    slots[first + way * each_way + found] = play
                    found += 1
    if hand:
        slots[_SLOT.top] = ACTION_AT[_SOLO, 1, highest(hand)]
    if at_least(hand, 2):
        slots[_SLOT.top + 1] = ACTION_AT[_PAIR, 1, highest(at_least(hand, 2))]
    slots[_SLOT.standing] = standing


@kernel
def _encode_slots(view: Row, slots: Ints, risks: Rows, plan: Rows, cells: Rows) -> None:
    others = unseen(view)
    for slot, action in enumerate(slots):
        if action == PASS:
            continue
        above = others - cards_in(others, ranks_below(ACTIONS[action].start + 1))
        plan[_AT.filled + slot] = 1
        plan[_AT.outranked + slot] = size(above) / size(others)
        for other in range(2):
            seat = (view.seat + 1 + other) % NUM_SEATS
            if view.cards_left[seat] >= _CARDS[action]:
                is_partner = same_side(seat, view.seat)
                column = 2 if is_partner else other if view.seat == LANDLORD else 0
                cells[slot, column] = other * SEAT_CELLS + BEATING_CELL[action]
                if not is_partner:
                    plan[_AT.risk + slot] = risks[BEATING_CELL[action]]


@kernel
def _encode_counts(plays: Ints, standing: int, risks: Rows, plan: Rows) -> None:
    plan[_AT.plays : _AT.plays + min(len(plays), MAX_PLAYS)] = 1
    plan[_AT.runs_out] = 1
    for place, play in enumerate(plays):
        risk, offset = risks[BEATING_CELL[play]], _GROUP[play] * _MAX_COUNT
        plan[_AT.total_risk] += risk / 4
        if place:
            plan[_AT.runs_out] *= 1 - risk
        if is_bomb(play):
            _count(plan, _AT.bombs, 2)
            continue
        _count(plan, _AT.groups + offset, _MAX_COUNT)
        if risk < _SAFE or risk > _WEAK:
            _count(plan, (_AT.safe if risk < _SAFE else _AT.weak) + offset, _MAX_COUNT)
        if GROUP_SHAPE[play] == GROUP_SHAPE[standing]:
            is_lower = ACTIONS[play].start <= ACTIONS[standing].start
            _count(plan, _AT.followers + is_lower * _MAX_COUNT, _MAX_COUNT)


@kernel
def _count(cells: Rows, start: int, limit: int) -> None:
    """Add one to a number that fills that many cells."""
    for cell in range(start, start + limit):
        if not cells[cell]:
            cells[cell] = 1
            return
