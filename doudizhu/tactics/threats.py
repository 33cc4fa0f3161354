"""Kernels: how easily a play can be beaten."""

from doudizhu.cards.counts import cards_in, highest, size
from doudizhu.game.packed.actions import ACTION_AT, ACTIONS, PASS, SHAPES, Category
from doudizhu.game.packed.combinations import beating_starts, group_starts, is_bomb
from doudizhu.game.packed.engine import NUM_SEATS, same_side, unseen
from doudizhu.support.jit import Row, Rows, kernel

_SOLO, _BOMB = int(Category.SOLO), int(Category.BOMB)


@kernel
def count_beaters(cards: int, action: int) -> int:
    """How many groups of the action's own kind in `cards` beat it. Each solo card counts.

    Bombs are left out on both sides: they beat nothing here, and nothing beats them.
    """
    if action == PASS or is_bomb(action):
        return 0
    main = ACTIONS[action]
    starts = beating_starts(main.category, main.length, action)
    starts &= group_starts(cards, main.category, main.length)
    return size(cards_in(cards, starts) if main.category == _SOLO else starts)


@kernel
def mark_beatable(cards: int, most_cards: int, marks: Rows) -> None:
    """Set to 1 the mark of each action of at most `most_cards` that has beaters in `cards`."""
    for category in range(_BOMB):
        shape = SHAPES[category]
        longest = most_cards // (shape.width + shape.kicker_width * shape.kickers_per_rank)
        for length in range(shape.shortest, min(shape.longest, longest) + 1):
            starts = group_starts(cards, category, length)
            if not starts:
                break
            first = ACTION_AT[category, length, 0]
            for action in range(first, first + highest(starts)):
                marks[action] = 1


@kernel
def count_threats(view: Row, action: int) -> int:
    """The action's beaters among the unseen cards, or 0 if no opponent has cards enough."""
    main = ACTIONS[action]
    needed = size(main.main_group) + main.kicker_width * main.kicker_count
    if needed > max(opponent_cards(view, 1), opponent_cards(view, 2)):
        return 0
    return count_beaters(unseen(view), action)


@kernel
def opponent_cards(view: Row, places_on: int) -> int:
    """The cards left of the seat so many places on, or 0 if that is the partner."""
    seat = (view.seat + places_on) % NUM_SEATS
    return 0 if same_side(seat, view.seat) else int(view.cards_left[seat])
