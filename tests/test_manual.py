import doctest
import importlib
import re
from pathlib import Path

import pytest

import doudizhu

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize("name", doudizhu.__all__)
def test_every_public_name_exists_and_is_in_the_manual(name):
    assert getattr(doudizhu, name).__name__ == name
    assert f"`{name}" in (ROOT / "docs" / "api.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "page", ["README.md", "docs/api.md", "docs/interop.md", "docs/notation.md", "docs/records.md"]
)
def test_examples_in_the_manual(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    text = (ROOT / page).read_text(encoding="utf-8").replace("```", "\n")
    examples = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert (failed, attempted > 0) == (0, True)


@pytest.mark.parametrize(
    "page", sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]), ids=lambda page: page.name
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
    "module",
    [
        "game.hand",
        "game.move",
        "game.auction",
        "game.episode",
        "errors.messages",
        "notation.readings",
        "notation.lists",
        "notation.moves",
        "notation.bids",
        "game.view",
        "environment.planes",
        "records.record",
        "records.cells",
    ],
)
def test_examples_in_docstrings(module):
    failed, attempted = doctest.testmod(importlib.import_module(f"doudizhu.{module}"))
    assert (failed, attempted > 0) == (0, True)
