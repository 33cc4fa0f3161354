"""Proves the GPU paths on this machine in a few minutes, and prints a table for docs/results.md.

On a CPU the same checks run small. Exits with 1 if one fails. The runs' own messages go to standard
error, so `> FILE` keeps the table alone.
"""

import argparse
import contextlib
import json
import multiprocessing
import os
import re
import subprocess
import sys
import threading
import time
import traceback
from functools import partial
from pathlib import Path

import numpy as np
import torch

from doudizhu import DoudizhuError, ViewBatch, load_agent, read_records
from doudizhu.cli.main import main as doudizhu
from doudizhu.models.device import describe_device, pick_device
from doudizhu.models.tensor_file import load_tensors
from measuring import curves, print_header, print_row, scratch_folder

FEW_TESTS = "checks=1 check_deals=10 final_deals=10 test_games=10 opponent=rules"
METHODS = {
    "supervised": "records=games.ddz",
    "selfplay": "method=selfplay selfplay.tables=64 batch_size=128",
    "distill": "method=distill init=deeprocket batch_size=32",
    "bidding": "method=bidding",
}
COMPILED = {"supervised": "loss/policy", "selfplay": "policy/entropy"}
TIMED = {
    "compact": "records=games.ddz",
    "paper": "records=games.ddz model=paper",
    "paper, compiled": "records=games.ddz model=paper compile=true",
    "self-play": "method=selfplay",
    "`recipe=strong`": "recipe=strong",
}
TIMED_ON_A_CPU = "compact", "paper", "self-play"
PAPERS_SAMPLES = 80e6
SMALL_COMPACT = "model.width=8 model.depth=1 model.kicker_width=8 model.kicker_depth=1"
SMALL_PAPER = "model.width=8 model.kicker_width=8 batch_size=32"


class Proof:
    """Each check returns its result in words, or raises."""

    def __init__(self, device):
        self.device, self.is_small = device, device.type == "cpu"
        games = 500 if self.is_small else 100_000
        run(f"records generate --agent rules --games {games} --out games.ddz")

    def checks(self):
        compiled = ["supervised"] if self.is_small else COMPILED
        return {
            **{f"`method={one}`, killed": partial(self.kill_and_resume, one) for one in METHODS},
            **{
                f"`{one}` against the CPU": partial(self.agreement, one)
                for one in ("deeprocket", "selfplay")
            },
            "`selfplay` against `deeprocket`": self.match,
            **{f"`method={one} compile=true`": partial(self.compiled, one) for one in compiled},
        }

    def timings(self):
        names = TIMED_ON_A_CPU if self.is_small else TIMED
        return {f"Training, {name}": partial(self.throughput, name) for name in names}

    def settings(self, method):
        shape = SMALL_COMPACT if self.is_small and method == "supervised" else ""
        return f"{METHODS[method]} {shape} {FEW_TESTS} device={self.device}"

    def kill_and_resume(self, method):
        settings = f"{self.settings(method)} checkpoint_seconds=0.2"
        # Neither CUDA nor OpenMP's threads survive a fork.
        process = multiprocessing.get_context("spawn").Process(
            target=run, args=[f"train {settings} out={method}"]
        )
        process.start()
        while process.is_alive() and not Path(method, "checkpoint.safetensors").exists():
            time.sleep(0.05)
        assert process.is_alive(), "training ended by itself"
        process.kill()
        process.join()
        saved = checkpoint_step(method)
        run(f"train resume={method} steps={saved + 5}")
        assert checkpoint_step(method) == curves(method)["arena/wp"][-1].step == saved + 5
        return f"resumed at step {saved:,}"

    def compiled(self, method):
        """A run by steps depends on nothing but the seed, so compiling must not change its loss.

        Six steps take in two rollouts, and so the second compilation for sizes that vary. Small, it
        traces the graphs but builds no C++ from them: that takes minutes, and a GPU runs none.
        """
        tag, values = COMPILED[method], []
        with torch.compiler.set_stance(force_backend="aot_eager" if self.is_small else None):
            for compiles in ("false", "true"):
                settings, out = self.settings(method), f"{method}_compile_{compiles}"
                run(f"train {settings} steps=6 compile={compiles} out={out}")
                values.append(curves(out)[tag][-1].value)
        assert abs(values[1] - values[0]) < 0.1 * values[0], values
        traced = ", traced only" if self.is_small else ""
        return f"`{tag}` at step 6 is {values[1]:.3f}{traced}, and {values[0]:.3f} without"

    def agreement(self, name):
        games = read_records("games.ddz")
        records = [next(games) for _ in range(5 if self.is_small else 100)]
        views = ViewBatch.of(
            *(one.state(turn).view() for one in records for turn in range(len(one.moves)))
        )
        ours, theirs = (
            np.exp(load_agent(name, device=device).move_probabilities(views).log_probabilities)
            for device in ("cpu", str(self.device))
        )
        gap = np.abs(ours - theirs).max()
        assert gap < 0.05, gap
        return f"probabilities differ by at most {gap:.1e} in {len(views):,} views"

    def match(self):
        deals, started = 100 if self.is_small else 5000, time.perf_counter()
        run(f"evaluate agent=selfplay opponent=deeprocket deals={deals} device={self.device} out=m")
        result = json.loads(Path("m/result.json").read_text())
        low, high = result["wp_ci"]
        assert low - 0.02 < 0.53 < high + 0.02, result["wp_ci"]  # as on a CPU
        return f"WP {result['wp']:.3f} on {deals:,} deals, in {time.perf_counter() - started:.0f} s"

    def throughput(self, name):
        """Over the second half of a run, after the device has warmed up."""
        settings = f"{TIMED[name]} {FEW_TESTS} device={self.device}"
        out = "timed_" + re.sub(r"\W+", "_", name)
        if self.is_small and name == "paper":
            settings += f" {SMALL_PAPER}"
        with sampled_utilisation(self.device) as samples:
            run(f"train {settings} minutes={0.03 if self.is_small else 0.25} out={out}")
        config = json.loads(Path(out, "run.json").read_text())["config"]
        logged = curves(out)["speed/samples_per_second"]
        first, last = logged[(len(logged) - 1) // 2], logged[-1]
        steps = last.value / config["batch_size"]  # over the whole run, if it logged only once
        if last.step > first.step:
            steps = (last.step - first.step) / (last.wall_time - first.wall_time)
        shares = [share for at, share in samples if first.wall_time < at <= last.wall_time]
        busy = f"{np.mean(shares):.0%} busy" if shares else "utilisation unknown"
        if config["method"] == "selfplay":
            rollout = config["selfplay"]
            rate = steps / rollout["steps_per_round"] * rollout["tables"] * rollout["horizon"]
            speed = f"{rate:,.0f} decisions a second"
        else:
            rate = steps * config["batch_size"]
            hours = PAPERS_SAMPLES / rate / 3600
            speed = f"{rate:,.0f} samples a second, so the paper's 80 million in {hours:,.2f} hours"
        return f"{speed}; {busy}"


def run(command):
    """In this process, to save starting torch each time. Standard output is kept for the table."""
    sys.argv = ["doudizhu", *command.split()]
    try:
        with contextlib.redirect_stdout(sys.stderr):
            doudizhu()
    except SystemExit as exit_:
        if exit_.code:
            raise RuntimeError(f"doudizhu {command}: {exit_.code}") from None


def checkpoint_step(folder):
    return load_tensors(Path(folder, "checkpoint.safetensors"), ["checkpoint"], "one")[1]["steps"]


@contextlib.contextmanager
def sampled_utilisation(device):
    """A list that fills with pairs of a time and the share of the device that was busy."""
    samples, stop = [], threading.Event()

    def sample():
        # nvidia-smi may be missing, or may answer [N/A].
        with contextlib.suppress(OSError, subprocess.CalledProcessError, ValueError):
            while not stop.is_set():
                share = gpu_utilisation(device) if device.type == "cuda" else cpu_utilisation()
                samples.append((time.time(), share))

    thread = threading.Thread(target=sample)
    thread.start()
    try:
        yield samples
    finally:
        stop.set()
        thread.join()


def gpu_utilisation(device):
    time.sleep(0.5)
    card = f"--id=GPU-{torch.cuda.get_device_properties(device).uuid}"
    query = ["nvidia-smi", card, "--query-gpu=utilization.gpu", "--format=csv,noheader,nounits"]
    return float(subprocess.run(query, capture_output=True, text=True, check=True).stdout) / 100


def cpu_utilisation():
    worked, started = time.process_time(), time.perf_counter()
    time.sleep(0.2)
    return (time.process_time() - worked) / (time.perf_counter() - started) / os.cpu_count()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--device", default="auto", help="cuda, cuda:N, mps, or cpu for a small run"
    )
    parser.add_argument("--only", choices=["checks", "speed"], help="speed needs an idle machine")
    options = parser.parse_args()
    try:
        device = pick_device(options.device)
    except DoudizhuError as error:
        return f"Error: {error}"
    started, proof, failures = time.perf_counter(), Proof(device), 0
    parts = {"checks": proof.checks(), "speed": proof.timings()}
    checks = parts[options.only] if options.only else parts["checks"] | parts["speed"]
    print(f"\n{describe_device(device)}, {os.cpu_count()} cores, torch {torch.__version__}:\n")
    print_header("Check", "Result")
    for title, check in checks.items():
        try:
            print_row(title, check())
        except Exception as error:  # the other checks still say something
            traceback.print_exc()
            print_row(title, f"FAILED: {str(error).partition(chr(10))[0]}")
            failures += 1
    print(f"\n{failures} of {len(checks)} failed, in {time.perf_counter() - started:.0f} s.")
    return int(failures > 0)


if __name__ == "__main__":
    with scratch_folder() as scratch, contextlib.chdir(scratch):
        sys.exit(main())
