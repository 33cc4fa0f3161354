"""The self-play policy's input: one vector for the view, and one for each legal move.

A move is described by what it leaves, which a network would be slow to work out from the cards.
"""

from typing import NamedTuple

import numpy as np

from doudizhu.cards.counts import at_least, cards_in, exactly, ranks_below, size
from doudizhu.features.layout import CARD_CELLS, Field, Layout
from doudizhu.features.policy import CONTEXT, encode_context
from doudizhu.features.selfplay.bits import card_cells, empty_rows, number, put
from doudizhu.features.selfplay.history import RANK_AND_ABOVE, faced_at
from doudizhu.game.packed.actions import (
    ACTIONS,
    NUM_CATEGORIES,
    NUM_RANKS,
    PASS,
    ROCKET,
    TWO,
)
from doudizhu.game.packed.batch import LegalMoves
from doudizhu.game.packed.combinations import is_bomb
from doudizhu.game.packed.engine import NUM_SEATS, unseen
from doudizhu.game.view import ViewBatch
from doudizhu.support.jit import Bits, Ints, Row, Rows, kernel, widen
from doudizhu.support.parallel import in_parts
from doudizhu.tactics.splitting import BRANCH, MAX_BRANCHES, count_plays
from doudizhu.tactics.threats import NUM_GROUP_SHAPES, count_threats, find_tops, opponent_cards

MAX_PLAYS = 10
_MAX_COUNT = 6
_PASSED_ON = 2  # solos and pairs

POSITION = Layout(
    Field("context", CONTEXT.size, "The context vector"),
    Field("hand", CARD_CELLS, "Cards"),
    Field("unseen", CARD_CELLS, "Cards: the other two hands together"),
    Field("played", 2 * CARD_CELLS, "Cards played by down, and by up"),
    Field("last_round", NUM_SEATS * CARD_CELLS, "Cards of the last turn of self, down and up"),
    Field("to_beat", NUM_CATEGORIES, "Its category; pass on a lead"),
    Field("last_player", NUM_SEATS, "One of self, down, up"),
    Field(
        "passed_on",
        2 * _PASSED_ON * NUM_RANKS,
        "For down and up: the opponents' lowest solo and pair that they let go, and all above",
    ),
    Field("led", 2 * NUM_CATEGORIES, "For down and up: the categories that they have led"),
    Field("plays", MAX_PLAYS, "Number: the fewest plays that empty the hand"),
)
OPTION = Layout(
    Field("cards", CARD_CELLS, "Cards of the move"),
    Field("rest", CARD_CELLS, "Cards that it leaves"),
    Field("category", NUM_CATEGORIES, "One of them"),
    Field("plays", MAX_PLAYS, "Number: the fewest plays that empty the rest"),
    Field("plays_added", 4, "Number: those, plus one, less the hand's"),
    Field(
        "beatable_plays", _MAX_COUNT, "Number: the fewest plays of the rest that could be beaten"
    ),
    Field("beaters", _MAX_COUNT, "Number: unseen groups of its kind that beat the move"),
    Field("controls", _MAX_COUNT, "Number: twos and jokers in the rest"),
    Field("weak_solos", _MAX_COUNT, "Number: lone cards below the 2 in the rest"),
    Field("breaks_bomb", 1, "Flag: it splits a bomb or the rocket"),
    Field("fits", 4, "For down and up: they hold at least, and exactly, as many cards as it has"),
)

_POSITION, _OPTION = POSITION.starts(), OPTION.starts()
_JOKERS = int(ACTIONS[ROCKET].main_group)
_CONTEXT_SIZE, _HALF_CONTEXT = CONTEXT.size, CONTEXT.size // 2


class OptionsInput(NamedTuple):
    positions: Bits
    """[N, POSITION.size cells]"""
    options: Bits
    """[M, OPTION.size cells]"""
    owners: Ints
    """[M]: the view that each option belongs to, ascending."""


def options_input(views: ViewBatch, moves: LegalMoves) -> OptionsInput:
    positions = empty_rows(len(views), POSITION.size)
    options = empty_rows(len(moves.games), OPTION.size)
    in_parts(_encode_all, len(views), views.rows, *moves, positions, options)
    return OptionsInput(positions, options, moves.games)


def positions_input(views: ViewBatch) -> Bits:
    """[N, POSITION.size cells]"""
    return options_input(views, LegalMoves(*np.empty((3, 0), np.int64))).positions


@kernel
def _encode_all(
    first: int,
    stop: int,
    views: Rows,
    moves: Ints,
    actions: Ints,
    owners: Ints,
    positions: Bits,
    options: Bits,
) -> None:
    stack, tops = np.empty(MAX_BRANCHES, BRANCH), np.empty(NUM_GROUP_SHAPES, np.uint8)
    context, option = np.empty(_CONTEXT_SIZE, np.uint8), np.searchsorted(owners, first)
    position_words, option_words = positions.view(np.int64), options.view(np.int64)
    for game in range(first, stop):
        view = views[game]
        find_tops(unseen(view), max(opponent_cards(view, 1), opponent_cards(view, 2)), tops)
        plays, _ = count_plays(view.hand, tops, stack)
        _encode_context(view, context, position_words[game])
        _encode_position(view, plays, position_words[game])
        while option < len(owners) and owners[option] == game:
            row = option_words[option]
            plays_left, beatable_plays = count_plays(view.hand - moves[option], tops, stack)
            put(row, _OPTION.plays, number(plays_left, MAX_PLAYS))
            put(row, _OPTION.plays_added, number(plays_left + 1 - plays, 4))
            put(row, _OPTION.beatable_plays, number(beatable_plays, _MAX_COUNT))
            _encode_option(view, moves[option], actions[option], row)
            option += 1


@kernel
def _encode_context(view: Row, scratch: Bits, row: Ints) -> None:
    scratch[:] = 0
    encode_context(view, scratch)
    for first in (0, _HALF_CONTEXT):
        field = 0
        for cell in range(_HALF_CONTEXT):
            field |= widen(scratch[first + cell]) << cell
        put(row, _POSITION.context + first, field)


@kernel
def _encode_position(view: Row, plays: int, row: Ints) -> None:
    put(row, _POSITION.hand, card_cells(view.hand))
    put(row, _POSITION.unseen, card_cells(unseen(view)))
    for other in range(2):
        seat = (view.seat + 1 + other) % NUM_SEATS
        put(row, _POSITION.played + other * CARD_CELLS, card_cells(view.played[seat]))
        led, passed_on = _leads_and_passes(view, seat)
        put(row, _POSITION.led + other * NUM_CATEGORIES, led)
        put(row, _POSITION.passed_on + other * _PASSED_ON * NUM_RANKS, passed_on)
    for turn in range(max(view.turn - NUM_SEATS, 0), view.turn):
        place = turn + NUM_SEATS - view.turn
        put(row, _POSITION.last_round + place * CARD_CELLS, card_cells(view.moves[turn]))
    put(row, _POSITION.to_beat, 1 << ACTIONS[view.to_beat].category)
    put(row, _POSITION.last_player, 1 << (view.last_player - view.seat) % NUM_SEATS)
    put(row, _POSITION.plays, number(plays, MAX_PLAYS))


@kernel
def _leads_and_passes(view: Row, seat: int) -> tuple[int, int]:
    """What a seat has led, and what it could not or would not beat."""
    led = passed_on = 0
    for turn in range(seat, view.turn, NUM_SEATS):
        action, (faced, is_partners) = widen(view.actions[turn]), faced_at(view, turn, seat)
        led |= (faced == PASS) << ACTIONS[action].category
        passed_on |= RANK_AND_ABOVE[faced] * ((action == PASS) & (not is_partners))
    return led, passed_on


@kernel
def _encode_option(view: Row, cards: int, action: int, row: Ints) -> None:
    rest = view.hand - cards
    put(row, _OPTION.cards, card_cells(cards))
    put(row, _OPTION.rest, card_cells(rest))
    put(row, _OPTION.category, 1 << ACTIONS[action].category)
    standing = view.to_beat if action == PASS else action
    put(row, _OPTION.beaters, number(count_threats(view, standing), _MAX_COUNT))
    low_cards = cards_in(rest, ranks_below(TWO))
    put(row, _OPTION.controls, number(size(rest - low_cards), _MAX_COUNT))
    put(row, _OPTION.weak_solos, number(size(exactly(low_cards, 1)), _MAX_COUNT))
    bombs = at_least(view.hand, 4) | (_JOKERS if view.hand & _JOKERS == _JOKERS else 0)
    put(row, _OPTION.breaks_bomb, int(cards_in(cards, bombs) != 0 and not is_bomb(action)))
    for other in range(2):
        spare = view.cards_left[(view.seat + 1 + other) % NUM_SEATS] - size(cards)
        put(row, _OPTION.fits + 2 * other, (spare >= 0) + 2 * (spare == 0))
