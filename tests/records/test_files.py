import gzip
import json
import random
import subprocess
import sys
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

from doudizhu import DoudizhuError, Fault, Record, Rules, read_records, write_records
from doudizhu.records.faults import Cause
from doudizhu.records.formats.jsonl import format_json
from doudizhu.records.formats.store import all_valid, map_store
from doudizhu.records.lines import MAX_LINE_LENGTH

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
def test_version_1_is_read_and_written_unchanged(
    tmp_path, example_record, fixture_dir, name, keeps_agents
):
    record = replace(
        example_record,
        rules=Rules(repeated_kickers=False, springs=True),
        bids=(0, 1, 2),
        agents=("rules", "机器人", "greedy"),
    )
    expected = record if keeps_agents else replace(record, agents=())
    assert list(read_records(fixture_dir / name)) == [expected]
    write_records([record], tmp_path / name)
    assert (tmp_path / name).read_bytes() == (fixture_dir / name).read_bytes()


def test_the_store_takes_at_most_128_bytes_a_game(store, generated):
    assert store.stat().st_size <= 128 * len(generated)


def test_folders_and_globs(tmp_path):
    for name in ("a.txt", "deep/b.txt", "c.log", "README.md", ".git/d.txt", "e[1].csv"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(TEXT)
    assert len(list(read_records(tmp_path))) == 4
    assert len(list(read_records(tmp_path / "**" / "*.txt"))) == 2
    assert len(list(read_records(tmp_path / "e[1].csv", tmp_path / "*.log"))) == 2
    with pytest.raises(DoudizhuError, match="no such file"):
        read_records(tmp_path / "a.txt", tmp_path / "*.missing")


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
    "store version 2": (FIXTURES / "v1.ddz").read_bytes().replace(b"\r\n\x01", b"\r\n\x02", 1),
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


def test_no_damaged_byte_lets_a_bad_game_out_of_a_store(tmp_path, fixture_dir):
    sound, rng, refused = (fixture_dir / "v1.ddz").read_bytes(), random.Random(0), 0
    for trial in range(500):
        damaged = bytearray(sound)
        damaged[rng.randrange(32, len(sound))] = rng.randrange(256)
        path = tmp_path / f"{trial}.ddz"
        path.write_bytes(damaged)
        (game,) = read_records(path)
        if all_valid(map_store(path)):
            assert isinstance(game, Record) or "bid" in game.message or "auction" in game.message
        else:
            refused += 1
    assert refused > 300


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "unsupported: record version '2'"),
        ({"hands": "345"}, "'hands' is missing or is no list"),
        ({"public": "333"}, "bad deal"),
        ({"moves": ["33", 55]}, "'moves' must be a list of strings"),
        ({"moves": ["33", "34"]}, "no such combination: turn 2"),
        ({"moves": ["33"]}, "unfinished"),
        ({"bids": [2, 1, 0]}, "'1' is not a legal bid"),
        ({"bids": [0] * 5000}, "the auction is over"),
        ({"rules": "mine"}, "unknown rules 'mine'"),
        ({"rules": {"wild": True}}, "unknown rule 'wild'"),
        ({"agents": ["a"]}, "three players"),
        ({"version": True}, "unreadable: 'version' is missing or is no integer"),
        ({"version": 2, "hands": None}, "unsupported: record version '2'"),
        ({"bids": [True, 2, 3]}, "unreadable: 'bids' must be a list of integers"),
        ({"bids": ["3"]}, "'bids' must be a list of integers"),
        ({"bids": [2.5]}, "'bids' must be a list of integers"),
        ({"rules": None}, "'rules' is missing or is no object"),
        ({"rules": {"springs": 1}}, "'springs' is missing or is no boolean"),
        ({"rules": {"auction": True}}, "'auction' is missing or is no string"),
    ],
)
def test_bad_json_records(tmp_path, example_record, change, message):
    good = format_json(example_record)
    (tmp_path / "a").write_text(json.dumps(json.loads(good) | change) + "\n" + good)
    fault, record = read_records(tmp_path / "a")
    assert (fault.line, record) == (1, example_record)
    assert message in fault.message


@pytest.mark.parametrize("line", ['{"version": 1, "han', "[" * 100_000, "17", '{"log": 3}', "{}"])
def test_broken_json_lines_are_faults(tmp_path, example_record, line):
    (tmp_path / "a").write_text(line + "\n" + format_json(example_record))
    assert list(map(type, read_records(tmp_path / "a"))) == [Fault, Record]


@pytest.mark.parametrize("name", ["a.txt", "a.ddz"])
def test_a_failed_write_leaves_the_old_file(tmp_path, example_record, name):
    def failing():
        yield example_record
        raise OSError("disk full")

    (tmp_path / name).write_text("old")
    with pytest.raises(OSError, match="disk full"):
        write_records(failing(), tmp_path / name)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_json_may_have_unknown_keys_a_named_auction_and_any_names(tmp_path, example_record):
    agents = ("\udcff", "b", "c")  # as in a path that is not UTF-8
    extra = {"rules": {"springs": True, "auction": "points"}, "bids": [3.0], "agents": agents}
    game = json.loads(format_json(example_record)) | extra | {"date": None}
    (tmp_path / "a").write_text(json.dumps(game))
    expected = replace(example_record, rules=Rules(springs=True), bids=(3,), agents=agents)
    assert list(read_records(tmp_path / "a")) == [expected]


def test_plain_text_is_read_and_written_without_importing_pydantic(tmp_path):
    (tmp_path / "a").write_bytes(TEXT)
    script = (
        "import sys, doudizhu; doudizhu.write_records(doudizhu.read_records('a'), 'b.jsonl');"
        "print('pydantic' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path).strip() == b"False"


def test_json_lines_as_other_tools_save_them(tmp_path, example_record):
    line, path = format_json(example_record).strip(), tmp_path / "games"
    path.write_text(f"```json\n{line},\n{line.replace(':1,', ':1.0,')}\n```\n")
    assert list(read_records(path)) == [example_record] * 2
    for document in (f"[{line}]", json.dumps(json.loads(line), indent=2)):
        path.write_text(document)
        (fault,) = read_records(path)
        assert "write one game a line" in fault.message
