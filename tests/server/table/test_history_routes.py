import json
from dataclasses import replace

import pytest

from doudizhu import read_records, write_records
from doudizhu.arena.generate import generate_games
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
    [{"address": "0.0.0.0", "peer": "192.0.2.7"}, {"allowed": ["cards.example"]}, {}],
    ids=["network", "proxy", "a plain proxy or a tunnel"],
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
    assert seats_seen("another") == []
    del client.headers["Player-Key"]
    refusal = client.get("/api/history/records")
    assert (refusal.status_code, refusal.json()["code"]) == (403, "player_key_needed")


def test_the_owners_link_brings_a_browsers_games_along(arrive, client):
    arrive(client).play_out()
    visitor, key = arrive(client, "a visitor", challenge=2), client.headers["Player-Key"]
    visitor.play_out()
    for wrong in (key[:-1], "", "\ud800"):
        refusal = visitor.request("POST", "owner", content=json.dumps({"key": wrong}))
        assert refusal.is_client_error
    assert (History().count(), visitor.request("GET", "history").json()["count"]) == (1, 1)
    for _ in range(2):
        assert visitor.request("POST", "owner", json={"key": key}).is_success
    assert [seat["key"] for seat in client.get("/api/seats").json()] == [visitor.table["key"]]
    visitor.do("deal")
    visitor.play_out()
    assert (History().count(), History().challenges(9)[0]["played"]) == (3, 2)


def test_an_empty_key_file_lets_nobody_in_and_is_replaced(start_server, history):
    start_server()
    (history.parent / "private" / "owner.key").write_text("")
    first, second = (start_server().headers["Player-Key"] for _ in range(2))
    assert (len(first), first) == (32, second)


def test_a_damaged_index_blocks_nothing(arrive, client, history):
    arrive(client).play_out()
    history.with_name("history.sqlite").write_text("not a database" * 20)
    assert client.get("/api/history/records").json()["records"] == history.read_text()
    shown = client.get("/api/history").json()
    assert (shown["count"], len(shown["set_aside"])) == (1, 1)


def test_a_game_that_is_left_or_left_open_counts_as_lost(arrive, start_server):
    def win_rates():
        levels = client.get("/api/history/progress").json()["levels"]
        return [(level["games"], level["mean"]) for level in levels]

    client = start_server()
    untouched = arrive(client, role="landlord", level="greedy")
    begun = [
        arrive(client, role="landlord", level="greedy", leaves=untouched.table["key"])
        for _ in range(8)
    ]
    assert (win_rates(), client.get("/api/seats").json()) == ([], [])
    for person in begun:
        person.take_turn()
    client = start_server()
    assert (win_rates(), History().count()) == ([(8, 0)], 0)
    assert client.get("/api/seats", headers={"Player-Key": "another"}).json() == []
    for seat in client.get("/api/seats").json():
        arrive(client, leaves=seat["key"])
    assert (win_rates(), client.get("/api/seats").json()) == ([(8, 0)], [])
    records = [game.record for game in History().games()]
    assert any(record.score > 0 for record in records)  # as the stand-in played them
    assert all(not record.auto[0] and all(record.auto[3:]) for record in records)


def test_a_challenge_deal_that_is_left_counts_against_the_master(arrive, client):
    you = arrive(client, challenge=3)
    you.take_turn()
    you.send("leave")
    (challenge,) = client.get("/api/history/progress").json()["challenges"]
    assert (challenge["played"], challenge["you"] < 0, challenge["rival"] != 0) == (1, True, True)


def test_the_levels_are_offered_and_losses_at_the_first_keep_you_there(arrive, client, history):
    settings = client.get("/api/settings").json()
    assert settings["levels"][:8] == [f"level{number}" for number in range(1, 9)]
    assert settings["levels"][8:] == ["greedy", "rules", "deeprocket", "selfplay", "search"]
    assert settings["suggested_level"] is None
    you = arrive(client, level="rules", role="landlord")
    you.play_out()
    assert you.table["result"]["points"] < 0
    (own,) = read_records(history)
    played = [
        replace(own, deal=game.deal, moves=game.moves, agents=("you", "level1", "level1"))
        for game in generate_games("random+level1+level1", 20, seed=0)
    ]
    write_records(played, history)
    assert client.get("/api/settings").json()["suggested_level"] == "level1"
