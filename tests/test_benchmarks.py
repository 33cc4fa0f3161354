"""The benchmarks take too long to run here, but a rename must not break them unnoticed."""

import runpy
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[1] / "benchmarks"


@pytest.mark.parametrize("script", sorted(FOLDER.glob("*.py")), ids=lambda path: path.stem)
def test_all_that_a_benchmark_imports_exists(monkeypatch, script):
    monkeypatch.syspath_prepend(FOLDER)
    try:
        runpy.run_path(str(script))
    except ModuleNotFoundError as error:
        if error.name not in ("pyspiel", "resource"):  # one is for developers, one not on Windows
            raise
        pytest.skip(f"needs {error.name}")
