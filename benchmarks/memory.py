"""Memory outside the mapped store, for 100,000 games against 1,000,000. Needs Linux's /proc.

Runs the real commands and samples their anonymous memory.
"""

import subprocess
import sys
import time

from measuring import DOUDIZHU, anonymous_megabytes, scratch_folder

SMALL, LARGE = 100_000, 1_000_000


def peak_megabytes(arguments, folder):
    command = [*DOUDIZHU, *arguments.split()]
    peak = 0
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, anonymous_megabytes(process.pid))
            time.sleep(0.02)
    if process.returncode:
        sys.exit(f"doudizhu {arguments} failed")
    return peak


def measure(games, folder):
    commands = {
        "generate": f"records generate --agent rules --games {games} --out {games}.txt",
        "convert": f"records convert {games}.txt --out {games}.ddz",
        "train": f"train records={games}.ddz steps=300 checks=1 device=cpu",
    }
    return {name: peak_megabytes(arguments, folder) for name, arguments in commands.items()}


def main(folder):
    measure(100, folder)  # compile the kernels first, which takes memory of its own
    small, large = measure(SMALL, folder), measure(LARGE, folder)
    for name, before in small.items():
        after = large[name]
        print(f"{name:<10}{before:>6.0f} MB -> {after:>4.0f} MB: {after / before:.2f} times")
    bytes_per_game = (folder / f"{LARGE}.ddz").stat().st_size / LARGE
    print(f"store     {bytes_per_game:>6.1f} bytes a game")


if __name__ == "__main__":
    with scratch_folder() as scratch:
        main(scratch)
