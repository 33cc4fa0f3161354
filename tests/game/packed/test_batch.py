import numpy as np
import pytest

from doudizhu import Deal, DoudizhuError, Rules, State
from doudizhu.game.deal import Stream, shuffled_deals
from doudizhu.game.packed.batch import GameBatch


def test_a_batch_plays_like_single_states():
    deals = shuffled_deals(Stream.PLAY, 3, range(20))
    batch, rng = GameBatch(deals, Rules()), np.random.default_rng(0)
    states = [State(Deal.from_row(row)) for row in deals]
    while not batch.is_over:
        running = [game for game, state in enumerate(states) if not state.is_over]
        moves = []
        for game, view in zip(running, batch.views(), strict=True):
            assert view.row == states[game].view().row
            moves.append(rng.choice(view.legal_moves()))
            states[game] = states[game].play(moves[-1])
        batch.play([move.cards.packed for move in moves])
    assert batch.landlord_scores().tolist() == [state.scores()[0] for state in states]


def test_a_batch_refuses_all_moves_if_one_is_illegal():
    batch = GameBatch(shuffled_deals(Stream.PLAY, 3, range(2)), Rules())
    legal = next(iter(batch.views())).legal_moves()[0].cards.packed
    for moves in ([legal, 0], [legal, -1], [legal, 15], [legal]):
        with pytest.raises(DoudizhuError):
            batch.play(moves)
    assert batch.views().rows["turn"].tolist() == [0, 0]
