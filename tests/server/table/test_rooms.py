"""A room through the routes: whose seats and points are whose, its end, and its invitation."""

import pytest
import segno

from doudizhu import read_records
from doudizhu.server import hosts
from doudizhu.server.table import live_table
from doudizhu.table.history import History


def points_by_name(person):
    return {line["name"]: line["points"] for line in person.table["room"]["lines"]}


def total(person):
    person.look()
    return person.table["chairs"][0]["total"]


def deal_again(*people):
    for person in people:
        person.do("deal")
    for person in people:
        person.wait_for_agents()


def kept_rooms(person):
    return person.request("GET", "history/rooms").json()["rooms"]


@pytest.fixture
def all_are_gone(monkeypatch):
    return lambda: monkeypatch.setattr(live_table, "AWAY_AFTER_SECONDS", 0)


def test_a_room_ends_after_its_deals_and_is_kept_in_every_history(gather, client, history):
    ann, bo = gather(client, 1, deals=2)
    ann.play_out(bo)
    assert (ann.table["is_room_over"], ann.send("rematch").json()["code"]) == (
        False,
        "room_not_over",
    )
    deal_again(ann, bo)
    ann.play_out(bo)
    assert (ann.table["is_room_over"], ann.send("deal").json()["code"]) == (True, "no_next_deal")
    by_agent = [dict(zip(one.agents, one.payoffs(), strict=True)) for one in read_records(history)]
    names = {"Ann": "you", "Bo": "friend: Bo", None: "rules"}
    expected = {name: [deal[agent] for deal in by_agent] for name, agent in names.items()}
    for person, name in ((ann, "Ann"), (bo, "Bo")):
        (room,) = kept_rooms(person)
        assert points_by_name(person) == expected
        assert room["lines"] == person.table["room"]["lines"]
        assert [line["name"] for line in room["lines"] if line["is_you"]] == [name]
        assert person.request("GET", "seats").json() == []

    for person in (ann, bo):
        person.do("rematch")
    ann.play_out(bo)
    assert [room["played"] for room in kept_rooms(bo)] == [1, 2]
    latest = bo.request("GET", "history/rooms", params={"count": 1}).json()
    assert (len(latest["rooms"]), latest["has_more"]) == (1, True)


def test_a_seat_waits_for_its_friend_until_the_host_frees_it(gather, arrive, client, all_are_gone):
    ann, bo = gather(client, 1, role="landlord")
    invitation = ann.table["invitation"]
    ann.play_out(bo)
    won = total(bo)
    assert ann.send("free", place=1).json()["code"] == "seat_not_freed"
    all_are_gone()
    ann.do("replace", place=1)
    refusal = client.post(
        "/api/seats", json={"invitation": invitation}, headers={"Player-Key": "Cy"}
    )
    assert refusal.json()["code"] == "no_free_seat"
    assert arrive(client, "Bo", invitation=invitation).table["key"] == bo.table["key"]

    ann.do("free", place=1)
    cy = arrive(client, "Cy", invitation=invitation, name="Cy")
    assert (total(cy), won != 0) == (0, True)
    deal_again(ann)
    ann.play_out(cy)
    assert (points_by_name(cy)["Bo"], points_by_name(cy)["Cy"]) == ([won, None], [None, total(cy)])


def test_only_the_host_frees_a_seat(gather, client, all_are_gone):
    _, bo, cy = gather(client, 2)
    cy.do("hand-over")
    all_are_gone()
    assert bo.send("free", place=1).json()["code"] == "seat_not_freed"


def test_who_leaves_and_returns_to_another_chair_has_their_own_total(gather, arrive, client):
    ann, bo, cy = gather(client, 2, role="landlord")
    invitation = ann.table["invitation"]
    ann.play_out(bo, cy)
    before = {"Ann": total(ann), "Bo": total(bo)}
    assert before["Ann"] != before["Bo"]
    ann.send("leave")
    bo.send("leave")
    deal_again(cy)
    cy.play_out()
    about = client.get(f"/api/invitations/{invitation}", headers={"Player-Key": "Bo"}).json()
    assert (about["name"], about["people"], about["key"]) == ("Bo", ["Cy"], None)
    bo = arrive(client, "Bo", invitation=invitation, name="Bo")  # to the landlord's chair
    ann = arrive(client, invitation=invitation, name="Ann")
    assert {"Ann": total(ann), "Bo": total(bo)} == before
    deal_again(cy)
    bo.wait_for_agents()
    assert len(bo.hand) == 20


def test_leaving_a_deal_does_not_escape_its_points(gather, client):
    ann, bo = gather(client, 1, role="landlord")
    bo.send("leave")
    ann.play_out()
    assert points_by_name(ann)["Bo"] == [-total(ann) // 2]
    assert [room["played"] for room in kept_rooms(bo)] == [1]


def test_who_returns_within_the_deal_plays_their_hand_on(gather, arrive, client):
    ann, bo = gather(client, 1, role="landlord")
    ann.take_turn()
    bo.look()
    bo.take_turn()
    hand = bo.hand
    bo.send("leave")
    bo = arrive(client, "Bo", invitation=ann.table["invitation"], name="Bo")
    assert bo.hand == hand
    ann.play_out(bo)
    assert [game["aids"] for game in bo.request("GET", "history").json()["games"]] == [[]]


def test_a_result_stays_the_same_through_leaving_and_returning(gather, arrive, client):
    ann, bo = gather(client, 1, role="landlord")
    ann.play_out(bo)
    saved_as = bo.table["result"]["saved_as"]
    bo.send("leave")
    ann.look()
    assert "friend: Bo" in ann.table["result"]["record"]
    bo = arrive(client, "Bo", invitation=ann.table["invitation"], name="Bo")
    assert (bo.table["result"]["aids"], bo.table["result"]["saved_as"]) == ([], saved_as)


def test_a_host_who_follows_the_link_keeps_one_seat(arrive, client):
    ann = arrive(client, friends=1, name="Ann")
    invitation, key = ann.table["invitation"], ann.table["key"]
    assert client.get(f"/api/invitations/{invitation}").json()["key"] == key
    again = arrive(client, invitation=invitation, name="Bo", leaves=key)
    assert (again.table["key"], again.table["chairs"][1]["status"]) == (key, "open")
    on_the_phone = {"invitation": invitation, "name": "ann"}
    refusal = client.post("/api/seats", json=on_the_phone, headers={"Player-Key": "a phone"})
    assert refusal.json()["code"] == "name_taken"


def test_a_player_hands_over_and_takes_back(gather, arrive, client, history):
    ann, bo = gather(client, 1, role="landlord")
    bo.do("hand-over")
    ann.look()
    ann.take_turn()
    ann.wait_for_agents()
    assert (ann.game["turn"], ann.table["chairs"][1]["status"]) == (0, "replaced")
    bo.do("return")
    ann.play_out(bo)
    (record,) = read_records(history)
    assert [turn for turn, is_auto in enumerate(record.auto) if is_auto] == [1]
    assert arrive(client).send("hand-over").json()["code"] == "handed_over_alone"


def test_a_slow_player_is_warned_first_and_can_answer(gather, client):
    ann, bo = gather(client, 1, role="landlord")
    (live,) = client.app.state.lobby._tables.values()

    def wait(seconds):
        live._changed_at -= seconds
        ann.look()
        bo.look()

    assert ann.table["seconds_left"] is None
    wait(live_table.WARNED_AFTER_SECONDS + live_table.POLL_SECONDS)
    assert (ann.table["seconds_left"] > 0, bo.table["seconds_left"]) == (True, None)
    assert bo.send("replace", place=2).json()["code"] == "not_away"
    wait(live_table.IDLE_AFTER_SECONDS)
    assert (ann.table["seconds_left"], bo.table["chairs"][2]["is_away"]) == (0, True)
    ann.do("return")
    assert bo.send("replace", place=2).json()["code"] == "not_away"


def test_between_deals_a_player_is_warned_only_once_somebody_waits(gather, client):
    ann, bo = gather(client, 1, role="landlord")
    (live,) = client.app.state.lobby._tables.values()

    def after_a_long_while():
        live._changed_at -= 2 * live_table.IDLE_AFTER_SECONDS
        ann.look()
        return ann.table["seconds_left"]

    ann.play_out(bo)
    assert after_a_long_while() is None
    assert bo.send("replace", place=2).json()["code"] == "not_away"
    bo.do("deal")
    assert after_a_long_while() == 0


def test_a_room_that_is_over_admits_nobody(arrive, client):
    ann = arrive(client, friends=1, deals=1)
    ann.do("start")
    ann.play_out()
    late = client.get(f"/api/invitations/{ann.table['invitation']}", headers={"Player-Key": "Bo"})
    assert late.json()["code"] == "room_over"


def test_the_owners_link_brings_a_room_along(arrive, client):
    ann = arrive(client, "Ann", friends=1, deals=2, name="Ann")
    ann.do("start")
    ann.play_out()
    ann.request("POST", "owner", json={"key": client.headers["Player-Key"]})
    assert [room["played"] for room in History().rooms(9)] == [1]
    deal_again(ann)
    ann.play_out()
    assert [room["played"] for room in History().rooms(9)] == [2]


LOCAL, NETWORK = "http://127.0.0.1:8054/", "http://192.0.2.7:8054/"


@pytest.mark.parametrize(
    ("server", "page", "addresses"),
    [
        ({}, LOCAL, []),
        ({"allowed": ["cards.example"]}, LOCAL, []),
        ({"allowed": ["cards.example"]}, "https://cards.example/t/", ["https://cards.example/t/"]),
        ({"allowed": ["http://cards.example:81/t"]}, LOCAL, ["http://cards.example:81/t/"]),
        ({"address": "0.0.0.0"}, LOCAL, [NETWORK]),
        ({"address": "0.0.0.0"}, "http://0.0.0.0:8054/", [NETWORK]),
    ],
)
def test_a_link_has_an_address_that_others_can_reach_or_there_is_none(
    arrive, start_server, monkeypatch, server, page, addresses
):
    monkeypatch.setattr(hosts, "_network_addresses", lambda _: ["192.0.2.7"])
    invitation = arrive(client := start_server(**server), friends=1).table["invitation"]
    links = client.get(f"/api/invitations/{invitation}/links", params={"page": page}).json()
    assert [one["link"] for one in links] == [f"{url}#join={invitation}" for url in addresses]
    for one in links:
        rows = segno.make_qr(one["link"], error="m").matrix
        assert [list(map(int, row)) for row in one["qr_code"]] == list(map(list, rows))


@pytest.mark.parametrize(("peer", "local_url"), [("192.0.2.7", LOCAL), ("192.0.2.8", None)])
def test_only_the_servers_own_browser_is_sent_to_where_its_key_lies(start_server, peer, local_url):
    answer = start_server("0.0.0.0", peer=peer).get("/api/detour", params={"page": NETWORK})
    assert answer.json() == {"local_url": local_url}
