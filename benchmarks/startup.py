"""How long commands take with an empty kernel cache, and again with a full one."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

GAMES = Path(__file__).parents[1] / "data" / "deeprocket.txt"
COMMANDS = {
    "--help": ["--help"],
    "records check": ["records", "check", GAMES],
    "play": ["play", "--terminal", "--role", "up", "--seed", "0"],
    "train (one step)": ["train", "games=100", "steps=1", "check_deals=2", "final_deals=2"],
}


def seconds(arguments, folder):
    started = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "doudizhu", *arguments],
        cwd=folder,
        env=os.environ | {"DOUDIZHU_CACHE": folder},
        input=b"",
        capture_output=True,
        check=True,
    )
    return time.perf_counter() - started


if __name__ == "__main__":
    for name, arguments in COMMANDS.items():
        with tempfile.TemporaryDirectory() as scratch:
            first, later = seconds(arguments, scratch), seconds(arguments, scratch)
        print(f"{name:<18}first {first:>5.1f} s, later {later:>5.1f} s")
