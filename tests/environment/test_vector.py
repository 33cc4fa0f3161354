import numpy as np
import pytest

from doudizhu import DoudizhuError, Game, Move, Rules, VectorEnv, encode_views, load_agent

GAMES = 4


def counts(cards):
    return [str(cards).count(rank) for rank in "3456789TJQKA2SB"]


@pytest.mark.parametrize("rules", [Rules(springs=True), Rules.preset("botzone")])
def test_every_row_follows_the_single_game_through_several_deals(rules):
    env, rng = VectorEnv(GAMES, rules=rules, seed=5), np.random.default_rng(0)
    indices = list(range(GAMES))
    states = [Game(rules).deal(5, index) for index in indices]
    while min(indices) < 2 * GAMES:
        views, legal = [state.view() for state in states], env.legal_moves()
        expected = [(row, move) for row, view in enumerate(views) for move in view.legal_moves()]
        assert list(
            zip(legal.games, legal.moves, legal.actions, legal.counts.tolist(), strict=True)
        ) == [(row, move.cards.packed, move.action, counts(move.cards)) for row, move in expected]
        assert all(map(np.array_equal, env.observe(), encode_views(views)))
        assert env.seats.tolist() == [state.seat for state in states]
        assert env.hidden_hands().tolist() == [
            [counts(state.hands[(state.seat + step) % 3]) for step in (1, 2)] for state in states
        ]
        chosen = rng.integers(legal.offsets[:-1], legal.offsets[1:])
        rewards, ended = env.step(legal.moves[chosen])
        for row, place in enumerate(chosen):
            state = states[row] = states[row].play(expected[place][1])
            assert ended[row] == state.is_over
            assert tuple(rewards[row]) == (state.scores() if state.is_over else (0, 0, 0))
            if state.is_over:
                indices[row] += GAMES
                states[row] = Game(rules).deal(5, indices[row])


def test_an_action_gets_its_lowest_kickers():
    env, rng, with_kickers = VectorEnv(50, seed=0), np.random.default_rng(0), 0
    for _ in range(12):
        actions = (env.observe().legal_mask * rng.random((50, 309))).argmax(axis=1)
        moves = env.moves_of(actions)
        for view, action, cards in zip(env.views(), actions, moves, strict=True):
            options = [move for move in view.legal_moves() if move.action == action]
            assert cards == min(move.cards.packed for move in options)
            with_kickers += len(options) > 1
        env.step(moves)
    assert with_kickers > 10


def test_a_reset_repeats_with_a_seed_and_only_then():
    env, agent = VectorEnv(GAMES, seed=1), load_agent("rules")
    first = env.observe().planes
    for _ in range(70):
        env.step(agent.act_batch(env.views(), np.random.default_rng(0)))
    env.reset(1)
    assert np.array_equal(env.observe().planes, first)
    env.reset()
    assert not np.array_equal(env.observe().planes, first)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda env, legal: env.step([*legal[:3], 0]), "game 3: the landlord .*cannot pass"),
        (lambda env, legal: env.step([*legal[:3], -7]), "game 3: "),
        (lambda env, legal: env.step(legal[:3]), r"4 games needs one move.*shape \[3\]"),
        (lambda env, legal: env.step(legal.astype(float)), "got float64"),
        (lambda env, legal: env.step([Move.parse("3")] * 4), "got object"),
        (lambda env, legal: env.moves_of([308] * 4), "game 0: action 308 is not in its legal_mask"),
        (lambda env, legal: env.moves_of([309] * 4), "action 309"),
        (lambda env, legal: env.moves_of([-1] * 4), "action -1"),
        (lambda env, legal: env.reset(-1), "seed"),
        (lambda env, legal: VectorEnv(0), "between 1 and 262,144"),
    ],
)
def test_a_refusal_changes_no_game(call, message):
    env = VectorEnv(GAMES, seed=0)
    before, legal = env.observe(), env.legal_moves()
    with pytest.raises(DoudizhuError, match=message):
        call(env, legal.moves[legal.offsets[:-1]])
    assert all(map(np.array_equal, env.observe(), before))
