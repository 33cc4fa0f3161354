"""Choosing how many CPU threads train fastest, as the machine's load changes.

The threads of an operation wait for each other by spinning. So if another program holds a core,
all cores together are several times slower than one. Waiting by sleep is no cure: it can halve an
idle machine's speed.
"""

import os
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager

import torch

from doudizhu.training.config import TrainConfig

_SECONDS_TIMED = 0.4
_SECONDS_BETWEEN_TRIALS = 10.0
_CYCLES_BETWEEN_TRIALS = 30  # at least, since a trial takes two cycles for each count
_CLEARLY_SLOWER = 0.65


@contextmanager
def tuned_threads(config: TrainConfig, device: torch.device) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with the training clock after each step.

    A run by `steps` keeps its count, since another would round differently and so not repeat.
    So does a compiled one, which would compile again for each count.
    """
    most = torch.get_num_threads()
    is_fixed = config.steps or config.compile or "OMP_NUM_THREADS" in os.environ
    if device.type != "cpu" or most == 1 or is_fixed:
        yield lambda _: None
        return
    tuner = _tune(most, config.selfplay.steps_per_round if config.method == "selfplay" else 1)
    next(tuner)
    try:
        yield tuner.send
    finally:
        torch.set_num_threads(most)


def _tune(most: int, steps_per_cycle: int) -> Generator[None, float, None]:
    """Now and then, time fewer and fewer threads, and keep the fastest count.

    Steps are timed in whole cycles, since in self-play only the first of each collects a rollout.
    """
    halvings = (most >> shift for shift in range(most.bit_length()))
    counts = sorted({most - 1, *halvings}, reverse=True)
    while True:
        rates: dict[int, float] = {}
        for count in counts:
            rates[count] = yield from _rate(count, steps_per_cycle, _SECONDS_TIMED)
            if rates[count] < _CLEARLY_SLOWER * max(rates.values()):
                break
        fastest = max(rates, key=rates.__getitem__)
        seconds = max(_SECONDS_BETWEEN_TRIALS, _CYCLES_BETWEEN_TRIALS / rates[fastest])
        yield from _rate(fastest, steps_per_cycle, seconds)


def _rate(threads: int, steps_per_cycle: int, seconds: float) -> Generator[None, float, float]:
    """Cycles a second, but for the first: after a change, oneDNN compiles its kernels again."""
    if threads != torch.get_num_threads():
        torch.set_num_threads(threads)
    times: list[float] = []
    while len(times) < 2 or times[-1] - times[0] < seconds:
        for _ in range(steps_per_cycle):
            now = yield
        times.append(now)
    return (len(times) - 1) / (times[-1] - times[0])
