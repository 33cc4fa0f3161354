import random
from collections import Counter

import numpy as np
import pytest

from doudizhu import Category, Hand, Move, Rules
from doudizhu.game.packed.actions import ACTIONS, NO_ACTION, PASS
from doudizhu.game.packed.combinations import MAX_MOVES, MOVE, action_of, legal_moves
from doudizhu.game.packed.engine import FULL_DECK
from doudizhu.game.rules import PRESETS
from tests import reference  # noqa: TID251


def test_actions_are_the_papers_table_3():
    quantities = [15, 36, 13, 52, 13, 45, 13, 38, 13, 30, 13, 13, 13, 1, 1]
    assert np.bincount(ACTIONS.category).tolist() == quantities
    assert len(ACTIONS) == 309


def test_standard_moves_match_the_reference(every_move):
    moves = [Move(Hand(cards)) for cards, _ in every_move(Rules())]
    assert len(moves) + 1 == 27_472
    readings = {
        str(move): (move.category.label, reference.ordered(set(str(move.main_group))))
        for move in moves
    }
    assert readings == reference.standard_moves()
    sizes = Counter(move.category for move in moves)
    assert (sizes[Category.PLANE_WITH_SOLOS], sizes[Category.PLANE_WITH_PAIRS]) == (21_822, 2_939)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_move_is_recognised_exactly_if_it_is_generated(every_move, preset):
    flags = PRESETS[preset].kicker_flags
    moves = every_move(PRESETS[preset])
    actions = dict(moves)
    assert len(actions) == len(moves)
    rng = random.Random(0)
    for cards, action in moves:
        assert action_of(cards, flags) == action
        spare = str(Hand(FULL_DECK - cards))
        near_miss = Hand.parse([*str(Hand(cards))[rng.randrange(2) :], rng.choice(spare)]).packed
        assert action_of(near_miss, flags) == actions.get(near_miss, NO_ACTION)


def test_legal_moves_match_the_reference(endgame):
    rng = random.Random(0)
    answers = [cards for cards in reference.standard_moves() if len(cards) < 7]
    for _ in range(150):
        # Few ranks make for many chains, planes and bombs.
        start = rng.randrange(0, 28, 4)
        hand = "".join(rng.sample(reference.DECK[start : start + 30], rng.randint(1, 18)))
        leads = reference.leads(hand)
        assert sorted(map(str, endgame([hand, "", ""], 0).legal_moves())) == sorted(leads)
        for to_beat in rng.sample(answers, 10) + rng.sample(sorted(leads), min(len(leads), 10)):
            view = endgame([hand, "", "2"], 0, to_beat, played_by=2)
            expected = {cards for cards in leads if reference.beats(cards, to_beat)} | {"pass"}
            assert sorted(map(str, view.legal_moves())) == sorted(expected)


def test_the_richest_hands_fit_the_move_buffer():
    rng, moves = random.Random(0), np.empty(40_000, MOVE)

    def count(hand):
        return legal_moves(Hand.parse(hand).packed, PASS, PRESETS["douzero"].kicker_flags, moves)

    hand = "333444555666789TJQKA"
    for _ in range(3000):  # climb towards the hand with the most moves
        other = "".join(rng.sample(hand, 19))
        other += rng.choice(reference.remove(reference.DECK, other))
        hand = max(other, hand, key=count)
    assert 400 < count(hand) < 0.6 * MAX_MOVES
