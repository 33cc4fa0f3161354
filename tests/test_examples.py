"""`.ci/check-install` runs the examples. Here they are held to the public API and to a page."""

import ast
from pathlib import Path

import pytest

import doudizhu

EXAMPLES = sorted((Path(__file__).parents[1] / "examples").glob("*.py"))


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.name)
def test_an_example_is_short_and_imports_only_public_names(path):
    source = path.read_text(encoding="utf-8")
    ours = {
        f"{node.module}.{name.name}" if isinstance(node, ast.ImportFrom) else name.name
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Import | ast.ImportFrom) and "doudizhu" in ast.unparse(node)
        for name in node.names
    }
    assert ours <= {f"doudizhu.{name}" for name in doudizhu.__all__}
    assert len(source.splitlines()) < 80
