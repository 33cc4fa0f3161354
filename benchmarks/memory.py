"""Memory outside the mapped store, for 100,000 games against 1,000,000. Needs Linux's /proc.

Runs the real commands and samples their anonymous memory. Exits with 1 if a target is missed.
"""

import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SMALL, LARGE = 100_000, 1_000_000
MAX_GROWTH = 1.5
MAX_BYTES_PER_GAME = 128


def peak_megabytes(arguments, folder):
    command = [sys.executable, "-m", "doudizhu", *arguments.split()]
    peak = 0
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            status = Path(f"/proc/{process.pid}/status").read_text()
            if kilobytes := re.search(r"RssAnon:\s+(\d+)", status):
                peak = max(peak, int(kilobytes[1]))
            time.sleep(0.02)
    if process.returncode:
        sys.exit(f"doudizhu {arguments} failed")
    return peak / 1024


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
    growths = [large[name] / small[name] for name in small]
    for name, growth in zip(small, growths, strict=True):
        print(f"{name:<10}{small[name]:>6.0f} MB -> {large[name]:>4.0f} MB: {growth:.2f} times")
    bytes_per_game = (folder / f"{LARGE}.ddz").stat().st_size / LARGE
    print(f"store     {bytes_per_game:>6.1f} bytes a game")
    return int(max(growths) >= MAX_GROWTH or bytes_per_game > MAX_BYTES_PER_GAME)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(scratch)))
