import doctest
import importlib
import re
import shlex
from pathlib import Path

import pytest
import typer
from omegaconf import OmegaConf

import doudizhu
from doudizhu.cli.main import app

ROOT = Path(__file__).parents[1]
MANUAL = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md"), ROOT / "data" / "README.md"])


@pytest.mark.parametrize("name", doudizhu.__all__)
def test_every_public_name_exists_and_is_in_the_manual(name):
    assert getattr(doudizhu, name).__name__ == name
    assert f"`{name}" in (ROOT / "docs" / "api.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "page",
    [
        *("README.md", "README.zh.md"),
        *("docs/api.md", "docs/interop.md", "docs/notation.md", "docs/records.md"),
    ],
)
def test_examples_in_the_manual(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    text = (ROOT / page).read_text(encoding="utf-8").replace("```", "\n")
    examples = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert (failed, attempted > 0) == (0, True)


@pytest.mark.parametrize(
    "page", [ROOT / "CHANGELOG.md", *MANUAL], ids=lambda page: page.relative_to(ROOT).as_posix()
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
        "environment",
        "records.record",
        "records.cells",
    ],
)
def test_examples_in_docstrings(module):
    failed, attempted = doctest.testmod(importlib.import_module(f"doudizhu.{module}"))
    assert (failed, attempted > 0) == (0, True)


def command_lines(page):
    """Each `doudizhu ...` in a block of code or between backticks, as its words."""
    text = page.read_text(encoding="utf-8").replace("\\\n", " ")
    found = re.findall(r"^(?:\$ |\w+=\S+ )?doudizhu (.*)|`doudizhu ([^`]*)`", text, re.MULTILINE)
    return [shlex.split(block or inline, comments=True) for block, inline in found]


def settings_of(command):
    """Their dotted names. Each model, method and recipe may add some."""
    files = [ROOT / "configs" / f"{command}.yaml"]
    files += ROOT.glob("configs/*/*.yaml") if command == "train" else []

    def names(values, prefix=""):
        for name, value in values.items():
            yield prefix + name
            if isinstance(value, dict):
                yield from names(value, f"{prefix}{name}.")

    return {name for file in files for name in names(OmegaConf.to_container(OmegaConf.load(file)))}


def unknown_words(words):
    command = typer.main.get_command(app)
    while words and hasattr(command, "commands") and not words[0].startswith("-"):
        name, *words = words
        if name not in command.commands:
            return [name]
        command = command.commands[name]
    if command.name in ("train", "evaluate"):
        known = {"--multirun", *settings_of(command.name)}
    else:
        known = {name for one in command.params for name in (*one.opts, *one.secondary_opts)}
        words = [word for word in words if word.startswith("--") and word != "--help"]
    return [word for word in words if word.partition("=")[0] not in known]


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_command_lines_name_only_what_exists(page):
    assert [word for words in command_lines(page) for word in unknown_words(words)] == []


@pytest.mark.parametrize(
    ("line", "unknown"),
    [
        ("records mend data/", "mend"),
        ("play --no-browser --table 3", "--table"),
        ("train minutes=1 selfplay.shape.height=2", "selfplay.shape.height=2"),
        ("evaluate agent=rules method=selfplay", "method=selfplay"),
    ],
)
def test_a_wrong_command_line_would_be_found(tmp_path, line, unknown):
    page = tmp_path / "page.md"
    page.write_text(f"```\ndoudizhu {line}  # a comment\n```\nOr `doudizhu {line}`.\n")
    assert [unknown_words(words) for words in command_lines(page)] == [[unknown]] * 2


def test_the_projects_environment_variables_are_those_in_the_manual():
    def named_in(*files):
        texts = (file.read_text(encoding="utf-8") for file in files)
        return {name for text in texts for name in re.findall(r'[`"](DOUDIZHU_[A-Z_]+)[`"]', text)}

    code = *ROOT.glob("doudizhu/**/*.py"), *ROOT.glob("tests/**/*.py")
    assert named_in(ROOT / "docs" / "environment.md") == named_in(*code)
