"""Whether the input pipeline of supervised training can keep a GPU busy, at the paper's scale.

It draws batches from a store of 8 million games, on one thread and with no network, in turns with
the bare planes kernel. Needs Linux's /proc. Exits with 1 if a target is missed.
"""

import argparse
import itertools
import re
import sys
import tempfile
import time
from pathlib import Path

import torch
from hydra import compose, initialize_config_dir
from omegaconf import OmegaConf

from doudizhu.arena.generate import generate_games
from doudizhu.cli.hydra_apps import CONFIGS
from doudizhu.datasets.sampler import TurnSampler
from doudizhu.datasets.samples import Games, Selection
from doudizhu.features.policy import policy_input
from doudizhu.models.evaluator import Evaluator
from doudizhu.records.formats.store import map_store, pack, write_rows
from doudizhu.training.supervised.planes import Batches

DISTINCT_GAMES = 100_000
READY_BATCHES = 10  # of views for the bare kernel, which would be flattered by one batch alone
ROUNDS, BATCHES_PER_ROUND = 10, 40
LEAST_RATIO, MOST_GROWTH = 0.5, 1.05


def anonymous_megabytes():
    return int(re.search(r"RssAnon:\s+(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def measure(rows, config):
    """Samples a second of each contestant's best round, and the memory after each round."""
    games = Games(rows)
    batches = map(Batches(games, config, Evaluator(torch.device("cpu"))).at, itertools.count())
    sampler, places = TurnSampler(games, Selection(), with_kickers=False), range(config.batch_size)
    views = itertools.cycle([sampler.sample(key, places).views for key in range(READY_BATCHES)])
    jobs = {"pipeline": lambda: next(batches), "planes kernel": lambda: policy_input(next(views))}
    rates, memory = dict.fromkeys(jobs, 0.0), []
    for _ in range(ROUNDS):
        for name, job in jobs.items():
            started = time.process_time()
            for _ in range(BATCHES_PER_ROUND):
                job()
            seconds = time.process_time() - started
            rates[name] = max(rates[name], BATCHES_PER_ROUND * config.batch_size / seconds)
        memory.append(anonymous_megabytes())
    return rates, memory


def main(folder):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=8_000_000)
    copies = max(parser.parse_args().games // DISTINCT_GAMES, 1)
    with initialize_config_dir(str(CONFIGS), version_base="1.3"):
        config = OmegaConf.to_object(compose("train", ["model=paper", "device=cuda"]))
    # Repeated games cost as much to fetch and replay as distinct ones, and are far quicker to make.
    rows = pack(list(generate_games("rules", DISTINCT_GAMES, seed=0)))
    write_rows([rows], folder / "small.ddz")
    write_rows([rows] * copies, folder / "large.ddz")

    _, small = measure(map_store(folder / "small.ddz"), config)
    rates, large = measure(map_store(folder / "large.ddz"), config)
    ratio, growth = rates["pipeline"] / rates["planes kernel"], max(large) / max(small)
    print(f"{copies * DISTINCT_GAMES:,} games, batches of {config.batch_size:,} and their kickers")
    for name, rate in rates.items():
        print(f"{name:<16}{rate:>12,.0f} samples a second")
    print(f"ratio {ratio:.2f} (target {LEAST_RATIO})")
    print(f"memory outside the store: {max(large):.0f} MB, {growth:.2f} times the small store's")
    return int(ratio < LEAST_RATIO or growth > MOST_GROWTH)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        sys.exit(main(Path(scratch)))
