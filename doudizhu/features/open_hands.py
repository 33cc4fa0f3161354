"""The critic's input. It shows all three hands, so it is for training and never for choosing."""

import numpy as np

from doudizhu.features.drawing import CARD_CELLS, fill, fill_cards
from doudizhu.features.layout import Field, Layout
from doudizhu.features.options import MAX_PLAYS
from doudizhu.features.policy import MAX_BOMBS
from doudizhu.game.actions import ACTIONS, NUM_ACTIONS, NUM_CATEGORIES, PASS
from doudizhu.game.engine import LANDLORD, MAX_HAND, NUM_SEATS
from doudizhu.game.splitting import BRANCH, MAX_BRANCHES, split_cost
from doudizhu.game.threats import count_beaters
from doudizhu.jit import Bits, Rows, kernel

OPEN_HANDS = Layout(
    Field("hands", NUM_SEATS * CARD_CELLS, "Cards, by seat"),
    Field("cards_left", NUM_SEATS * MAX_HAND, "Numbers, by seat"),
    Field("plays", NUM_SEATS * MAX_PLAYS, "Numbers, by seat: the fewest plays that empty the hand"),
    Field("beatable_plays", NUM_SEATS * MAX_PLAYS, "The fewest of them that an opponent can beat"),
    Field("seat", NUM_SEATS, "The seat to move"),
    Field("last_player", NUM_SEATS, "The seat that last played cards"),
    Field("to_beat", CARD_CELLS, "Cards of its main group"),
    Field("category", NUM_CATEGORIES, "Its category; pass on a lead"),
    Field("bombs", MAX_BOMBS, "Number: bombs and rockets played"),
)
_AT = OPEN_HANDS.starts()


def open_hands_input(states: Rows) -> Bits:
    """[N, OPEN_HANDS.size], from an array of dtype STATE."""
    cells = np.zeros((len(states), OPEN_HANDS.size), np.uint8)
    _draw_all(states, cells)
    return cells


@kernel
def _draw_all(states: Rows, all_cells: Bits) -> None:
    stack = np.empty(MAX_BRANCHES, BRANCH)
    every_play, beatable = np.ones(NUM_ACTIONS), np.zeros(NUM_ACTIONS)
    for game, state in enumerate(states):
        view, cells = state.visible, all_cells[game]
        for seat in range(NUM_SEATS):
            hand = state.hands[seat]
            first, second = (1, 2) if seat == LANDLORD else (LANDLORD, LANDLORD)
            if seat != NUM_SEATS - 1:  # the peasants face the same hand
                for action in range(PASS):
                    beaters = count_beaters(state.hands[first], action)
                    beaters += count_beaters(state.hands[second], action)
                    beatable[action] = beaters > 0
            fill_cards(cells, _AT.hands + seat * CARD_CELLS, hand)
            fill(cells, _AT.cards_left + seat * MAX_HAND, view.cards_left[seat])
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
