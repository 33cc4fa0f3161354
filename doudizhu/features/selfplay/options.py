"""The self-play policy's input: one vector for the view, and one for each legal move.

A move is described by what it leaves, which a network would be slow to work out from the cards.
"""

from typing import NamedTuple

import numpy as np

from doudizhu.cards.counts import at_least, cards_in, exactly, ranks_below, size
from doudizhu.features.layout import CARD_CELLS, Field, Layout, fill, fill_cards
from doudizhu.features.policy import CONTEXT, encode_context
from doudizhu.game.packed.actions import (
    ACTIONS,
    NUM_ACTIONS,
    NUM_CATEGORIES,
    NUM_RANKS,
    PASS,
    ROCKET,
    TWO,
    Category,
)
from doudizhu.game.packed.batch import LegalMoves
from doudizhu.game.packed.combinations import is_bomb
from doudizhu.game.packed.engine import NUM_SEATS, same_side, unseen
from doudizhu.game.view import ViewBatch
from doudizhu.support.jit import Bits, Ints, Row, Rows, kernel
from doudizhu.tactics.splitting import BRANCH, MAX_BRANCHES, split_cost
from doudizhu.tactics.threats import count_threats, mark_beatable, opponent_cards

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
_SOLO, _PAIR = int(Category.SOLO), int(Category.PAIR)


class OptionsInput(NamedTuple):
    positions: Bits
    """[N, POSITION.size]"""
    options: Bits
    """[M, OPTION.size]"""
    owners: Ints
    """[M]: the view that each option belongs to, ascending."""


def options_input(views: ViewBatch, moves: LegalMoves) -> OptionsInput:
    positions = np.zeros((len(views), POSITION.size), np.uint8)
    options = np.zeros((len(moves.games), OPTION.size), np.uint8)
    _encode_all(views.rows, *moves, positions, options)
    return OptionsInput(positions, options, moves.games)


def positions_input(views: ViewBatch) -> Bits:
    """[N, POSITION.size]"""
    positions = np.zeros((len(views), POSITION.size), np.uint8)
    _encode_positions(views.rows, positions)
    return positions


@kernel
def _encode_positions(views: Rows, positions: Bits) -> None:
    every_play, stack = np.ones(NUM_ACTIONS), np.empty(MAX_BRANCHES, BRANCH)
    for game, view in enumerate(views):
        _encode_position(view, int(split_cost(view.hand, every_play, stack)), positions[game])


@kernel
def _encode_all(
    views: Rows, moves: Ints, actions: Ints, owners: Ints, positions: Bits, options: Bits
) -> None:
    stack = np.empty(MAX_BRANCHES, BRANCH)
    every_play, beatable = np.ones(NUM_ACTIONS), np.zeros(NUM_ACTIONS)
    option = 0
    for game, view in enumerate(views):
        plays = int(split_cost(view.hand, every_play, stack))
        _encode_position(view, plays, positions[game])
        beatable[:] = 0
        mark_beatable(unseen(view), max(opponent_cards(view, 1), opponent_cards(view, 2)), beatable)
        while option < len(owners) and owners[option] == game:
            rest, cells = view.hand - moves[option], options[option]
            plays_left = int(split_cost(rest, every_play, stack))
            beatable_plays = int(split_cost(rest, beatable, stack))
            fill(cells, _OPTION.plays, min(plays_left, MAX_PLAYS))
            fill(cells, _OPTION.plays_added, min(plays_left + 1 - plays, 4))
            fill(cells, _OPTION.beatable_plays, min(beatable_plays, _MAX_COUNT))
            _encode_option(view, moves[option], actions[option], cells)
            option += 1


@kernel
def _encode_position(view: Row, plays: int, cells: Bits) -> None:
    encode_context(view, cells[_POSITION.context :])
    fill_cards(cells, _POSITION.hand, view.hand)
    fill_cards(cells, _POSITION.unseen, unseen(view))
    for other in range(2):
        seat = (view.seat + 1 + other) % NUM_SEATS
        fill_cards(cells, _POSITION.played + other * CARD_CELLS, view.played[seat])
    for turn in range(max(view.turn - NUM_SEATS, 0), view.turn):
        place = turn + NUM_SEATS - view.turn
        fill_cards(cells, _POSITION.last_round + place * CARD_CELLS, view.moves[turn])
    cells[_POSITION.to_beat + ACTIONS[view.to_beat].category] = 1
    cells[_POSITION.last_player + (view.last_player - view.seat) % NUM_SEATS] = 1
    fill(cells, _POSITION.plays, min(plays, MAX_PLAYS))
    _encode_leads_and_passes(view, cells)


@kernel
def _encode_leads_and_passes(view: Row, cells: Bits) -> None:
    """What the other two have led, and what they could not or would not beat."""
    last_turn = -NUM_SEATS  # of the last play of cards
    for turn in range(view.turn):
        other = (turn - view.seat) % NUM_SEATS - 1
        if view.actions[turn] != PASS:
            if other >= 0 and turn - last_turn == NUM_SEATS:
                cells[
                    _POSITION.led + other * NUM_CATEGORIES + ACTIONS[view.actions[turn]].category
                ] = 1
            last_turn = turn
        elif (
            other >= 0 and last_turn >= 0 and not same_side(turn % NUM_SEATS, last_turn % NUM_SEATS)
        ):
            declined = ACTIONS[view.actions[last_turn]]
            if declined.category == _SOLO or declined.category == _PAIR:
                row = other * _PASSED_ON + (declined.category == _PAIR)
                first = _POSITION.passed_on + row * NUM_RANKS + declined.start
                fill(cells, first, NUM_RANKS - declined.start)


@kernel
def _encode_option(view: Row, cards: int, action: int, cells: Bits) -> None:
    rest = view.hand - cards
    fill_cards(cells, _OPTION.cards, cards)
    fill_cards(cells, _OPTION.rest, rest)
    cells[_OPTION.category + ACTIONS[action].category] = 1
    standing = view.to_beat if action == PASS else action
    fill(cells, _OPTION.beaters, min(count_threats(view, standing), _MAX_COUNT))
    low_cards = cards_in(rest, ranks_below(TWO))
    fill(cells, _OPTION.controls, size(rest - low_cards))
    fill(cells, _OPTION.weak_solos, min(size(exactly(low_cards, 1)), _MAX_COUNT))
    bombs = at_least(view.hand, 4) | (_JOKERS if view.hand & _JOKERS == _JOKERS else 0)
    cells[_OPTION.breaks_bomb] = cards_in(cards, bombs) != 0 and not is_bomb(action)
    for other in range(2):
        cards_left = view.cards_left[(view.seat + 1 + other) % NUM_SEATS]
        cells[_OPTION.fits + 2 * other] = cards_left >= size(cards)
        cells[_OPTION.fits + 2 * other + 1] = cards_left == size(cards)
