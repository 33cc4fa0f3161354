"""Several people at one table, through the routes."""

from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from doudizhu import read_records
from doudizhu.server.table import live_table


def act_in_turn(people, *words):
    for word in words:
        next(person for person in people if person.game["turn"] == 0).do("say", word=word)
        for person in people:
            person.look()


@pytest.mark.parametrize(("role", "other"), [("down", "up"), ("up", "down")])
def test_two_friends_are_the_peasants_and_see_only_their_own_cards(
    gather, start_server, role, other
):
    ann, bo = gather(start_server("0.0.0.0", peer="192.0.2.7"), 1, role=role)
    assert [one.game["seats"][0]["role"] for one in (ann, bo)] == [role, other]
    ann.play_out(bo)
    for viewer, partner in ((ann, bo), (bo, ann)):
        secret = partner.table["key"].split(".")[1]
        assert partner.hand
        assert not set(partner.hand) & viewer.cards_seen_before_the_end()
        assert not any(secret in response.text for response in viewer.responses)
    games = [one.request("GET", "history").json()["games"] for one in (ann, bo)]
    assert [(game["seat"], game["friends"]) for (game,) in games] == [
        (role, ["Bo"]),
        (other, ["Ann"]),
    ]


def test_a_move_reaches_a_friend_who_is_waiting_for_it(gather, client, monkeypatch):
    monkeypatch.setattr(live_table, "POLL_SECONDS", 60)  # so that only the move can end the wait
    ann, bo = gather(client, 1, role="landlord")
    card = ann.hand[-1]
    assert bo.send("play", cards=bo.hand[-1:]).json()["code"] == "not_your_turn"
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(bo.look, after=bo.table["version"])
        assert wait([waiting], timeout=0.2).not_done
        ann.take_turn()
        waiting.result(timeout=30)
    assert (bo.game["turn"], bo.game["seats"][2]["played"]) == (0, [card])


def test_robbing_and_hidden_doubles_settle_with_each_peasant(gather, client, history):
    people = gather(client, 2, auction="rob")
    first = next(place for place, person in enumerate(people) if person.game["turn"] == 0)
    caller, landlord, down = people[first:] + people[:first]
    act_in_turn(people, "call", "rob", "noRob", "noRob", "double", "double")
    assert (len(landlord.hand), caller.game["stake"]) == (20, 2)
    assert [(seat["said"], seat["has_doubled"]) for seat in caller.game["seats"][1:]] == [
        ("hasChosen", False)
    ] * 2
    act_in_turn(people, "noDouble")
    assert [seat["has_doubled"] for seat in caller.game["seats"]] == [False, True, True]
    caller.play_out(landlord, down)  # The peasants always pass, so it is a spring.
    assert [one.table["result"]["points"] for one in (landlord, down, caller)] == [24, -16, -8]
    (record,) = read_records(history)
    assert (record.bids, record.doubles) == ((1, 1, 0, 0), (True, True, False))


def test_the_next_deal_waits_for_everybody(gather, client):
    ann, bo = gather(client, 1, role="down")
    ann.play_out(bo)
    ann.do("deal")
    assert (bool(ann.table["result"]), ann.table["has_step"]) == (True, False)
    bo.do("deal")
    ann.wait_for_agents()
    assert len(ann.hand) == 17


def test_an_agent_replaces_only_one_who_is_away_until_they_return(gather, client, monkeypatch):
    ann, bo = gather(client, 1, role="landlord")
    ann.take_turn()
    assert ann.send("replace", place=1).json()["code"] == "not_away"
    monkeypatch.setattr(live_table, "AWAY_AFTER_SECONDS", 0)
    ann.do("replace", place=1)
    ann.wait_for_agents()
    assert ann.game["turn"] == 0
    bo.do("return")
    ann.play_out(bo)
    assert [one.table["result"]["aids"] for one in (ann, bo)] == [[], ["stand-in"]]


def test_a_record_names_a_replaced_friend_only_if_they_held_its_cards(
    gather, client, history, monkeypatch
):
    ann, _ = gather(client, 1, role="landlord")
    monkeypatch.setattr(live_table, "AWAY_AFTER_SECONDS", 0)
    ann.do("replace", place=1)
    ann.play_out()
    ann.do("deal")
    ann.play_out()
    assert [record.agents[1] for record in read_records(history)] == ["friend: Bo", "rules"]


def test_a_latecomer_sees_no_hand_until_the_next_deal(arrive, client):
    ann = arrive(client, friends=1, role="landlord")
    assert ann.game is None
    ann.do("start")
    bo = arrive(client, "Bo", invitation=ann.table["invitation"])
    assert bo.game is None
    ann.play_out()
    ann.do("deal")
    bo.wait_for_agents()
    assert len(bo.hand) == 17


def test_only_a_whole_invitation_gives_a_seat_and_only_a_free_one(gather, client):
    ann, _ = gather(client, 1)
    invitation = ann.table["invitation"]
    for text, code in (
        (invitation[:-1], "bad_invitation"),
        (invitation[:10], "table_closed"),
        (invitation, "no_free_seat"),
    ):
        stranger = {"Player-Key": "a stranger"}
        joining = client.post("/api/seats", json={"invitation": text}, headers=stranger)
        reading = client.get(f"/api/invitations/{text}", headers=stranger)
        assert joining.json()["code"] == reading.json()["code"] == code
    assert client.get(f"/api/seats/{invitation}").json()["code"] == "seat_gone"
    assert ann.send("hint").json()["code"] == "table_unaided"


@pytest.mark.parametrize("header", [{"Host": "other.example"}, {"Origin": "http://other.example"}])
def test_the_guard_covers_the_channel_of_moves(arrive, client, header):
    key = arrive(client).table["key"]
    assert client.get(f"/api/seats/{key}?after=0", headers=header).status_code == 403


@pytest.mark.parametrize("way", ["replaced", "displaced", "left"])
def test_a_game_that_an_agent_finishes_is_in_that_players_history(
    gather, arrive, client, history, monkeypatch, way
):
    ann, bo = gather(client, 1, role="landlord")
    ann.take_turn()
    bo.look()
    bo.take_turn()
    monkeypatch.setattr(live_table, "AWAY_AFTER_SECONDS", 0)
    if way == "left":
        bo.send("leave")
    else:
        ann.do("replace", place=1)
    if way == "displaced":
        ann.do("free", place=1)
        arrive(client, "Cy", invitation=ann.table["invitation"])
    assert bo.request("GET", "history").json()["count"] == 0  # or it would show the hands
    ann.play_out()
    (game,) = bo.request("GET", "history").json()["games"]
    assert game["aids"] == ["left"] * (way == "left") + ["stand-in"]
    (record,) = read_records(history)
    assert record.agents[1] == "friend: Bo"
    assert record.auto == tuple(turn > 1 and turn % 3 == 1 for turn in range(len(record.moves)))


@pytest.mark.parametrize("is_late", [False, True], ids=["during it", "after it"])
def test_a_deal_that_an_agent_began_is_no_fair_game_of_one_who_returns(
    gather, client, monkeypatch, is_late
):
    ann, bo = gather(client, 1, role="landlord")
    monkeypatch.setattr(live_table, "AWAY_AFTER_SECONDS", 0)
    ann.do("replace", place=1)
    ann.play_out()
    ann.do("deal")
    ann.wait_for_agents()
    ann.take_turn()
    ann.play_out() if is_late else ann.wait_for_agents()
    bo.do("return")
    ann.play_out(bo)
    for person in (ann, bo):
        person.do("deal")
    ann.wait_for_agents()
    games = bo.request("GET", "history").json()["games"]
    assert [game["aids"] for game in games] == [["stand-in"]] * (1 if is_late else 2)
