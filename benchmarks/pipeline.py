"""Whether the input pipeline of supervised training can keep a GPU busy, at the paper's scale.

It draws batches from a store of 8 million games, on one thread and with no network, in turns with
the bare planes kernel. Needs Linux's /proc.
"""

import argparse
import itertools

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
from measuring import anonymous_megabytes, best_rates, print_rates, scratch_folder

DISTINCT_GAMES = 100_000
READY_BATCHES = 10  # of views for the bare kernel, which would be flattered by one batch alone
ROUNDS, BATCHES_PER_ROUND = 10, 40


def measure(rows, config):
    """Samples a second of each contestant's best round, and the most memory after a round."""
    games = Games(rows)
    batches = map(Batches(games, config, Evaluator(torch.device("cpu"))).at, itertools.count())
    sampler, places = TurnSampler(games, Selection(), with_kickers=False), range(config.batch_size)
    views = itertools.cycle([sampler.sample(key, places).views for key in range(READY_BATCHES)])
    memory = []

    def one_round(make_batch):
        for _ in range(BATCHES_PER_ROUND):
            make_batch()
        memory.append(anonymous_megabytes())
        return BATCHES_PER_ROUND * config.batch_size

    jobs = {
        "pipeline": lambda: one_round(lambda: next(batches)),
        "planes kernel": lambda: one_round(lambda: policy_input(next(views))),
    }
    return best_rates(jobs, ROUNDS), max(memory)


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
    print(f"{copies * DISTINCT_GAMES:,} games, batches of {config.batch_size:,} and their kickers")
    print_rates(rates, "samples a second", [("pipeline", "planes kernel")])
    print(f"memory outside the store: {large:.0f} MB, {large / small:.2f} times the small store's")


if __name__ == "__main__":
    with scratch_folder() as scratch:
        main(scratch)
