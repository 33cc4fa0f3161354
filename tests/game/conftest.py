import numpy as np
import pytest

from doudizhu.game.packed.actions import PASS
from doudizhu.game.packed.combinations import MOVE, legal_moves
from doudizhu.game.packed.engine import FULL_DECK


@pytest.fixture(scope="session")
def every_move():
    """The packed cards and the action of each move that the rules allow."""

    def generate(rules):
        moves = np.empty(40_000, MOVE)
        return moves[: legal_moves(FULL_DECK, PASS, rules.kicker_flags, moves)].tolist()

    return generate
