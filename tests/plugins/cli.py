"""The command line, run in the test's own process."""

import io
import os
import sys
import sysconfig
from typing import NamedTuple

import pytest
from hydra._internal.hydra import Hydra

from doudizhu.cli.main import main


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


def mode_if_overridden(hydra, config_name, overrides, get_mode=Hydra.get_mode):
    """Hydra composes all the settings an extra time to learn its mode, which none of ours sets."""
    is_overridden = any("hydra" in override for override in overrides)
    return get_mode(hydra, config_name, overrides) if is_overridden else None


@pytest.fixture
def cli(capsys, monkeypatch, own_folder):
    """Runs `doudizhu ...` in an empty folder, as in an activated virtual environment."""
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    monkeypatch.setattr(Hydra, "get_mode", mode_if_overridden)

    def run(*arguments, typed=""):
        monkeypatch.setattr(sys, "argv", ["doudizhu", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        with pytest.raises(SystemExit) as exit_:
            main()
        out, err = capsys.readouterr()
        code = exit_.value.code
        return Outcome(1, out, err + code) if isinstance(code, str) else Outcome(code, out, err)

    return run


@pytest.fixture
def undrawn_plots(monkeypatch):
    """A plot's file gets its numbers and not its picture, which is most of a short match's time."""

    def save_numbers(figure, file, **_):
        for axes in figure.axes:
            file.writelines(line.get_xydata().tobytes() for line in axes.lines)
            file.writelines(text.get_text().encode() for text in axes.texts)

    monkeypatch.setattr("matplotlib.figure.Figure.savefig", save_numbers)
