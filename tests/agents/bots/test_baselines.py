from collections import Counter

import numpy as np
import pytest

from doudizhu import ViewBatch, load_agent


def test_random_plays_every_legal_move_equally_often(endgame):
    view = endgame(["3344", "5", "6"], 0)
    moves = load_agent("random").act_batch(ViewBatch.of(*[view] * 4000), np.random.default_rng(0))
    counts = Counter(moves.tolist())
    assert len(counts) == 4
    assert all(900 < count < 1100 for count in counts.values())


@pytest.mark.parametrize(
    ("to_beat", "expected"), [(None, "4"), ("5", "6"), ("55", "66"), ("22", "9999"), ("SB", "pass")]
)
def test_greedy_plays_the_smallest_move_that_fits(endgame, to_beat, expected):
    view = endgame(["4669999K", "3", "3"], 0, to_beat, played_by=2)
    assert str(load_agent("greedy").act(view)) == expected
