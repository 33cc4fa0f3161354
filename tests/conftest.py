import importlib
import io
import os
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from doudizhu import write_records
from doudizhu.arena.generate import generate_games
from doudizhu.cli.main import main

# No deadline, because a kernel's first call compiles it.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def history(tmp_path_factory, monkeypatch):
    """Where finished games go, in place of the real data folder."""
    folder = tmp_path_factory.mktemp("data")
    monkeypatch.setenv("DOUDIZHU_DATA", str(folder))
    return folder / "games.jsonl"


@pytest.fixture
def corpus():
    """Outside data sets, which the project may test against but not include."""
    if not os.environ.get("DOUDIZHU_CORPUS"):
        pytest.skip("DOUDIZHU_CORPUS is not set")
    return Path(os.environ["DOUDIZHU_CORPUS"])


@pytest.fixture(scope="session")
def generated():
    return list(generate_games("rules", 600, seed=1))


@pytest.fixture(scope="session")
def store(generated, tmp_path_factory):
    path = tmp_path_factory.mktemp("store") / "games.ddz"
    write_records(generated, path)
    return path


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Runs `doudizhu ...` in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, typed=""):
        monkeypatch.setattr(sys, "argv", ["doudizhu", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        with pytest.raises(SystemExit) as exit_:
            main()
        out, err = capsys.readouterr()
        code = exit_.value.code
        return Outcome(1, out, err + code) if isinstance(code, str) else Outcome(code, out, err)

    return run


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes():
    """RLCard unpacks its data when it is first imported, and two workers would race to do so."""
    importlib.import_module("rlcard.games.doudizhu")
