import copy

import numpy as np
import pytest
from gymnasium.spaces import Discrete
from pettingzoo.test import api_test, seed_test

from doudizhu import Game, IllegalMoveError, encode_views, load_agent
from doudizhu.interop import pettingzoo_env


@pytest.mark.filterwarnings("ignore::UserWarning")  # its advice against dictionary observations
def test_pettingzoos_own_tests():
    api_test(pettingzoo_env(render_mode="ansi"), num_cycles=100)
    seed_test(pettingzoo_env, num_cycles=50)


def test_a_game_follows_the_engine_and_pays_its_scores():
    env, state, bot, rewards = pettingzoo_env(), Game().deal(seed=3), load_agent("rules"), {}
    env.reset(seed=3)
    assert len(env.moves) == 27_472
    with pytest.raises(IllegalMoveError, match="cannot pass"):
        env.step(len(env.moves) - 1)
    for agent in env.agent_iter():
        observation, rewards[agent], is_over, _, _ = env.last()
        allowed = [env.moves[index] for index in observation["action_mask"].nonzero()[0]]
        assert set(allowed) == set(state.view().legal_moves())
        if is_over:
            env.step(None)
        else:
            state = state.play(bot.act(state.view()))
            env.step(env.moves.index(state.moves[-1]))
    assert tuple(rewards[agent] for agent in env.possible_agents) == state.scores()


def test_every_seat_observes_its_latest_turn_also_in_a_copy():
    env, state, bot = pettingzoo_env(render_mode="ansi"), Game().deal(4, 1), load_agent("rules")
    env.reset(seed=4)
    env.reset()
    latest = [np.zeros(6097)] * 3
    for turn in range(10):
        latest[state.seat] = np.append(*encode_views(state.view())[:2])
        for seat, agent in enumerate(env.possible_agents):
            observation = env.observe(agent)
            assert (observation["observation"] == latest[seat]).all()
            assert observation["action_mask"].any() == (seat == state.seat)
        assert f"up peasant: {state.hands[2]}\n" in env.render()
        state = state.play(bot.act(state.view()))
        if turn == 4:
            env = copy.deepcopy(env, {id(env.moves): env.moves})
        env.step(env.moves.index(state.moves[-1]))


def test_the_action_space_draws_what_gymnasiums_draws():
    ours = pettingzoo_env().action_space("landlord_0")
    theirs, rng = Discrete(ours.n, seed=5), np.random.default_rng(0)
    ours.seed(5)
    for share in [0, 0.0001, 0.001, 0.5] * 5:
        mask = (rng.random(ours.n) < share).astype(np.int8)
        assert (ours.sample(mask), ours.sample()) == (theirs.sample(mask), theirs.sample())
    with pytest.raises(AssertionError, match="0 or 1"):
        ours.sample(2 * mask)


def test_nothing_can_be_read_before_a_reset():
    with pytest.raises(AttributeError, match="before reset"):
        pettingzoo_env().last()
