"""Default training on a CPU that is idle, and on one with a core busy elsewhere.

Run it on a machine with nothing else to do.
"""

import os
import subprocess
import sys

from doudizhu.support.parallel import worker_count
from measuring import DOUDIZHU, curves, print_rates, scratch_folder

ROUNDS = 2
TRAIN = "train teacher=rules games=5000 minutes=0.4 checks=1 check_deals=2 final_deals=2 device=cpu"
SETUPS = {
    "default": {},
    "one thread": {"OMP_NUM_THREADS": "1"},
    "every core": {"OMP_NUM_THREADS": str(worker_count(None))},
}


def samples_a_second(variables):
    inherited = {name: value for name, value in os.environ.items() if name != "OMP_NUM_THREADS"}
    with scratch_folder() as folder:
        command = [*DOUDIZHU, *TRAIN.split(), f"out={folder}"]
        subprocess.run(command, env=inherited | variables, check=True, capture_output=True)
        return curves(folder)["speed/samples_per_second"][-1].value


def fastest_runs(setups):
    rounds = [[samples_a_second(SETUPS[name]) for name in setups] for _ in range(ROUNDS)]
    return dict(zip(setups, map(max, *rounds), strict=True))


def main():
    print("Idle")
    idle = fastest_runs(["default", "every core"])
    print_rates(idle, "samples a second", [("default", "every core")])
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as other:
        try:
            busy = fastest_runs(list(SETUPS))
        finally:
            other.kill()
    print("\nOne core busy")
    print_rates(busy, "samples a second", [("default", "one thread")])


if __name__ == "__main__":
    main()
