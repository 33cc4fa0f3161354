import functools
import random
from collections import Counter

import numpy as np
import pytest

from doudizhu import Hand, Move
from doudizhu.game.packed.actions import ACTIONS, NUM_ACTIONS
from doudizhu.tactics.splitting import BRANCH, MAX_BRANCHES, cheapest_split, count_plays, split_cost
from doudizhu.tactics.threats import NUM_GROUP_SHAPES, count_beaters, find_tops
from tests import reference  # noqa: TID251


def fewest_plays(hand):
    return split_cost(hand.packed, np.ones(NUM_ACTIONS), np.empty(MAX_BRANCHES, BRANCH))


@pytest.mark.parametrize(
    ("hand", "plays"),
    [("", 0), ("3", 1), ("SB", 1), ("34567789TJ", 2), ("33344456", 1), ("3344556789TJJJK", 3)],
)
def test_fewest_plays(hand, plays):
    assert fewest_plays(Hand.parse(hand)) == plays


def test_splitting_is_all_but_optimal():
    @functools.cache
    def optimum(hand):
        moves = (move for move in reference.leads(hand) if hand[0] in move)
        return 1 + min(optimum(reference.remove(hand, move)) for move in moves) if hand else 0

    rng, excess = random.Random(0), []
    for _ in range(200):
        hand = reference.ordered(rng.sample(reference.DECK[:36], 13))
        if max(Counter(hand).values()) < 4:  # the split keeps bombs whole on purpose
            excess.append(fewest_plays(Hand.parse(hand)) - optimum(hand))
    assert set(excess) <= {0, 1}
    assert sum(excess) <= 0.05 * len(excess)


@pytest.mark.parametrize(
    ("hand", "dear", "plays"),
    [
        ("3456778SB", "", {"345678", "7", "SB"}),
        ("33344459KK2222", "", {"333444", "KK", "2222"}),  # the plane carries the 5 and the 9
        ("3345678", "345678", {"33", "45678"}),
        ("3345678", "45678", {"3", "345678"}),
    ],
)
def test_the_cheapest_split_lists_its_plays(hand, dear, plays):
    costs, found = np.ones(NUM_ACTIONS), np.empty(20, np.int64)
    costs[Move.parse(dear or "pass").action] = 1.5
    count = cheapest_split(Hand.parse(hand).packed, costs, np.empty(MAX_BRANCHES, BRANCH), found)
    assert {str(Hand(int(group))) for group in ACTIONS.main_group[found[:count]]} == plays


def test_counting_plays_agrees_with_adding_up_costs():
    rng, stack = random.Random(0), np.empty(MAX_BRANCHES, BRANCH)
    tops = np.empty(NUM_GROUP_SHAPES, np.uint8)
    for _ in range(500):
        cards = rng.sample(reference.DECK[rng.choice([0, 18]) :], 36)
        hand, rival = (
            Hand.parse(reference.ordered(one[: rng.randint(1, 18)])) for one in (cards, cards[18:])
        )
        find_tops(rival.packed, len(rival), tops)
        beaten = np.array(
            [count_beaters(rival.packed, one) > 0 for one in range(NUM_ACTIONS)], float
        )
        expected = fewest_plays(hand), split_cost(hand.packed, beaten, stack)
        assert count_plays(hand.packed, tops, stack) == expected
