"""The critic's input. It shows all three hands, so an agent may give it only sampled deals."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from doudizhu.cards.counts import at_least, contains, size
from doudizhu.features.encoding import CARD_CELLS, fill, fill_cards
from doudizhu.features.layout import Field, Layout
from doudizhu.features.policy import MAX_BOMBS
from doudizhu.features.selfplay.options import MAX_PLAYS
from doudizhu.game.packed.actions import ACTIONS, NUM_ACTIONS, NUM_CATEGORIES, ROCKET
from doudizhu.game.packed.engine import MAX_HAND, NUM_SEATS, same_side
from doudizhu.game.scoring import points_at_stake
from doudizhu.support.jit import Bits, Rows, kernel
from doudizhu.tactics.splitting import BRANCH, MAX_BRANCHES, split_cost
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


class OpenHandsInput(NamedTuple):
    cells: Bits
    """[N, OPEN_HANDS.size]"""
    at_stake: NDArray[np.float32]
    """[N]: see `points_at_stake`."""


def open_hands_input(states: Rows, spare_cells: int = 0) -> OpenHandsInput:
    """From an array of dtype STATE. `spare_cells` are left at the end, for the caller to fill."""
    cells = np.zeros((len(states), OPEN_HANDS.size + spare_cells), np.uint8)
    _encode_all(states, cells)
    return OpenHandsInput(cells, points_at_stake(states["visible"]["bombs"]).astype(np.float32))


@kernel
def _encode_all(states: Rows, all_cells: Bits) -> None:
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
