import numpy as np
import pytest

from doudizhu import Deal, DoudizhuError, Move, Rules, State
from doudizhu.game.deal import Stream, shuffled_deals
from doudizhu.game.packed.batch import GameBatch


def test_a_batch_plays_like_single_states_whichever_games_move():
    deals = shuffled_deals(Stream.PLAY, 3, range(20))
    batch, rng = GameBatch.dealt(deals, Rules()), np.random.default_rng(0)
    states = [State(Deal.from_row(row)) for row in deals]
    while running := [game for game, state in enumerate(states) if not state.is_over]:
        games, moves = rng.permutation(running)[: len(running) // 2 + 1], []
        legal = batch.take(games).legal()
        for place, (game, view) in enumerate(zip(games, batch.views(games), strict=True)):
            assert view.row == states[game].view().row
            cards = [move.cards.packed for move in view.legal_moves()]
            assert legal.moves[legal.games == place].tolist() == cards
            moves.append(rng.choice(cards))
            states[game] = states[game].play(Move.from_packed(int(moves[-1])))
        expected = [states[game].scores()[0] if states[game].is_over else 0 for game in games]
        assert batch.step(moves, games).tolist() == expected
    batch.reset(np.array([4]), GameBatch.dealt(deals, Rules()))
    assert batch.states["hands"][4].tolist() == [h.packed for h in State(states[0].deal).hands]


def test_a_batch_refuses_all_moves_if_one_is_illegal():
    batch = GameBatch.dealt(shuffled_deals(Stream.PLAY, 3, range(2)), Rules())
    legal = next(iter(batch.views())).legal_moves()[0].cards.packed
    for moves in ([legal, 0], [legal, -1], [legal, 15], [legal]):
        with pytest.raises(DoudizhuError):
            batch.step(moves)
    assert batch.views().rows["turn"].tolist() == [0, 0]
