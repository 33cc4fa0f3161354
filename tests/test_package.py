import doctest
import importlib
import itertools
import os
import re
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import doudizhu
from doudizhu.support.jit import source_digest
from doudizhu.support.parallel import map_ahead

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize("name", doudizhu.__all__)
def test_every_public_name_exists_and_is_in_the_manual(name):
    assert getattr(doudizhu, name).__name__ == name
    assert f"`{name}" in (ROOT / "docs" / "api.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("page", ["README.md", "docs/api.md", "docs/interop.md"])
def test_examples_in_the_manual(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    text = (ROOT / page).read_text(encoding="utf-8").replace("```", "\n")
    examples = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert (failed, attempted > 0) == (0, True)


@pytest.mark.parametrize(
    "page", sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")]), ids=lambda page: page.name
)
def test_links_in_the_manual_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings
            ]


@pytest.mark.parametrize(
    "module", ["game.hand", "game.move", "game.auction", "game.episode", "errors.messages"]
)
def test_examples_in_docstrings(module):
    failed, attempted = doctest.testmod(importlib.import_module(f"doudizhu.{module}"))
    assert (failed, attempted > 0) == (0, True)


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


def test_map_ahead_keeps_order_and_stays_near_its_caller():
    started, second_is_done = [], threading.Event()

    def work(item):
        started.append(item)
        if item == 0:
            second_is_done.wait()
        second_is_done.set()
        return item

    results = map_ahead(work, itertools.count(), workers=2)
    assert list(itertools.islice(results, 5)) == [0, 1, 2, 3, 4]
    results.close()
    assert len(started) <= 7
