"""The kicker network's input: 15 × 9 × 3 planes and the legal kickers.

The network is called once for each kicker of a move, lowest first.
"""

from collections import namedtuple
from typing import Any, NamedTuple

import numpy as np

from doudizhu.cards.counts import (
    ALL_RANKS,
    at_least,
    count_of,
    lowest,
    lowest_cards,
    ranks_below,
    single,
    size,
)
from doudizhu.features.layout import COUNT_ROWS, Field, Layout, encode_cards, encode_ranks
from doudizhu.game.packed.actions import ACTIONS, NUM_RANKS, Category
from doudizhu.game.packed.combinations import group_members, next_kickers
from doudizhu.game.packed.engine import LANDLORD, NUM_SEATS, unseen
from doudizhu.game.view import ViewBatch
from doudizhu.support.jit import Bits, Ints, Row, Rows, kernel

KICKER_PLANES = (
    Layout(
        Field("rest", COUNT_ROWS, "The hand without the main group and the kickers chosen so far"),
        Field("solos", 1, "Ranks of the rest, outside the main group"),
        Field("pairs", 1, "Those of them with two cards or more"),
        Field("wants_pairs", 1, "Flag: the kickers are pairs"),
        Field("is_landlord", 1, "Flag"),
        Field("is_down_peasant", 1, "Flag"),
    ),
    Layout(
        Field("played", COUNT_ROWS, "Cards played so far"),
        Field("main_group", 1, "Its ranks"),
        Field("chosen", 1, "Ranks of the kickers chosen so far"),
        Field("to_choose", 1, "Number: kickers still to choose, this one included"),
        Field("down_left", 1, "Number: cards left of the next seat"),
        Field("up_left", 1, "Number: cards left of the previous seat"),
    ),
    Layout(
        Field("unseen", COUNT_ROWS, "The other two hands together"),
        Field("legal", 1, "Ranks that may be chosen now"),
        Field("in_solo_chain", 1, "Ranks of the rest that lie in a solo chain"),
        Field("in_pair_chain", 1, "In a pair chain"),
        Field("in_trio_chain", 1, "In a trio chain"),
        Field("in_bomb", 1, "In a bomb or the rocket"),
    ),
)
KICKER_SHAPE = (NUM_RANKS, KICKER_PLANES[0].size, len(KICKER_PLANES))

KICKER_CARDS = ACTIONS.main_group[np.isin(ACTIONS.category, (Category.SOLO, Category.PAIR))]
"""The cards of each of the 28 outputs: 15 solos, then 13 pairs."""
NUM_KICKERS = len(KICKER_CARDS)

_CELLS = {
    field.name: (layout.start(field.name), plane)
    for plane, layout in enumerate(KICKER_PLANES)
    for field in layout.fields
}
_AT: Any = namedtuple("_AT", _CELLS)(**_CELLS)
"""The (row, plane) of each field, in a form that kernels can read by name."""


class KickerInput(NamedTuple):
    planes: Bits
    """[N, 15, 9, 3]: rank, row, plane."""
    legal_mask: Bits
    """[N, 28]: 1 where that kicker can come next in a legal move."""


def kicker_input(views: ViewBatch, actions: Ints, chosen: Ints) -> KickerInput:
    """For each view: a legal action that still lacks a kicker, and the packed kickers so far."""
    planes = np.zeros((len(views), *KICKER_SHAPE), np.uint8)
    legal_mask = np.zeros((len(views), NUM_KICKERS), np.uint8)
    _encode_all(views.rows, actions, chosen, planes, legal_mask)
    return KickerInput(planes, legal_mask)


@kernel
def kicker_output(rank: int, kicker_width: int) -> int:
    """Which of the 28 outputs stands for this solo or pair."""
    return rank + NUM_RANKS * (kicker_width - 1)


@kernel
def _next_ranks(view: Row, action: int, chosen: int) -> int:
    """The ranks that follow `chosen` in some legal set of kickers, read from the lowest up."""
    ranks = 0
    kickers = next_kickers(view.hand, action, view.kicker_flags, 0)
    while kickers:
        if lowest_cards(kickers, size(chosen)) == chosen:
            ranks |= single(lowest(kickers - chosen))
        kickers = next_kickers(view.hand, action, view.kicker_flags, kickers)
    return ranks


@kernel
def _encode_all(views: Rows, actions: Ints, chosen: Ints, planes: Bits, legal_mask: Bits) -> None:
    for game, view in enumerate(views):
        legal = _next_ranks(view, actions[game], chosen[game])
        for rank in range(NUM_RANKS):
            if count_of(legal, rank):
                legal_mask[game, kicker_output(rank, ACTIONS[actions[game]].kicker_width)] = 1
        _encode(view, ACTIONS[actions[game]], chosen[game], legal, planes[game])


@kernel
def _encode(view: Row, main: Row, chosen: int, legal: int, planes: Bits) -> None:
    rest = view.hand - main.main_group - chosen
    played = view.played[0] + view.played[1] + view.played[2]
    for (_, plane), cards in ((_AT.rest, rest), (_AT.played, played), (_AT.unseen, unseen(view))):
        encode_cards(planes, plane, cards)
    for (row, plane), ranks in (
        (_AT.solos, at_least(rest, 1) & ~main.ranks),
        (_AT.pairs, at_least(rest, 2) & ~main.ranks),
        (_AT.wants_pairs, _flag(main.kicker_width == 2)),
        (_AT.is_landlord, _flag(view.seat == LANDLORD)),
        (_AT.is_down_peasant, _flag(view.seat == LANDLORD + 1)),
        (_AT.main_group, main.ranks),
        (_AT.chosen, at_least(chosen, 1)),
        (_AT.to_choose, _number(main.kicker_count - size(chosen) // main.kicker_width)),
        (_AT.down_left, _number(view.cards_left[(view.seat + 1) % NUM_SEATS])),
        (_AT.up_left, _number(view.cards_left[(view.seat + 2) % NUM_SEATS])),
        (_AT.legal, legal),
        (_AT.in_solo_chain, group_members(rest, Category.SOLO_CHAIN.value)),
        (_AT.in_pair_chain, group_members(rest, Category.PAIR_CHAIN.value)),
        (_AT.in_trio_chain, group_members(rest, Category.TRIO_CHAIN.value)),
        (_AT.in_bomb, group_members(rest, Category.BOMB.value)),
        (_AT.in_bomb, group_members(rest, Category.ROCKET.value)),
    ):
        encode_ranks(planes, row, plane, ranks)


@kernel
def _flag(is_set: bool) -> int:
    return ALL_RANKS if is_set else 0


@kernel
def _number(count: int) -> int:
    return ranks_below(min(count, NUM_RANKS))
