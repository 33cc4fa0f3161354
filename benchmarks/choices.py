"""The CPU time of a choice and of a review, as a ratio to an earlier commit's.

Both versions stay loaded, each in a process of its own, and take turns at the same positions.
It needs the git history. Exits with 1 if a target is missed.
"""

import argparse
import contextlib
import functools
import io
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

ROOT = Path(__file__).parents[1]
ROUNDS = 6
# What is timed now, what it is set against, games a round, and the ratio to stay under.
TASKS = (
    ("selfplay", "selfplay", 40, 1.5),
    ("search", "search", 3, 1.0),
    ("search:8", "search", 3, 0.25),
    ("review", "review", 1, 2 / 3),
)


def serve_timings() -> None:
    """Answer each line `TASK GAMES SEED` with the seconds taken. Both versions have these names."""
    from doudizhu import load_agent, write_records
    from doudizhu.arena.generate import generate_games
    from doudizhu.cli.main import app

    def review(game) -> None:
        with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
            write_records([game], path := Path(folder, "game.jsonl"))
            app(["review", str(path), "--json"], standalone_mode=False)

    load = functools.cache(load_agent)
    for line in sys.stdin:
        task, count, seed = line.split()
        games = list(generate_games("rules", int(count), int(seed)))
        views = [game.state(turn).view() for game in games for turn in range(len(game.moves))]
        choices = [view for view in views if len(view.legal_moves()) > 1]
        work, inputs = (review, games) if task == "review" else (load(task).act, choices)
        start = time.process_time()
        for one in inputs:
            work(one)
        print((time.process_time() - start) / len(inputs), flush=True)


def timer(folder: Path):
    process = subprocess.Popen(
        [sys.executable, __file__, "--serve"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"PYTHONPATH": str(folder), "OMP_NUM_THREADS": "1"},
    )

    def seconds(*request) -> float:
        print(*request, file=process.stdin, flush=True)
        return float(process.stdout.readline())

    return seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--commit", default="8d2c8b9")
    parser.add_argument("--only", choices=[task for task, *_ in TASKS])
    parser.add_argument("--serve", action="store_true", help=argparse.SUPPRESS)
    options, is_missed = parser.parse_args(), False
    if options.serve:
        serve_timings()
        return 0
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["git", "clone", "-q", "--no-checkout", ROOT, folder], check=True)
        subprocess.run(["git", "-C", folder, "checkout", "-q", options.commit], check=True)
        now, then = timer(ROOT), functools.cache(timer(Path(folder)))
        print(f"| | ms | ms at {options.commit} | Ratio | Target |\n|---|---|---|---|---|")
        tasks = [task for task in TASKS if options.only in (None, task[0])]
        rounds = [
            {
                task: (now(task, games, seed), then(old, games, seed))
                for task, old, games, _ in tasks
            }
            for seed in range(ROUNDS + 1)
        ]
        for task, *_, target in tasks:
            # The first round compiles kernels.
            new, old = 1000 * np.mean([times[task] for times in rounds[1:]], axis=0)
            print(f"| {task} | {new:.2f} | {old:.2f} | {new / old:.2f} | {target:.2f} |")
            is_missed |= new / old > target
    return int(is_missed)


if __name__ == "__main__":
    sys.exit(main())
