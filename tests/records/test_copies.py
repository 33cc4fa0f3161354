"""A game counts once, though a folder holds it in a converted file too."""

import json
from dataclasses import replace

import pytest

from doudizhu import read_records, write_records


@pytest.fixture
def named(generated):
    return [replace(game, id=str(number)) for number, game in enumerate(generated[:6])]


@pytest.mark.parametrize("converted", ["all.txt", "all.jsonl", "all.ddz", "z.txt.gz", "z.ddz"])
def test_a_converted_file_beside_its_sources(cli, tmp_path, named, converted):
    write_records(named[:4], tmp_path / "logs" / "monday.jsonl")
    write_records(named[4:], tmp_path / "logs" / "tuesday.jsonl")
    assert cli("records", "convert", "logs", "--out", f"logs/{converted}").code == 0
    outcome = cli("records", "stats", "logs", "--json")
    assert json.loads(outcome.out)["games"] == 6
    assert "Left out 6 game(s) that another file holds too" in outcome.err
    assert list(read_records(tmp_path / "logs")) == named  # with what the text has dropped

    outcome = cli("records", "check", "logs", "--json")
    assert (json.loads(outcome.out)["valid"], "leave out 6 game(s)" in outcome.err) == (12, True)


@pytest.mark.parametrize("other", [{"id": "7"}, {"agents": ("A", "B", "C")}])
def test_a_deal_that_two_tables_played_alike_is_two_games(tmp_path, named, other):
    write_records(named[:1], tmp_path / "a.jsonl")
    write_records([replace(named[0], **other)], tmp_path / "b.jsonl")
    assert len(list(read_records(tmp_path))) == 2


def test_repeats_within_one_file_stay(tmp_path, named):
    write_records(named[:1] * 3, tmp_path / "a.jsonl")
    write_records(named[1:2], tmp_path / "b.jsonl")
    assert len(list(read_records(tmp_path))) == 4
