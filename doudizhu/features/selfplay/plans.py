"""The second policy's input: each move is described by the plan that it leaves.

A plan is the split of a hand that has few plays, and few that can be beaten. Its plays are
described by their risk of being beaten, not by their rank, so what is learned of one position holds
in all that are alike. A network would be very slow to work that out from the cards.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from doudizhu.cards.counts import at_least, count_of, highest, single, size
from doudizhu.features.layout import Field, Layout
from doudizhu.features.selfplay.bits import empty_rows
from doudizhu.features.selfplay.history import HISTORY, encode_histories
from doudizhu.features.selfplay.options import MAX_PLAYS, options_input, positions_input
from doudizhu.features.selfplay.threats import (
    BEATING_CELL,
    CELLS,
    KINDS,
    SEAT_CELLS,
    THREATS_SHAPE,
    Chances,
    encode_threats,
)
from doudizhu.game.packed.actions import ACTION_AT, ACTIONS, NUM_ACTIONS, NUM_RANKS, PASS, Category
from doudizhu.game.packed.batch import LegalMoves
from doudizhu.game.packed.engine import LANDLORD, MAX_HAND, NUM_SEATS, same_side, unseen
from doudizhu.game.view import ViewBatch
from doudizhu.support.jit import Bits, Ints, Row, Rows, kernel
from doudizhu.support.parallel import in_parts
from doudizhu.tactics.splitting import BRANCH, MAX_BRANCHES, Costs, cheapest_split
from doudizhu.tactics.threats import BEATING_SHAPE, GROUP_SHAPE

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
_GROUPS = {Category.SOLO: 0, Category.PAIR: 1, Category.TRIO: 2, Category.TRIO_CHAIN: 2}
_GROUP = np.array([_GROUPS.get(category, NUM_GROUPS - 1) for category in ACTIONS.category])
_CARDS = np.array(
    [sum(map(int, f"{one.main_group:x}")) + one.kicker_width * one.kicker_count for one in ACTIONS]
)
_SOLO, _PAIR = int(Category.SOLO), int(Category.PAIR)
_BARE_ACTIONS = np.flatnonzero(ACTIONS.kicker_count == 0)
SPLIT = np.dtype(
    [
        ("count", np.int64),
        ("unsorted", np.int64, MAX_HAND),
        ("plays", np.int64, MAX_HAND),  # the first `count`, the costliest first
        ("slots", np.int64, SLOTS.size + 1),  # an action or PASS; the last takes what fits no other
    ]
)
"""A plan, as `make_plan` leaves it."""


def _slots_by_place() -> Ints:
    """[group, from the front or the back, how many of the group came before]: a play's slot."""
    slots = np.full((NUM_GROUPS + 1, 2, MAX_HAND), SLOTS.size)
    for group, (name, size_, _) in enumerate(SLOTS.fields[1 : 1 + NUM_GROUPS]):
        slots[group, :, : size_ // 2] = SLOTS.start(name) + np.arange(size_).reshape(2, -1)
    return slots


_SLOTS_BY_PLACE = _slots_by_place()
_SLOT_GROUP = np.where(ACTIONS.category < Category.BOMB, _GROUP, NUM_GROUPS)  # bombs have none


class SituationInput(NamedTuple):
    positions: Bits
    """[N, POSITION.size cells]"""
    histories: Bits
    """[N, 3 * HISTORY.size cells]: of self, down and up."""
    threats: Chances
    """[N, *THREATS_SHAPE]"""


class PlansInput(NamedTuple):
    positions: Bits
    histories: Bits
    threats: Chances
    options: Bits
    """[M, OPTION.size cells]"""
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
    in_parts(_encode_plans, len(views), views.rows, threats, *moves, plans, cells)
    return PlansInput(positions, histories, threats, options, plans, cells, owners)


def _histories_and_threats(views: ViewBatch) -> tuple[Bits, Chances]:
    histories = empty_rows(len(views), NUM_SEATS * HISTORY.size)
    threats = np.zeros((len(views), *THREATS_SHAPE), np.float32)
    in_parts(_encode_situations, len(views), views.rows, histories, threats)
    return histories, threats


@kernel
def _encode_situations(
    first: int, stop: int, views: Rows, histories: Bits, threats: Chances
) -> None:
    tails, words = np.empty((5, 5), np.float32), histories.view(np.int64)
    for game in range(first, stop):
        view = views[game]
        encode_histories(view, view.seat, words[game], 0)
        encode_threats(view, tails, threats[game])


@kernel
def _encode_plans(
    first: int,
    stop: int,
    views: Rows,
    threats: Chances,
    moves: Ints,
    actions: Ints,
    owners: Ints,
    plans: Rows,
    cells: Rows,
) -> None:
    stack, splits = np.empty(MAX_BRANCHES, BRANCH), np.empty(1, SPLIT)
    risks, costs, outranked = np.empty(SEAT_CELLS), np.empty(NUM_ACTIONS), np.empty(NUM_RANKS)
    option = np.searchsorted(owners, first)
    for game in range(first, stop):
        view = views[game]
        _fill_risks(view, threats[game], risks)
        _fill_outranked(unseen(view), outranked)
        for action in _BARE_ACTIONS:
            costs[action] = PLAY_COST + risks[BEATING_CELL[action]]
        while option < len(owners) and owners[option] == game:
            standing = view.to_beat if actions[option] == PASS else actions[option]
            make_plan(view.hand - moves[option], costs, standing, stack, splits[0])
            _encode_slots(view, splits[0], risks, outranked, plans[option], cells[option])
            _encode_counts(splits[0], standing, risks, plans[option])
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
def _fill_outranked(others: int, outranked: Rows) -> None:
    above = size(others)
    for rank in range(NUM_RANKS):
        above -= count_of(others, rank)
        outranked[rank] = above / size(others)


@kernel
def make_plan(hand: int, costs: Costs, standing: int, stack: Rows, split: Row) -> None:
    """Fill `split`, of dtype SPLIT. This sorts and picks without branches, which would be slow."""
    unsorted, plays, slots = split.unsorted, split.plays, split.slots
    count = split.count = cheapest_split(hand, costs, stack, unsorted)
    for index in range(count):
        play, place = unsorted[index], 0
        for rival_index in range(count):
            rival = unsorted[rival_index]
            wins_a_tie = rival < play + (rival_index < index)  # two chains may be the same
            place += (costs[rival] > costs[play]) | (costs[rival] == costs[play]) & wins_a_tie
        plays[place] = play
    for slot in range(_NUM_SLOTS):
        slots[slot] = plays[slot] if slot < min(count, _NUM_SORTED) else PASS
    for way in range(2):
        found = 0  # for each group, packed as the counts of ranks are
        for place in range(count):
            play = plays[count - 1 - place if way else place]
            slots[_SLOTS_BY_PLACE[_SLOT_GROUP[play], way, count_of(found, _SLOT_GROUP[play])]] = (
                play
            )
            found += single(_SLOT_GROUP[play])
    if hand:
        slots[_SLOT.top] = ACTION_AT[_SOLO, 1, highest(hand)]
    if at_least(hand, 2):
        slots[_SLOT.top + 1] = ACTION_AT[_PAIR, 1, highest(at_least(hand, 2))]
    slots[_SLOT.standing] = standing


@kernel
def _encode_slots(
    view: Row, split: Row, risks: Rows, outranked: Rows, plan: Rows, cells: Rows
) -> None:
    reach = 0  # the most cards that an opponent holds
    for other in range(2):
        seat = (view.seat + 1 + other) % NUM_SEATS
        is_partner, cards_left = same_side(seat, view.seat), view.cards_left[seat]
        column = 2 if is_partner else other if view.seat == LANDLORD else 0
        reach = max(reach, 0 if is_partner else cards_left)
        for slot in range(_NUM_SLOTS):
            action = split.slots[slot]
            fits = (action != PASS) & (_CARDS[action] <= cards_left)
            cells[slot, column] = fits * (other * SEAT_CELLS + BEATING_CELL[action])
    for slot in range(_NUM_SLOTS):
        action = split.slots[slot]
        plan[_AT.filled + slot] = is_filled = action != PASS
        plan[_AT.outranked + slot] = is_filled * outranked[ACTIONS[action].start]
        plan[_AT.risk + slot] = (is_filled & (_CARDS[action] <= reach)) * risks[
            BEATING_CELL[action]
        ]


@kernel
def _encode_counts(split: Row, standing: int, risks: Rows, plan: Rows) -> None:
    groups = safe = weak = followers = 0  # packed as the counts of ranks are
    plan[_AT.runs_out] = 1
    for place in range(split.count):
        play = split.plays[place]
        risk, group = risks[BEATING_CELL[play]], single(_SLOT_GROUP[play])
        plan[_AT.total_risk] += risk / 4
        if place:
            plan[_AT.runs_out] *= 1 - risk
        groups, safe, weak = (
            groups + group,
            safe + group * (risk < _SAFE),
            weak + group * (risk > _WEAK),
        )
        is_lower = ACTIONS[play].start <= ACTIONS[standing].start
        followers += single(int(is_lower)) * (BEATING_SHAPE[play] == GROUP_SHAPE[standing] != 0)
    _fill(plan, _AT.plays, split.count, MAX_PLAYS)
    _fill(plan, _AT.bombs, count_of(groups, NUM_GROUPS), 2)
    for group in range(NUM_GROUPS):
        for start, counts in ((_AT.groups, groups), (_AT.safe, safe), (_AT.weak, weak)):
            _fill(plan, start + group * _MAX_COUNT, count_of(counts, group), _MAX_COUNT)
    for way in range(2):
        _fill(plan, _AT.followers + way * _MAX_COUNT, count_of(followers, way), _MAX_COUNT)


@kernel
def _fill(cells: Rows, start: int, count: int, most: int) -> None:
    for cell in range(most):
        cells[start + cell] = cell < count
