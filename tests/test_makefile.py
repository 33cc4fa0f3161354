"""Setting up `.venv`, with the real make and venv, and a stand-in for pip."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(os.name == "nt" or not shutil.which("make"), reason="needs make")

ROOT = Path(__file__).parents[1]
PIP = """
import os, sys
arguments = " ".join(sys.argv[3:])
print("PIP", arguments)
if "torch==" in arguments and "ERRORS" in os.environ:
    sys.exit(os.environ["ERRORS"])
open(os.environ["PYTHONPATH"] + "/torch.py", "w")
"""
NO_WHEEL = "(from versions: {})\nERROR: No matching distribution found for torch==2.13.0"


@pytest.fixture
def make(tmp_path):
    """Gives the exit status, pip's arguments in each call, and all the output."""
    for name in ("Makefile", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "pip.py").write_text(PIP)
    environment = {"PATH": os.environ["PATH"], "PYTHONPATH": str(tmp_path / "site")}
    python = script(
        tmp_path / "python",
        f'[ "$2" = venv ] && set -- "$@" --without-pip; exec "{sys.executable}" "$@"',
    )

    def run(*settings, **variables):
        command = ["make", "-C", tmp_path, ".venv/has-package", f"PYTHON={python}", *settings]
        done = subprocess.run(command, env=environment | variables, capture_output=True, text=True)
        calls = [line[4:] for line in done.stdout.splitlines() if line.startswith("PIP ")]
        return done.returncode, calls, done.stdout + done.stderr

    return run


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def python_3(minor, path):
    code = f"import runpy, sys; sys.version_info = (3, {minor}); runpy.run_path(sys.argv[1])"
    return script(path, f'exec "{sys.executable}" -c "{code}" "$@"')


def test_a_choice_of_torch_takes_effect_and_is_remembered(make, tmp_path):
    assert make()[:2] == (0, ["torch==2.13.0", "-e ."])
    (tmp_path / ".venv" / "mine").touch()
    assert make("TORCH_INDEX=url")[1] == ["torch==2.13.0 --force-reinstall --index-url url", "-e ."]
    assert make("PYTHON=absent")[:2] == make("TORCH_INDEX=url")[:2] == (0, [])
    assert make("TORCH=torch>2")[1][0] == "torch>2 --force-reinstall --index-url url"
    assert make("TORCH=", "TORCH_INDEX=")[1][0] == "torch==2.13.0 --force-reinstall"
    assert (tmp_path / ".venv" / "mine").exists()


@pytest.mark.parametrize("minor", [10, 15])
def test_an_unsupported_python_is_refused_and_its_leftover_replaced(make, tmp_path, minor):
    status, _, output = make(f"PYTHON={python_3(minor, tmp_path / 'unfit')}")
    assert (status, "needs Python 3.11 to 3.14" in output) == (2, True)
    assert not (tmp_path / ".venv").exists()
    python_3(minor, tmp_path / ".venv" / "bin" / "python")
    (tmp_path / ".venv" / "pyvenv.cfg").touch()
    assert make()[:2] == (0, ["torch==2.13.0", "-e ."])


def test_a_folder_that_is_no_virtual_environment_is_not_cleared(make, tmp_path):
    mine = script(tmp_path / ".venv" / "bin" / "mine", "")
    assert (make()[0], mine.exists()) == (0, True)


def test_only_the_pin_falls_back_and_only_for_want_of_a_wheel(make):
    older = NO_WHEEL.format("2.10.0, 2.11.0")
    assert make("TORCH=torch==2.13.0", ERRORS=older)[:2] == (2, ["torch==2.13.0"])
    for errors in (NO_WHEEL.format("none"), "No space left on device"):
        assert make(ERRORS=errors)[:2] == (2, ["torch==2.13.0"])
    status, calls, output = make(ERRORS=older)
    assert (status, calls) == (0, ["torch==2.13.0", "torch>=2.6,<3", "-e ."])
    assert "has no wheel for this machine" in output
