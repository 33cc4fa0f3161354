"""Tables outlast the server."""

import shutil

import pytest

from doudizhu import read_records
from doudizhu.table import history as histories


def test_a_game_goes_on_with_its_suits_and_aids(arrive, start_server, history):
    you = arrive(start_server(), role="landlord")
    you.do("play", **you.send("hint").json())
    you.wait_for_agents()
    before, you.client = you.table, start_server()
    you.look()
    assert you.table == before
    you.play_out()
    assert next(iter(read_records(history))).agents[0] == "you (hints)"


def test_a_table_of_format_1_goes_on(arrive, client, history, fixture_dir):
    folder = history.parent / "private"
    shutil.copy(fixture_dir / "v1_table.json", folder / f"table-{'1' * 16}.json")
    you = arrive(client)
    you.table["key"] = f"{'1' * 16}.{'2' * 32}"
    you.play_out()
    (record,) = read_records(history)
    assert (record.rules.auction, record.bids[0], "you (hints)" in record.agents) == (
        "rob",
        1,
        True,
    )


@pytest.mark.parametrize(("version", "carried", "deals"), [(1, -1, 1), (2, 0, 2)])
def test_a_stored_room_goes_on_with_everybodys_points(
    arrive, start_server, history, fixture_dir, version, carried, deals
):
    """Both hold a second deal, after Ann won 2 in the first."""
    client = start_server()
    path = history.parent / "private" / f"table-{'1' * 16}.json"
    shutil.copy(fixture_dir / f"v{version}_room.json", path)
    ann, bo = arrive(client), arrive(client, "Bo")
    ann.table["key"], bo.table["key"] = (f"{'1' * 16}.{digit * 32}" for digit in "24")
    bo.look()
    assert [chair["total"] for chair in bo.table["chairs"]] == [-1, -1, 2]
    bo.do("return")  # so that it is saved anew
    ann.client = bo.client = start_server()
    ann.play_out(bo)
    (line,) = (line for line in bo.table["room"]["lines"] if line["is_you"])
    assert (line["name"], line["carried"], len(line["points"])) == ("Bo", carried, deals)
    assert line["total"] == bo.table["result"]["points"] - 1


def test_a_damaged_table_is_reported_as_closed(arrive, start_server, history):
    you = arrive(start_server())
    (saved,) = history.parent.glob("private/table-*.json")
    saved.write_text(saved.read_text()[:200])
    you.client = start_server()
    assert you.send("hint").json()["code"] == "table_closed"


def test_another_agent_does_not_take_over_a_table(arrive, start_server, levels, monkeypatch):
    you = arrive(start_server(), level="greedy")
    monkeypatch.setattr(levels, "names", ["rules"])
    you.client = start_server()
    assert you.send("hint").json()["code"] == "agent_changed"


def test_a_table_that_cannot_be_saved_goes_on_and_says_so(arrive, client, history):
    shutil.rmtree(history.parent / "private")
    (history.parent / "private").touch()
    you = arrive(client, role="landlord")
    you.take_turn()
    assert (len(you.hand), you.table["is_saved"]) == (19, False)


@pytest.mark.parametrize("setup", [{"role": "landlord"}, {"auction": "rob"}, {"challenge": 1}])
def test_a_table_whose_last_writes_were_lost_does_not_reopen_its_game(
    arrive, start_server, history, setup
):
    you = arrive(start_server(), **setup)
    you.wait_for_agents()
    you.take_turn()
    you.wait_for_agents()
    (saved,) = history.parent.glob("private/table-*.json")
    earlier = saved.read_bytes()
    you.play_out()
    ended, you.client = you.table, start_server()
    saved.write_bytes(earlier)
    you.wait_for_agents()
    assert (you.table["chairs"], you.table["challenge"]) == (ended["chairs"], ended["challenge"])
    assert you.table["result"]["saved_as"] == ended["result"]["saved_as"]
    assert (len(list(read_records(history))), you.request("GET", "seats").json()) == (1, [])


def test_a_game_that_met_a_full_disk_is_saved_once_there_is_room(
    arrive, start_server, history, monkeypatch
):
    def no_room(*_):
        raise OSError(28, "No space left on device")

    you = arrive(start_server())
    with monkeypatch.context() as patch:
        patch.setattr(histories, "append_lines", no_room)
        you.play_out()
    assert "No space" in you.table["result"]["save_failure"]
    for _ in range(2):
        you.client = start_server()
        you.look()
    assert (you.table["result"]["save_failure"], len(list(read_records(history)))) == (None, 1)
