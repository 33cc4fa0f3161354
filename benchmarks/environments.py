"""Our public environments beside DouZero's, in CPU time on one thread, as ratios within one run.

    python benchmarks/environments.py [RELEASED]

Every contestant builds an observation at each turn, and plays a random legal move. RELEASED is a
checkout of the first release, whose PettingZoo environment then takes its turns in a subprocess.
Exits with 1 if a target is missed.
"""

import os
import random
import subprocess
import sys
import time

import numpy as np
from douzero.env.env import Env

import doudizhu
from doudizhu.interop import pettingzoo_env

ROUNDS = 5
GAMES = 4096
LOOPS = "PettingZoo, sampling", "PettingZoo, actions given"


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


def pettingzoo_rates(env):
    """With the action space's own sampling, and then the same games with their actions given."""
    started = time.process_time()
    actions = pettingzoo_games(env, lambda agent, mask: env.action_space(agent).sample(mask))
    halfway, given = time.process_time(), iter(actions)
    pettingzoo_games(env, lambda agent, mask: next(given))
    return len(actions) / (halfway - started), len(actions) / (time.process_time() - halfway)


def rate(job):
    started = time.process_time()
    return job() / (time.process_time() - started)


def one_round(env, released):
    rates = {"VectorEnv": rate(vector_decisions), "DouZero": rate(douzero_decisions)}
    rates |= zip(LOOPS, pettingzoo_rates(env), strict=True)
    if released:
        print(file=released.stdin, flush=True)
        theirs = map(float, released.stdout.readline().split())
        rates |= zip((f"released {loop}" for loop in LOOPS), theirs, strict=True)
    return rates


def main(checkout=None):
    env, released, comparisons = pettingzoo_env(), None, [("VectorEnv", "DouZero", 50)]
    if checkout:
        released = subprocess.Popen(
            [sys.executable, __file__, "--on-request"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": checkout},
            text=True,
        )
        print(f"The released package is {released.stdout.readline()}")
        comparisons += [(loop, f"released {loop}", 5) for loop in LOOPS]

    rounds = [one_round(env, released) for _ in range(ROUNDS)]
    rates = {name: max(one[name] for one in rounds) for name in rounds[0]}
    for name, best in rates.items():
        print(f"{name:<36}{best:>10,.0f} decisions a second")
    print()
    for ours, theirs, target in comparisons:
        print(
            f"{ours:<27}/ {theirs:<36}{rates[ours] / rates[theirs]:>6.1f} times (target {target})"
        )
    return int(any(rates[ours] < target * rates[theirs] for ours, theirs, target in comparisons))


def measure_on_request():
    env = pettingzoo_env()
    print(doudizhu.__file__, flush=True)
    for _ in sys.stdin:
        print(*pettingzoo_rates(env), flush=True)


if __name__ == "__main__":
    sys.exit(measure_on_request() if sys.argv[1:] == ["--on-request"] else main(*sys.argv[1:]))
