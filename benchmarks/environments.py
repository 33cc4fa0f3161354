"""Our public environments beside DouZero's, in CPU time on one thread, as ratios within one run.

Every contestant builds an observation at each turn, and plays a random legal move.
"""

import random

import numpy as np
from douzero.env.env import Env

import doudizhu
from doudizhu.interop import pettingzoo_env
from measuring import best_rates, print_rates

GAMES = 4096


def vector_decisions(steps=100):
    env, rng = doudizhu.VectorEnv(GAMES, seed=0), np.random.default_rng(0)
    for _ in range(steps):
        env.observe()
        legal = env.legal_moves()
        env.step(legal.moves[rng.integers(legal.offsets[:-1], legal.offsets[1:])])
    return steps * GAMES


def douzero_decisions(count=2000):
    env = Env("adp")
    observation = env.reset()
    for _ in range(count):
        observation, _, is_over, _ = env.step(random.choice(observation["legal_actions"]))
        if is_over:
            observation = env.reset()
    return count


def pettingzoo_games(env, choose, games=100):
    """PettingZoo's usual loop. Returns the actions."""
    actions = []
    for game in range(games):
        env.reset(seed=game)
        for agent in env.agent_iter():
            observation, _, is_over, _, _ = env.last()
            if not is_over:
                actions.append(choose(agent, observation["action_mask"]))
            env.step(None if is_over else actions[-1])
    return actions


def main():
    env = pettingzoo_env()

    def sampled():
        return pettingzoo_games(env, lambda agent, mask: env.action_space(agent).sample(mask))

    def replayed(actions):
        given = iter(actions)
        return pettingzoo_games(env, lambda agent, mask: next(given))

    actions = sampled()
    jobs = {
        "VectorEnv": vector_decisions,
        "DouZero": douzero_decisions,
        "PettingZoo, sampling": lambda: len(sampled()),
        "PettingZoo, actions given": lambda: len(replayed(actions)),
    }
    ratios = [(name, "DouZero") for name in jobs if name != "DouZero"]
    print_rates(best_rates(jobs), "decisions a second", ratios)


if __name__ == "__main__":
    main()
