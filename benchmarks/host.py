"""What self-play and search cost the host that feeds a GPU, on any machine with Linux or macOS.

Each job runs once with the real networks, whose answers are kept. It is then measured as it would
run beside a GPU that gives those answers at once, so the games are those of the included weights.
"""

import argparse
import ctypes
import itertools
import json
import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from types import SimpleNamespace

import numba
import numpy as np
import torch
from hydra import compose, initialize_config_dir
from numba.extending import intrinsic
from omegaconf import OmegaConf
from torch.utils._pytree import tree_leaves

from doudizhu import load_agent
from doudizhu.arena.play import map_batches, play_deals
from doudizhu.cli.hydra_apps import CONFIGS
from doudizhu.game.deal import Stream
from doudizhu.game.packed.batch import HAS_CHOICE, forced_moves
from doudizhu.game.rules import STANDARD
from doudizhu.models.device import mixed_precision_dtype
from doudizhu.models.evaluator import Evaluator
from doudizhu.training.selfplay.method import SelfPlay
from measuring import ROOT, SEED, print_header, print_row

CPU = torch.device("cpu")
ROUNDS, HORIZON = 3, 8  # of self-play: together about a game. A first round is not measured
SEARCH_DEALS = 50


class FixedAnswers:
    """Makes every `Evaluator` take the paths of CUDA, and counts the bytes that it would send."""

    def __init__(self):
        self.answers, self.sent = {}, []
        start, empty = Evaluator.__init__, torch.empty

        def as_for_cuda(evaluator, device, **options):
            start(evaluator, torch.device("cuda"))
            evaluator.dtype = torch.bfloat16

        def unpinned(*shape, pin_memory=False, **options):
            tensor = empty(*shape, **options)
            self.sent.append(tensor.nbytes if pin_memory else 0)
            return tensor

        Evaluator.__init__, Evaluator.forward = as_for_cuda, self.forward
        torch.empty, torch.cuda.set_device = unpinned, lambda _: None

    def forward(self, network, *inputs):
        first_bytes = ctypes.string_at(inputs[0].data_ptr(), min(inputs[0].nbytes, 8192))
        key = getattr(network, "__name__", type(network)), inputs[-1].shape, hash(first_bytes)
        if key not in self.answers:
            with torch.autocast("cpu", enabled=bool(mixed_precision_dtype(CPU))):
                self.answers[key] = network(*inputs)
        return self.answers[key]


@intrinsic
def pointer_to(_, address):
    kind = numba.types.CPointer(numba.int64)
    return kind(address), lambda context, builder, _, arguments: builder.inttoptr(
        arguments[0], context.get_value_type(kind)
    )


class GilSampler:
    """At each tick of the process's CPU clock, notes whether the running thread holds the GIL.

    The signal's handler is compiled, since one in Python would first wait for the GIL.
    """

    def __init__(self):
        self.ticks = np.zeros(2, np.int64)  # without it, and with it
        holds_gil = ctypes.cast(ctypes.pythonapi.PyGILState_Check, ctypes.CFUNCTYPE(ctypes.c_int))
        address = self.ticks.ctypes.data

        @numba.cfunc("void(intc)")
        def count(_):
            pointer_to(address)[holds_gil()] += 1

        self._handler = count
        ctypes.CDLL(None).signal(int(signal.SIGPROF), count.ctypes)
        signal.setitimer(signal.ITIMER_PROF, 0.001, 0.001)

    def close(self):
        """Before `ticks` is freed, since the handler writes to it."""
        signal.setitimer(signal.ITIMER_PROF, 0)


class Meter:
    """Sums over the stretches that it is asked to measure."""

    def __init__(self, sampler, device):
        self._sampler, self._device, self.totals = sampler, device, np.zeros(5)

    @contextmanager
    def measuring(self):
        self.totals -= self._readings()
        yield
        self.totals += self._readings()

    def figures(self, count):
        cpu, wall, staged, free, held = self.totals / count
        return {"cpu": cpu, "gil": cpu * held / (free + held), "bytes": staged, "wall": wall}

    def _readings(self):
        staged = sum(self._device.sent)
        return [time.process_time(), time.perf_counter(), staged, *self._sampler.ticks]


def self_play(meter, workers, tables):
    """With a GPU's default of 1.5 samples learned for each decision. Returns the decisions."""
    sizes = f"selfplay.tables={tables}", f"selfplay.horizon={HORIZON}"
    sizes += f"batch_size={tables * HORIZON // 2}", "selfplay.steps_per_round=3"
    with initialize_config_dir(str(CONFIGS), version_base="1.3"):
        settings = ["method=selfplay", "init=selfplay", "device=cpu", f"workers={workers}", *sizes]
        config = OmegaConf.to_object(compose("train", settings))
    model, evaluator = load_agent("selfplay", device="cpu").model, Evaluator(CPU)
    learner = SimpleNamespace(evaluator=evaluator, steps=0, share_done=0.0)
    steps = config.selfplay.steps_per_round
    with closing(SelfPlay(model, model.critic, config).batches(learner)) as batches:
        list(itertools.islice(batches, steps))
        with meter.measuring():
            for batch in itertools.islice(batches, ROUNDS * steps):
                # The loss would stage these.
                evaluator.stage(*(one for one in tree_leaves(batch) if type(one) is np.ndarray))
    return ROUNDS * tables * HORIZON


def search(meter, workers, tables):
    """Against `rules`, on both sides of each deal. Returns the choices."""
    agent, rules, choices = load_agent("search", device="cpu"), load_agent("rules"), []

    def act_batch(views, rng):
        choices.append(np.count_nonzero(forced_moves(views) == HAS_CHOICE))
        return agent.act_batch(views, rng)

    def play(batch):
        """Each worker gets the same deals, which spares the real networks a second run."""
        ours, first = SimpleNamespace(act_batch=act_batch), batch.start % SEARCH_DEALS
        for players in ([ours, rules, rules], [rules, ours, ours]):
            play_deals(players, STANDARD, Stream.EVALUATION, SEED, range(first, first + len(batch)))

    with meter.measuring():
        list(map_batches(play, range(workers * SEARCH_DEALS), agent.deals_per_batch, workers))
    return int(sum(choices))


JOBS = {
    "selfplay": (self_play, "A decision of self-play"),
    "search": (search, "A choice of search"),
}


def serve(tables):
    """Answers each line that names a job and a number of workers with the job's figures."""
    torch.set_num_threads(1)
    device = FixedAnswers()
    with closing(GilSampler()) as sampler:
        for name, workers in map(str.split, sys.stdin):
            meter = Meter(sampler, device)
            print(json.dumps(meter.figures(JOBS[name][0](meter, int(workers), tables))), flush=True)


@contextmanager
def checkout(folder, tables):
    """A function that runs a job on the code in `folder`, in a process of its own."""
    command = sys.executable, __file__, "--serve", f"--tables={tables}"
    variables = os.environ | {"PYTHONPATH": str(folder.resolve())}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=variables, **pipes) as process:

        def run(job, workers):
            print(job, workers, file=process.stdin, flush=True)
            return json.loads(process.stdout.readline() or sys.exit(f"{job} failed in {folder}"))

        yield run


def compare(job, checkouts, workers, repeats):
    """The checkouts take turns, so that a busy moment on the machine counts against both."""
    for run in checkouts:
        run(job, 1)  # with the real networks
    runs = [
        [[run(job, count) for run in checkouts] for count in (1, workers)] for _ in range(repeats)
    ]

    def means(figure, place=0):
        return np.mean([[one[figure] for one in turn[place]] for turn in runs], axis=0)

    print()
    print_header(JOBS[job][1], *["This code", "Baseline", "Ratio"][: 2 * len(checkouts) - 1])
    for title, values in {
        "CPU time, µs": 1e6 * means("cpu"),
        "Under the GIL, µs": 1e6 * means("gil"),
        "To the device, kB": means("bytes") / 1e3,
        f"Speed of {workers} workers, against one": means("wall") / means("wall", 1),
    }.items():
        print_row(title, *(f"{value:,.2f}" for value in (*values, *values[0] / values[1:])))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baseline", type=Path, help="the folder of a checkout to compare with")
    parser.add_argument("--only", choices=JOBS)
    parser.add_argument("--tables", type=int, default=16_384, help="of self-play")
    parser.add_argument("--workers", type=int, default=2, help="to compare with one")
    parser.add_argument("--repeats", type=int, default=2)
    parser.add_argument("--serve", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.serve:
        return serve(options.tables)
    if options.baseline and not (options.baseline / "doudizhu").is_dir():
        parser.error(f"{options.baseline} is not a checkout: it has no folder doudizhu")
    with ExitStack() as stack:
        folders = filter(None, (ROOT, options.baseline))
        checkouts = [stack.enter_context(checkout(one, options.tables)) for one in folders]
        for job in [options.only] if options.only else JOBS:
            compare(job, checkouts, options.workers, options.repeats)
    print(f"\n{os.cpu_count()} cores, with a load of {os.getloadavg()[1]:.1f} over five minutes.")
    return None


if __name__ == "__main__":
    main()
