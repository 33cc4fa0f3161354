"""Files of a user's own code."""

import sys
import textwrap

import pytest


@pytest.fixture
def own_folder(tmp_path, monkeypatch):
    """An empty working directory. Whatever is imported from it is forgotten afterwards."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    yield
    for name, module in sys.modules.copy().items():  # or another test's `mine` would be this one
        if str(getattr(module, "__dict__", {}).get("__file__")).startswith(str(tmp_path)):
            del sys.modules[name]


@pytest.fixture
def write_code(own_folder, tmp_path):
    """Writes a module into the working directory."""

    def write(source, name="mine.py"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(textwrap.dedent(source), encoding="utf-8")
        return path

    return write


@pytest.fixture
def telltale(write_code, tmp_path):
    """The name of an agent, and a file that appears if its code is imported."""
    sign = tmp_path / "imported"
    path = write_code(
        f"""
        import pathlib
        from doudizhu import load_agent
        pathlib.Path({str(sign)!r}).touch()
        def make():
            return load_agent("greedy")
        """,
        "telltale.py",
    )
    return f"python:{path}:make", sign
