"""What the benchmarks share. Each measures and prints, and fails only when something is broken."""

import re
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[1]
PAPER_GAMES = ROOT / "data" / "deeprocket.txt"
DOUDIZHU = sys.executable, "-m", "doudizhu"
SEED = 2026


def best_rates(jobs, rounds=5):
    """How many things each job does in a CPU second. A job returns how many it did.

    The jobs take turns and each keeps its best round, so that neither compiling nor a busy moment
    on the machine counts against one of them.
    """
    rates = dict.fromkeys(jobs, 0.0)
    for _ in range(rounds):
        for name, job in jobs.items():
            started = time.process_time()
            count = job()
            rates[name] = max(rates[name], count / (time.process_time() - started))
    return rates


def print_rates(rates, unit, ratios=()):
    """Each rate, and then the ratio of each of these pairs of names."""
    width = max(map(len, rates))
    for name, rate in rates.items():
        print(f"{name:<{width}}{rate:>14,.0f} {unit}")
    for ours, theirs in ratios:
        print(f"{ours:<{width}} / {theirs:<{width}}{rates[ours] / rates[theirs]:>10,.2f} times")


def print_header(*titles):
    """Of a Markdown table."""
    print_row(*titles)
    print("|---" * len(titles) + "|")


def print_row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def views_with_a_choice(games):
    views = (game.state(turn).view() for game in games for turn in range(len(game.moves)))
    return [view for view in views if len(view.legal_moves()) > 1]


def anonymous_megabytes(process="self"):
    """Memory outside mapped files, by Linux's /proc. A process that has ended has none."""
    kilobytes = re.search(r"RssAnon:\s+(\d+)", Path(f"/proc/{process}/status").read_text())
    return int(kilobytes[1]) / 1024 if kilobytes else 0.0


def curves(run):
    """The scalars that a run logged for TensorBoard, by tag."""
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    events = EventAccumulator(str(Path(run, "tensorboard"))).Reload()
    return {tag: events.Scalars(tag) for tag in events.Tags()["scalars"]}


@contextmanager
def scratch_folder():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield Path(folder)


@contextmanager
def running_server(*arguments, cores=None):
    """The process of `doudizhu ...` on a free port and so many cores, and its URL."""
    command = [*DOUDIZHU, *arguments, "--port", "0"]
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            if cores and hasattr(process, "cpu_affinity"):  # macOS has none
                process.cpu_affinity(process.cpu_affinity()[-cores:])
            if not (url := re.search(r"http\S+", process.stdout.readline())):
                sys.exit(f"doudizhu {arguments[0]} did not start")
            yield process, url[0]
        finally:
            process.terminate()
