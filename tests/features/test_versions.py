import hashlib
import json

import numpy as np

from doudizhu import Game, Move, ViewBatch
from doudizhu.features.bids import dealt_hand_input
from doudizhu.features.kicker import kicker_input
from doudizhu.features.policy import policy_input
from doudizhu.features.selfplay.hidden_hands import hidden_hands_input
from doudizhu.features.selfplay.open_hands import open_hands_input
from doudizhu.features.selfplay.options import LegalMoves, options_input


def test_the_features_of_version_1_are_those_of_the_release(random_states):
    states = list(random_states(3))
    views, rows = (
        ViewBatch.of(*(state.view() for state in states)),
        np.array([s.row for s in states]),
    )
    next_hands = np.array([[state.hands[(state.seat + 1) % 3].packed] for state in states])
    trio = np.array([Move.parse("8883").action])
    arrays = [
        *policy_input(views),
        *kicker_input(ViewBatch.of(Game().deal(seed=7).view()), trio, np.zeros(1, np.int64)),
        *options_input(views, LegalMoves.of(views)),
        *open_hands_input(rows),
        *hidden_hands_input(views, next_hands),
        dealt_hand_input(np.array([hand.packed for hand in states[0].deal.hands])),
    ]
    digest = hashlib.sha256(json.dumps([array.tolist() for array in arrays]).encode())
    assert digest.hexdigest()[:16] == "7813ba994b4d0ca9"
