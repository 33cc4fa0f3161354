"""Tables outlast the server."""

import shutil

from doudizhu import read_records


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
    (folder := history.parent / "private").mkdir()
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
    (history.parent / "private").touch()
    you = arrive(client, role="landlord")
    you.take_turn()
    assert (len(you.hand), you.table["is_saved"]) == (19, False)
