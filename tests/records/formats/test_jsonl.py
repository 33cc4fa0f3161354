import json
from dataclasses import replace

import pytest

from doudizhu import Fault, Record, Rules, read_records
from doudizhu.records.formats.jsonl import MAX_DOCUMENT_LENGTH, format_json


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 4}, "unsupported: record version '4'"),
        ({"hands": "345"}, "'hands' is missing or is no list"),
        ({"public": "333"}, "bad deal"),
        ({"moves": ["33", 55]}, "'moves' must be a list of strings"),
        ({"moves": ["33", "34"]}, "no such combination: move 2"),
        ({"moves": ["33"]}, "unfinished"),
        ({"auto": [True]}, "'auto' has 1 values for 36 moves"),
        ({"rules": "mine"}, "unknown rules 'mine'"),
        ({"rules": {"wild": True}}, "unknown rule 'wild'"),
        ({"agents": ["a"]}, "three players"),
        ({"version": True}, "unreadable: 'version' is missing or is no integer"),
        ({"version": 4, "hands": None}, "unsupported: record version '4'"),
        ({"bids": [True, 2, 3]}, "unreadable: 'bids' must be a list of integers"),
        ({"bids": ["3"]}, "'bids' must be a list of integers"),
        ({"bids": [2.5]}, "'bids' must be a list of integers"),
        ({"version": 2, "ratings": ["n/a", 1, 2]}, "'ratings' must be a list of numbers"),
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


def test_json_may_have_unknown_keys_a_named_auction_and_any_names(tmp_path, example_record):
    agents = ("\udcff", "b", "c")  # as in a path that is not UTF-8
    extra = {"rules": {"springs": True, "auction": "points"}, "bids": [3.0], "agents": agents}
    game = json.loads(format_json(example_record)) | extra | {"date": None}
    game |= {"version": 1, "id": [7], "time": 0, "auto": "yes"}
    (tmp_path / "a").write_text(json.dumps(game))
    expected = replace(example_record, rules=Rules(springs=True), bids=(3,), agents=agents)
    assert list(read_records(tmp_path / "a")) == [expected]


def test_json_lines_as_other_tools_save_them(tmp_path, example_record):
    line, path = format_json(example_record).strip(), tmp_path / "games"
    path.write_text(f"```json\n{line},\n{line.replace(':3,', ':3.0,')}\n```\n")
    assert list(read_records(path)) == [example_record] * 2
    for document in (f"[{line}]", json.dumps(json.loads(line), indent=2)):
        path.write_text(document)
        assert list(read_records(path)) == [example_record]
    path.write_text("[\n" + f"{line},\n" * (MAX_DOCUMENT_LENGTH // len(line)))
    (fault,) = read_records(path)
    assert "write one game a line" in fault.message
