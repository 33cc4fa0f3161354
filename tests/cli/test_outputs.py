"""What commands write: to a file that exists, and to the terminal."""

import shutil
import stat

import pytest

WRITERS = {
    "o.jsonl": "records convert in.txt --out",
    "o.ddz": "records generate --games 2 --out",
    "o.npz": "records tensors in.txt --out",
    "o.html": "review in.txt --agent search:16 --html",
}


@pytest.mark.parametrize("name", WRITERS)
def test_only_force_replaces_a_file_and_it_keeps_its_mode_and_links(
    cli, tmp_path, paper_games, name
):
    shutil.copy(paper_games, tmp_path / "in.txt")
    (kept := tmp_path / "history").write_text("95 games")
    kept.chmod(0o640)
    (tmp_path / name).symlink_to(kept)
    outcome = cli(*WRITERS[name].split(), name)
    assert (outcome.code, "--force" in outcome.err, kept.read_text()) == (1, True, "95 games")
    assert cli(*WRITERS[name].split(), name, "--force").code == 0
    assert ((tmp_path / name).is_symlink(), stat.S_IMODE(kept.stat().st_mode)) == (True, 0o640)
    assert kept.stat().st_size > 100


def test_not_even_force_replaces_an_input(cli, tmp_path, paper_games):
    shutil.copy(paper_games, tmp_path / "in.txt")
    assert (
        "one of the inputs" in cli("records", "convert", "in.txt", "--out", "in.txt", "--force").err
    )


@pytest.mark.parametrize(("name", "notes"), [("g.txt", True), ("g.jsonl", False)])
def test_generating_says_if_the_format_drops_the_bids(cli, name, notes):
    outcome = cli("records", "generate", "--games", 2, "--auction", "rob", "--out", name)
    assert ("holds only deals and moves" in outcome.err) == notes


@pytest.mark.parametrize(
    "command",
    [
        "records check .",
        "records stats .",
        "records check {}.missing",
        "records generate --games 1 --out {}.jsonl",
        "review {}.txt",
        "evaluate agent=rules deals=2 out={}",
        "evaluate agent=rules deal_file={}.txt",
    ],
)
def test_an_escape_code_in_a_files_name_is_spelled_out(cli, tmp_path, paper_games, command):
    name = "a\x1bc\x9b2J"
    (tmp_path / f"{name}.txt").write_text(
        "Cards: 3;4;5\n" + paper_games.read_text("utf-8"), "utf-8"
    )
    screen = "".join(cli(*command.format(name).split(" "))[1:])
    assert ({"\x1b", "\x9b"} & {*screen}, r"a\x1bc\x9b2J" in screen) == (set(), True)
