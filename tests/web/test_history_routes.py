from dataclasses import replace

import pytest

from doudizhu import read_records, write_records
from doudizhu.table.history import History


def test_games_with_aids_are_marked_and_left_out_of_statistics(arrive, client, example_deal):
    fair, hinted, undone = (arrive(client, role="landlord") for _ in range(3))
    hinted.send("hint")
    undone.take_turn()
    undone.do("undo")
    others = arrive(client, open_hands=True), arrive(client, deal=example_deal)
    for person in (fair, hinted, undone, *others):
        person.play_out()
    games = client.get("/api/history").json()["games"][::-1]
    assert [game["aids"] for game in games] == [
        [],
        ["hints"],
        ["undo"],
        ["open hands"],
        ["known deal"],
    ]
    progress = client.get("/api/history/progress").json()
    assert (progress["games"], progress["unreviewed"]) == (1, [fair.table["result"]["saved_as"]])


def test_a_challenge_is_kept_with_the_masters_points(arrive, start_server):
    you = arrive(start_server(), challenge=2)
    you.play_out()
    you.do("deal")
    you.play_out()
    games = you.table["challenge"]["games"]
    assert [game["role"] for game in games] == ["landlord", "down"]
    yours, rivals = (sum(game[who] for game in games) for who in ("you", "rival"))
    progress = start_server().get("/api/history/progress").json()
    (kept,) = progress["challenges"]
    assert (kept["played"], kept["you"], kept["rival"]) == (2, yours, rivals)
    assert progress["duplicate"]["mean"] == (yours - rivals) / 2


def test_the_export_holds_the_same_records(arrive, client, history, tmp_path):
    arrive(client, auction="rob").play_out()
    (export := tmp_path / "out.jsonl").write_text(
        client.get("/api/history/records").json()["records"]
    )
    (record,) = read_records(history)
    assert list(read_records(export)) == [record]


@pytest.mark.parametrize(
    "server",
    [{"address": "0.0.0.0", "peer": "192.0.2.7"}, {"allowed": ["cards.example"]}],
    ids=["network", "proxy"],
)
def test_visitors_see_only_their_own_history(arrive, start_server, server):
    arrive(start_server()).play_out()
    client = start_server(**server)
    arrive(client, "a visitor", role="up").play_out()

    def seats_seen(key):
        games = client.get("/api/history", headers={"Player-Key": key}).json()["games"]
        return [game["id"] for game in games]

    (owners,), (visitors,) = (
        seats_seen(client.app.state.visitors.owner_key),
        seats_seen("a visitor"),
    )
    assert [game.id for game in History().games()] == [owners] != [visitors]
    assert seats_seen("another") == seats_seen("") == []
    assert client.get("/api/history/records").json() == {"records": ""}


def test_the_owner_needs_no_key_at_their_own_machine(arrive, start_server):
    arrive(start_server()).play_out()
    assert start_server("0.0.0.0").get("/api/history").json()["count"] == 1


def test_a_damaged_index_is_named_and_the_table_still_opens(arrive, client, history):
    arrive(client).play_out()
    history.with_name("history.sqlite").write_text("not a database" * 20)
    assert "history.sqlite cannot be used" in client.get("/api/history").json()["error"]
    assert client.get("/api/settings").status_code == 200


def test_the_levels_are_offered_and_losses_at_the_first_keep_you_there(arrive, client, history):
    settings = client.get("/api/settings").json()
    assert settings["levels"][:8] == [f"level{number}" for number in range(1, 9)]
    assert settings["levels"][8:] == ["greedy", "rules", "deeprocket", "selfplay", "search"]
    assert settings["suggested_level"] is None
    you = arrive(client, level="rules", role="landlord")
    you.play_out()
    assert you.table["result"]["points"] < 0
    (lost,) = read_records(history)
    write_records([replace(lost, agents=("you", "level1", "level1"))] * 20, history)
    assert client.get("/api/settings").json()["suggested_level"] == "level1"
