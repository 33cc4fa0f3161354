"""How long commands take with an empty kernel cache, and again with a full one."""

import os
import subprocess
import time

from measuring import DOUDIZHU, PAPER_GAMES, scratch_folder

COMMANDS = {
    "--help": ["--help"],
    "records check": ["records", "check", PAPER_GAMES],
    "play": ["play", "--terminal", "--role", "up", "--seed", "0"],
    "train (one step)": ["train", "games=100", "steps=1", "check_deals=2", "final_deals=2"],
}


def seconds(arguments, folder):
    started = time.perf_counter()
    subprocess.run(
        [*DOUDIZHU, *arguments],
        cwd=folder,
        env=os.environ | {"DOUDIZHU_CACHE": str(folder)},
        input=b"",
        capture_output=True,
        check=True,
    )
    return time.perf_counter() - started


if __name__ == "__main__":
    for name, arguments in COMMANDS.items():
        with scratch_folder() as scratch:
            first, later = seconds(arguments, scratch), seconds(arguments, scratch)
        print(f"{name:<18}first {first:>5.1f} s, later {later:>5.1f} s")
