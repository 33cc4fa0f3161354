import os
import subprocess
import sys

import pytest

from doudizhu.support.jit import source_digest


@pytest.mark.parametrize(
    ("edited", "is_used"),
    [
        ("top/a.py", True),
        ("top/inner/deepest/b.py", True),
        ("middle/inner/c.py", True),
        ("bottom.py", True),
        ("aside/d.py", False),
    ],
)
def test_the_kernel_cache_follows_edits_to_whatever_is_imported(tmp_path, edited, is_used):
    sources = {
        "top/a.py": "",
        "top/inner/deepest/b.py": "from doudizhu.middle.inner.c import f",
        "middle/inner/c.py": "from doudizhu.bottom import g",
        "bottom.py": "g = 1",
        "aside/d.py": "",
    }
    for name, source in sources.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(source)
    before = source_digest(tmp_path, "top")
    (tmp_path / edited).write_text(sources[edited] + "\nedited = True")
    assert (source_digest(tmp_path, "top") != before) == is_used


@pytest.mark.parametrize(("cache", "notices"), [("new", [1, 0]), ("file/unusable", [1, 1])])
def test_compilation_is_announced_whenever_it_happens(tmp_path, cache, notices):
    (tmp_path / "file").touch()
    command = [sys.executable, "-c", "from doudizhu import Hand; len(Hand.parse('33'))"]
    environment = os.environ | {"DOUDIZHU_CACHE": str(tmp_path / cache)}
    runs = [
        subprocess.run(command, env=environment, check=True, capture_output=True) for _ in notices
    ]
    assert [run.stderr.count(b"Compiling") for run in runs] == notices
