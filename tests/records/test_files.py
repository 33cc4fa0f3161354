import gzip
import random
import shutil
import subprocess
import sys
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

from doudizhu import DoudizhuError, Rules, read_records, write_records
from doudizhu.records.faults import Cause
from doudizhu.records.files.lines import MAX_LINE_LENGTH
from doudizhu.records.formats.text.games import format_text
from doudizhu.records.reader import find_files

FIXTURES = Path(__file__).parents[1] / "fixtures"
EXAMPLE = tomllib.loads((Path(__file__).parents[1] / "vectors" / "example_game.toml").read_text())
TEXT = "Cards: {deal}\nGame process: {moves}\n\n".format_map(EXAMPLE).encode()


@pytest.mark.parametrize("name", ["a.txt", "a.txt.gz", "a.jsonl", "a.JSONL.gz", "a.ddz"])
def test_round_trip(tmp_path, generated, name):
    assert write_records(generated, tmp_path / name) == len(generated)
    renamed = (tmp_path / name).rename(tmp_path / "readers go by content")
    games = [(game.deal, game.moves) for game in read_records(renamed)]
    assert games == [(game.deal, game.moves) for game in generated]


@pytest.mark.parametrize(("name", "keeps_agents"), [("v1.jsonl", True), ("v1.ddz", False)])
def test_version_1_is_read(example_record, fixture_dir, name, keeps_agents):
    record = replace(
        example_record,
        rules=Rules(repeated_kickers=False, springs=True),
        bids=(0, 1, 2),
        agents=("rules", "机器人", "greedy"),
    )
    expected = record if keeps_agents else replace(record, agents=())
    assert list(read_records(fixture_dir / name)) == [expected]


@pytest.mark.parametrize("name", ["v2.jsonl", "v2.ddz"])
def test_version_2_is_read(detailed_records, fixture_dir, name):
    assert list(read_records(fixture_dir / name)) == detailed_records


@pytest.mark.parametrize("name", ["v3.jsonl", "v3.ddz"])
def test_version_3_keeps_every_field(tmp_path, detailed_records, fixture_dir, name):
    auto = tuple(turn in (0, 9, 35) for turn in range(36))
    records = [replace(detailed_records[0], auto=auto), *detailed_records[1:]]
    write_records(records, tmp_path / name)
    assert list(read_records(tmp_path / name)) == list(read_records(fixture_dir / name)) == records


def test_folders_and_globs(tmp_path, generated):
    names = "a.txt", "deep/b.txt", "c.log", "README.md", ".git/d.txt", "e[1].csv"
    for name, game in zip(names, generated, strict=False):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(format_text(game))
    assert len(list(read_records(tmp_path))) == 4
    assert len(list(read_records(tmp_path / "**" / "*.txt"))) == 2
    assert len(list(read_records(tmp_path / "e[1].csv", tmp_path / "*.log"))) == 2
    with pytest.raises(DoudizhuError, match="no such file"):
        read_records(tmp_path / "a.txt", tmp_path / "*.missing")


def test_a_search_leaves_out_runs_and_matches_and_says_so(cli, tmp_path, capsys):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "a.txt").write_bytes(TEXT)
    (tmp_path / "mine" / "run.json").write_text('{"version": 1, "games": 1}')
    run = shutil.copytree(FIXTURES / "v1_run", tmp_path / "runs" / "first")
    cli("evaluate", "agent=greedy", "deals=2", "out=runs/match")
    assert [path.name for path in find_files(["."])] == ["a.txt", "run.json"]
    assert "Skipped 2 folders of runs and matches (runs" in capsys.readouterr().err
    assert run / "run.json" in find_files([run])


UNREADABLE = {
    "the file is empty": b"",
    "no games found": b"Dear diary\n\n",
    "binary file": random.Random(0).randbytes(10_000),
    "a binary file": bytes(5000),
    "ZIP archive": b"PK\x03\x04" + TEXT,
    "gzip bomb": gzip.compress(TEXT * 300_000, 1),
    "like a gzip bomb": gzip.compress(b"0,3\n" * 1_000_000),
    "damaged or cut short": gzip.compress(TEXT)[:-20],
    "header is damaged": (FIXTURES / "v1.ddz").read_bytes()[:20],
    "store version 4": (FIXTURES / "v1.ddz").read_bytes().replace(b"\r\n\x01", b"\r\n\x04", 1),
    "holds 0 games, but its header says 1": (FIXTURES / "v1.ddz").read_bytes()[:-1],
}


@pytest.mark.parametrize("message", UNREADABLE)
def test_an_unreadable_file_is_named_and_the_next_is_read(tmp_path, example_record, message):
    (tmp_path / "a").write_bytes(UNREADABLE[message])
    (tmp_path / "b").write_bytes(TEXT)
    fault, record = read_records(tmp_path)
    assert (fault.file, fault.cause) == (str(tmp_path / "a"), Cause.UNREADABLE)
    assert message in fault.message
    assert record == example_record


@pytest.mark.parametrize(("length", "games_after"), [(2, 1), (40, 0)])
def test_a_long_line_is_skipped_and_an_endless_one_ends_the_file(
    tmp_path, example_record, length, games_after
):
    (tmp_path / "a").write_bytes(TEXT + b"3" * length * MAX_LINE_LENGTH + b"\n" + TEXT)
    first, fault, *rest = read_records(tmp_path / "a")
    assert [first, *rest] == [example_record] * (1 + games_after)
    assert (fault.line, "longer than" in fault.message) == (4, True)


@pytest.mark.parametrize("name", ["a.txt", "a.ddz"])
def test_a_failed_write_leaves_the_old_file(tmp_path, example_record, name):
    def failing():
        yield example_record
        raise OSError("disk full")

    (tmp_path / name).write_text("old")
    with pytest.raises(OSError, match="disk full"):
        write_records(failing(), tmp_path / name)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_plain_text_is_read_and_written_without_importing_pydantic(tmp_path):
    (tmp_path / "a").write_bytes(TEXT)
    script = (
        "import sys, doudizhu; doudizhu.write_records(doudizhu.read_records('a'), 'b.jsonl');"
        "print('pydantic' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path).strip() == b"False"
