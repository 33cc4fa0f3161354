import os
import subprocess
import sys

import pytest

from doudizhu.support.jit import source_digest

FULL_DISK = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
# File modes would not stop root.
READ_ONLY = """
import os, sys
def refuse_writes(event, arguments):
    writes = event == "os.mkdir" or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))
    if writes and str(arguments[0]).startswith(os.environ["DOUDIZHU_CACHE"]):
        raise PermissionError(30, "Read-only file system")
sys.addaudithook(refuse_writes)
os.access = lambda *_, **__: False
"""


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


def compilations(cache, prelude=""):
    """In two runs of a program that needs a kernel."""
    program = f"{prelude}\nfrom doudizhu import Hand; assert len(Hand.parse('33')) == 2"
    command, environment = [sys.executable, "-c", program], os.environ | {"DOUDIZHU_CACHE": cache}
    runs = [subprocess.run(command, env=environment, check=True, capture_output=True) for _ in "ab"]
    return [run.stderr.count(b"Compiling") for run in runs]


def test_a_cache_that_cannot_be_written_stops_nothing(tmp_path):
    (tmp_path / "file").touch()
    assert compilations(tmp_path / "file" / "unusable") == [1, 1]
    pytest.importorskip("resource")
    assert compilations(tmp_path / "full", FULL_DISK) == [1, 1]


def test_a_cache_is_mended_if_damaged_and_used_if_read_only(tmp_path):
    assert compilations(tmp_path) == [1, 0]
    assert compilations(tmp_path, READ_ONLY) == [0, 0]
    for pattern in ("*.nbi", "*.nbc"):
        for path in tmp_path.rglob(pattern):
            path.write_bytes(b"")
        assert compilations(tmp_path) == [1, 0]
