import functools
import random
from collections import Counter

import numpy as np
import pytest

from doudizhu import Hand
from doudizhu.game.packed.actions import NUM_ACTIONS
from doudizhu.tactics.splitting import BRANCH, MAX_BRANCHES, split_cost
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
