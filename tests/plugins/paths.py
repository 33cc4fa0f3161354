"""Where tests read from and write to."""

import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def root(pytestconfig):
    return pytestconfig.rootpath


@pytest.fixture(scope="session")
def fixture_dir(root):
    """Stored files of every released format."""
    return root / "tests" / "fixtures"


@pytest.fixture
def corpus():
    """Outside data sets, which the project may test against but not include."""
    if not os.environ.get("DOUDIZHU_CORPUS"):
        pytest.skip("DOUDIZHU_CORPUS is not set")
    return Path(os.environ["DOUDIZHU_CORPUS"])


@pytest.fixture(autouse=True)
def history(tmp_path_factory, monkeypatch):
    """Where finished games go, in place of the real data folder."""
    folder = tmp_path_factory.mktemp("data")
    monkeypatch.setenv("DOUDIZHU_DATA", str(folder))
    return folder / "games.jsonl"
