"""Commands load only the slow libraries that they need."""

import subprocess
import sys


def modules_loaded_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "doudizhu", *map(str, arguments)]
    lines = subprocess.run(command, check=True, capture_output=True, text=True).stderr.splitlines()
    return {line.rpartition("|")[2].strip() for line in lines}


def test_help_loads_neither_torch_nor_numba():
    assert modules_loaded_by("--help") & {"typer", "torch", "numba"} == {"typer"}


def test_bots_play_without_torch(tmp_path):
    loaded = modules_loaded_by("evaluate", "agent=greedy", "deals=2", f"out={tmp_path}")
    assert loaded & {"torch", "numba"} == {"numba"}
