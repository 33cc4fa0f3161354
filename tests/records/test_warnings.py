"""The fixtures are as commit 8d2c8b9 wrote them: bids (0, 1, 2), then twice (0, 0, 0)."""

import json
from dataclasses import replace

import pytest

from doudizhu import Rules, read_records
from doudizhu.records.reader import parse_records

WARNING = "all three passed, yet the deal was played; read as a game without an auction"


@pytest.fixture
def without_bids(example_record):
    return replace(example_record, rules=Rules(springs=True))


@pytest.fixture
def stored_games(without_bids):
    return [replace(without_bids, bids=(0, 1, 2)), without_bids, without_bids]


@pytest.fixture(params=["jsonl", "ddz"])
def path(request, fixture_dir):
    return fixture_dir / f"v1_all_passed.{request.param}"


def test_the_games_are_read_without_an_auction_and_with_one_line_of_warning(
    path, capsys, stored_games
):
    assert list(read_records(path)) == stored_games
    assert capsys.readouterr().err == f"Warning for 2 games, the first at {path}:2: {WARNING}\n"


def test_a_caller_that_stops_early_is_warned_of_the_games_so_far(path, capsys, without_bids):
    assert any(game == without_bids for game in read_records(path))
    assert capsys.readouterr().err == f"Warning for 1 game, at {path}:2: {WARNING}\n"


def test_check_lists_each_warning_and_succeeds(cli, path):
    lines = [f"{path}:{line}: warning: {WARNING}\n" for line in (2, 3)]
    summary = "3 valid (2 with a warning), 0 not\n"
    assert cli("records", "check", path) == (0, "".join(lines) + summary, "")
    outcome = cli("records", "check", path, "--json")
    report = json.loads(outcome.out)
    assert (outcome.code, report["valid"], len(report["scores"]), report["errors"]) == (0, 3, 3, [])
    warning = {"file": str(path), "cause": "illegal move", "message": f"illegal move: {WARNING}"}
    assert report["warnings"] == [warning | {"line": line} for line in (2, 3)]


def test_converting_warns_once_and_writes_games_that_need_no_warning(cli, path):
    outcome = cli("records", "convert", path, "--out", "new.ddz")
    assert (outcome.code, outcome.err.count(WARNING)) == (0, 1)
    assert cli("records", "check", "new.ddz") == (0, "3 valid, 0 not\n", "")


def test_pasted_games_are_read_too_and_a_bad_one_is_still_a_fault(fixture_dir, stored_games):
    text = (fixture_dir / "v1_all_passed.jsonl").read_text()
    unfinished = json.loads(text.splitlines()[-1]) | {"moves": ["33"]}
    *games, fault = parse_records(text + json.dumps(unfinished))
    assert (games, fault.line, fault.cause) == (stored_games, 4, "unfinished")
