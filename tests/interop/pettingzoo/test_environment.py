import pytest
from pettingzoo.test import api_test, seed_test

from doudizhu import Game, IllegalMoveError, load_agent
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
