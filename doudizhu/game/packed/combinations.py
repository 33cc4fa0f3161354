"""Kernels: which cards form a move, which move beats which, and which moves a hand holds.

Cards are packed counts, `flags` are `Rules.kicker_flags`, and a lead has `to_beat == PASS`.
"""

import numpy as np

from doudizhu.cards.counts import (
    ALL_RANKS,
    at_least,
    cards_in,
    contains,
    count_of,
    exactly,
    lowest,
    lowest_cards,
    next_choice,
    ranks_below,
    run_members,
    run_starts,
    single,
    size,
)
from doudizhu.game.packed.actions import (
    ACE,
    ACTION_AT,
    ACTIONS,
    CATEGORY_RANKS,
    NO_ACTION,
    NUM_CATEGORIES,
    PASS,
    ROCKET,
    SHAPES,
    Category,
)
from doudizhu.game.rules import JOKER_KICKERS, LOOSE_KICKERS, REPEATED_KICKERS
from doudizhu.support.jit import Rows, kernel

MOVE = np.dtype([("cards", np.int64), ("action", np.int64)])
MAX_MOVES = 1024
"""Room for the legal moves of any hand of 20 cards. The richest have about half as many."""

_BOMB = int(Category.BOMB)
_ROCKET = int(Category.ROCKET)
_OF_A_KIND = np.array([Category.PASS, Category.SOLO, Category.PAIR, Category.TRIO, Category.BOMB])
_JOKERS = int(ACTIONS[ROCKET].main_group)


@kernel
def group_starts(cards: int, category: int, length: int) -> int:
    """The set of lowest ranks of the main groups of this category and length within `cards`."""
    return run_starts(at_least(cards, SHAPES[category].width) & CATEGORY_RANKS[category], length)


@kernel
def group_members(cards: int, category: int) -> int:
    """The set of ranks that lie in some main group of this category within `cards`."""
    shape = SHAPES[category]
    return run_members(at_least(cards, shape.width) & CATEGORY_RANKS[category], shape.shortest)


@kernel
def is_bomb(action: int) -> bool:
    """Whether the action is a bomb or the rocket: the moves that double the score."""
    return bool(_BOMB <= ACTIONS[action].category <= _ROCKET)


@kernel
def beating_starts(category: int, length: int, to_beat: int) -> int:
    """The set of lowest ranks at which a main group of this category and length beats `to_beat`."""
    target = ACTIONS[to_beat]
    if category == target.category:
        return ALL_RANKS - ranks_below(target.start + 1) if length == target.length else 0
    if to_beat == PASS or (_BOMB <= category <= _ROCKET and to_beat != ROCKET):
        return ALL_RANKS
    return 0


@kernel
def beats(action: int, to_beat: int) -> bool:
    """Whether the cards of `action` may be played on `to_beat`."""
    ours = ACTIONS[action]
    return beating_starts(ours.category, ours.length, to_beat) & single(ours.start) != 0


@kernel
def kickers_allowed(action: int, kickers: int, flags: int) -> bool:
    """Whether `kickers` are legal, given their number is right and they avoid the main ranks."""
    main = ACTIONS[action]
    if main.kicker_width == 2:
        return kickers == 2 * at_least(kickers, 1)
    if contains(kickers, _JOKERS) and not flags & JOKER_KICKERS:
        return False
    if at_least(kickers, 2) and not flags & REPEATED_KICKERS:
        return False
    if at_least(kickers, 4) and not flags & LOOSE_KICKERS:
        return False
    # A trio next to the plane would give the cards a second reading. Loose rules keep the
    # higher one, unless the cards are simply a longer chain.
    trios = exactly(kickers, 3)
    above = main.start + main.length
    if above <= ACE and trios & single(above):
        return False
    if main.start > 0 and trios & single(main.start - 1):
        return bool(flags & LOOSE_KICKERS) and kickers != 3 * trios
    return True


@kernel
def next_kickers(hand: int, action: int, flags: int, previous: int) -> int:
    """The legal kickers in `hand` that follow `previous`. 0 starts and ends the walk."""
    main = ACTIONS[action]
    pool = cards_in(hand, ALL_RANKS - main.ranks)
    if main.kicker_width == 2:
        pool = at_least(pool, 2)
    if previous:
        choice = next_choice(pool, previous // main.kicker_width)
    else:
        choice = lowest_cards(pool, main.kicker_count)
    while choice and not kickers_allowed(action, choice * main.kicker_width, flags):
        choice = next_choice(pool, choice)
    return int(choice * main.kicker_width)


@kernel
def action_of(cards: int, flags: int) -> int:
    """The one action that `cards` play, or NO_ACTION if they form no combination."""
    if cards == 0:
        return PASS
    rank = lowest(cards)
    if cards == cards_in(cards, single(rank)):  # most moves are of one rank
        return int(ACTION_AT[_OF_A_KIND[count_of(cards, rank)], 1, rank])
    count = size(cards)
    for category in range(NUM_CATEGORIES - 1):
        shape = SHAPES[category]
        cards_per_rank = shape.width + shape.kicker_width * shape.kickers_per_rank
        if not shape.shortest * cards_per_rank <= count <= shape.longest * cards_per_rank:
            continue
        length = count // cards_per_rank
        if length * cards_per_rank != count:
            continue
        starts = run_starts(exactly(cards, shape.width) & CATEGORY_RANKS[category], length)
        while starts:
            action = int(ACTION_AT[category, length, lowest(starts)])
            if kickers_allowed(action, cards - ACTIONS[action].main_group, flags):
                return action
            starts &= starts - 1
    return NO_ACTION


@kernel
def legal_moves(hand: int, to_beat: int, flags: int, moves: Rows) -> int:
    """Fill `moves` (of dtype MOVE) in the order of the actions, and return how many there are."""
    count = 0
    if to_beat == PASS:
        for category in range(_ROCKET + 1):
            for length in range(SHAPES[category].shortest, SHAPES[category].longest + 1):
                starts = group_starts(hand, category, length)
                if not starts:
                    break
                count = _add_moves(moves, count, hand, category, length, starts, flags)
        return count
    target = ACTIONS[to_beat]
    if not is_bomb(to_beat):
        count = _add_answers(moves, count, hand, target.category, target.length, to_beat, flags)
    for category in range(_BOMB, _ROCKET + 1):
        count = _add_answers(
            moves, count, hand, category, SHAPES[category].shortest, to_beat, flags
        )
    return _add(moves, count, 0, PASS)


@kernel
def _add_answers(
    moves: Rows, count: int, hand: int, category: int, length: int, to_beat: int, flags: int
) -> int:
    starts = group_starts(hand, category, length) & beating_starts(category, length, to_beat)
    return _add_moves(moves, count, hand, category, length, starts, flags) if starts else count


@kernel
def _add_moves(
    moves: Rows, count: int, hand: int, category: int, length: int, starts: int, flags: int
) -> int:
    while starts:
        action = ACTION_AT[category, length, lowest(starts)]
        main = ACTIONS[action]
        if main.kicker_count == 0:
            count = _add(moves, count, main.main_group, action)
        else:
            kickers = next_kickers(hand, action, flags, 0)
            while kickers:
                count = _add(moves, count, main.main_group + kickers, action)
                kickers = next_kickers(hand, action, flags, kickers)
        starts &= starts - 1
    return count


@kernel
def _add(moves: Rows, count: int, cards: int, action: int) -> int:
    moves[count].cards = cards
    moves[count].action = action
    return count + 1
