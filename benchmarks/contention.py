"""Default training on a CPU that is idle, and on one with a core busy elsewhere.

Exits with 1 if a target is missed. Run it on a machine with nothing else to do.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from doudizhu.support.parallel import worker_count

ROUNDS = 2
TRAIN = "train teacher=rules games=5000 minutes=0.4 checks=1 check_deals=2 final_deals=2 device=cpu"
SETUPS = {
    "default": {},
    "one thread": {"OMP_NUM_THREADS": "1"},
    "every core": {"OMP_NUM_THREADS": str(worker_count(None))},
}
TARGETS = {"idle": ("every core", 0.9), "one core busy": ("one thread", 2 / 3)}


def samples_a_second(variables):
    inherited = {name: value for name, value in os.environ.items() if name != "OMP_NUM_THREADS"}
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "doudizhu", *TRAIN.split(), f"out={folder}"]
        subprocess.run(command, env=inherited | variables, check=True, capture_output=True)
        events = EventAccumulator(str(Path(folder, "tensorboard"))).Reload()
        return events.Scalars("speed/samples_per_second")[-1].value


def best_rates(setups):
    rounds = [[samples_a_second(SETUPS[name]) for name in setups] for _ in range(ROUNDS)]
    return dict(zip(setups, map(max, *rounds), strict=True))


def main():
    rates = {"idle": best_rates(["default", "every core"])}
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as other:
        try:
            rates["one core busy"] = best_rates(list(SETUPS))
        finally:
            other.kill()
    missed = False
    for machine, (rival, target) in TARGETS.items():
        for name, rate in rates[machine].items():
            print(f"{machine:<15}{name:<22}{rate:>8,.0f} samples a second")
        ratio = rates[machine]["default"] / rates[machine][rival]
        print(f"{machine:<15}default / {rival}: {ratio:.2f} (target {target:.2f})\n")
        missed |= ratio < target
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
