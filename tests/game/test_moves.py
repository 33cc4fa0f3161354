import random
from collections import Counter

import numpy as np
import pytest

from doudizhu import Category, Hand, InvalidCardsError, InvalidMoveError, Move, Rules
from doudizhu.game.packed.actions import ACTIONS, NO_ACTION, PASS
from doudizhu.game.packed.combinations import MAX_MOVES, MOVE, action_of, legal_moves
from doudizhu.game.packed.engine import FULL_DECK
from doudizhu.game.rules import PRESETS
from tests import reference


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
        near_miss = Hand.parse(str(Hand(cards))[rng.randrange(2) :] + rng.choice(spare)).packed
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


@pytest.mark.parametrize(
    ("move", "other", "expected"),
    [
        ("3", "5", False),
        ("22", "22", False),
        ("22", "8888", False),
        ("SB", "34567", True),
        ("8888", "QQ", True),
        ("2222", "SB", False),
        ("3333", "222245", True),
        ("444456", "3333", False),
        ("456789", "34567", False),
        ("333444555KKK", "666777888345", False),
        ("444555666789", "333444555KKK", True),
    ],
)
def test_what_beats_what(move, other, expected):
    assert Move.parse(move).beats(Move.parse(other)) == expected


@pytest.mark.parametrize(
    ("cards", "category"),
    [
        ("333", Category.TRIO),
        ("33344", Category.TRIO_WITH_PAIR),
        ("TTT3", Category.TRIO_WITH_SOLO),
        ("22233", Category.TRIO_WITH_PAIR),
        ("33344456", Category.PLANE_WITH_SOLOS),
        ("333444555666", Category.TRIO_CHAIN),
        ("333344", Category.FOUR_WITH_SOLOS),
    ],
)
def test_legal_leads(endgame, cards, category):
    assert Move.parse(cards).category == category
    assert Move.parse(cards) in endgame([cards + "B", "", ""], 0).legal_moves()


@pytest.mark.parametrize(
    ("cards", "reason"),
    [
        ("23456", "chains stop at the ace"),
        ("A2345", "chains stop at the ace"),
        ("AA2233", "chains stop at the ace"),
        ("AAA222", "chains stop at the ace"),
        ("34445555", "four of a kind carries"),
        ("33334444", "four of a kind carries"),
        ("33345", "a trio carries one solo or one pair"),
        ("333SB", "a trio carries one solo or one pair"),
        ("3456", "at least 5"),
        ("34568", "consecutive"),
        ("3334445", "a plane is"),
    ],
)
@pytest.mark.parametrize("preset", PRESETS)
def test_non_combinations_are_refused_with_a_reason(cards, reason, preset):
    with pytest.raises(InvalidMoveError, match=reason):
        Move.parse(cards, PRESETS[preset])


@pytest.mark.parametrize(
    ("cards", "allowed_by"),
    [
        ("666777SB", {"douzero", "botzone"}),
        ("3333SB", {"douzero", "botzone"}),
        ("33344455", {"standard", "douzero"}),
        ("333444555777", {"standard", "douzero"}),
        ("333344", {"standard", "douzero"}),
        ("3334445556667777", {"douzero"}),
    ],
)
@pytest.mark.parametrize("preset", PRESETS)
def test_presets_differ_on_kickers(endgame, cards, allowed_by, preset):
    legal = map(str, endgame([cards, "", ""], 0, rules=PRESETS[preset]).legal_moves())
    assert (cards in legal) == (preset in allowed_by)
    if preset not in allowed_by:
        with pytest.raises(InvalidMoveError, match="under these rules"):
            Move.parse(cards, PRESETS[preset])


def test_hands():
    hand = Hand.parse("k 10,3 3 dx")
    assert (str(hand), len(hand)) == ("33TKSB", 6)
    assert Hand.parse("3K") in hand
    assert Hand.parse("KK") not in hand
    assert hand - Hand.parse("3SB") + Hand.parse("4") == Hand.parse("34TK")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("3Z", "'Z' in '3Z' is not a card"),
        ("33333", "5 cards of rank 3"),
        ("3" * 16, "16 cards of rank 3"),
        ("SS", "2 cards of rank S; the deck has 1"),
        ("B" * 300, "300 cards of rank B"),
    ],
)
def test_impossible_hands_are_refused(text, message):
    with pytest.raises(InvalidCardsError, match=message):
        Hand.parse(text)


@pytest.mark.parametrize("packed", [-1, 5, 8, 9, 12, 15, 0xF0, 2 << 52, 1 << 60, 1 << 70])
def test_numbers_that_are_not_cards_are_refused(packed):
    with pytest.raises(InvalidCardsError):
        Hand(packed)
