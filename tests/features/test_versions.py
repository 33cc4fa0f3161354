import hashlib
import json

import numpy as np

from doudizhu import Game, Move, ViewBatch
from doudizhu.features.bids import dealt_hand_input
from doudizhu.features.kicker import kicker_input
from doudizhu.features.policy import policy_input
from doudizhu.features.selfplay.open_hands import OPEN_HANDS, OPEN_PLANS, open_hands_input
from doudizhu.features.selfplay.options import OPTION, POSITION, options_input
from doudizhu.game.packed.batch import LegalMoves


def test_the_features_of_version_1_are_those_of_the_release(random_states, unpacked):
    states = list(random_states(3))
    views, rows = (
        ViewBatch.of(*(state.view() for state in states)),
        np.array([s.row for s in states]),
    )
    trio = np.array([Move.parse("8883").action])
    critics, at_stake = open_hands_input(rows)
    positions, options, owners = options_input(views, LegalMoves.of(views))
    arrays = [
        *policy_input(views),
        *kicker_input(ViewBatch.of(Game().deal(seed=7).view()), trio, np.zeros(1, np.int64)),
        unpacked(positions, POSITION.size),
        unpacked(options, OPTION.size),
        owners,
        unpacked(critics, OPEN_PLANS.size)[:, : OPEN_HANDS.size],
        at_stake,
        dealt_hand_input(np.array([hand.packed for hand in states[0].deal.hands])),
    ]
    digest = hashlib.sha256(json.dumps([array.tolist() for array in arrays]).encode())
    assert digest.hexdigest()[:16] == "ae92892b35a18e22"
