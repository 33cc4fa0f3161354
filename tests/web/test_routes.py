import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from doudizhu import Auction, Hand, read_records
from doudizhu.records.formats.jsonl import format_json
from doudizhu.web import lobby

CARD = re.compile(r'"([2-9TJQKA][cdhs]|[SB])"[,\]]')


class Visitor:
    def __init__(self, client, **setup):
        self.client, self.responses = client, []
        self.table = self.post("/api/tables", setup).json()

    def post(self, path, body):
        self.responses.append(self.client.post(path, json=body))
        return self.responses[-1]

    def send(self, action, **details):
        body = {"version": self.table["version"], **details}
        return self.post(f"/api/tables/{self.table['id']}/{action}", body)

    def do(self, action, **details):
        response = self.send(action, **details)
        assert response.status_code == 200, response.text
        self.table = response.json()

    def take_turn(self):
        if self.table["has_step"]:
            self.do("step")
        else:
            hint = self.send("hint").json()
            self.do("bid", bid=hint["bid"]) if "bid" in hint else self.do(
                "play", cards=hint["cards"]
            )

    def finish(self):
        while self.table["phase"] != "over":
            self.take_turn()


def test_games_are_scored_saved_and_linked(client, history):
    visitor, total = Visitor(client), 0
    for number in range(4):
        visitor.finish()
        record, result = list(read_records(history))[number], visitor.table["result"]
        scores = record.state().scores(Auction(record.bids).stake)
        total += scores[record.agents.index("you")]
        assert (visitor.table["totals"][0], sum(visitor.table["totals"])) == (total, 0)
        assert abs(scores[0]) == 2 * visitor.table["stake"] * visitor.table["multiplier"]
        again = Visitor(client, **result["link"])
        hand = "".join(card[0] for card in again.table["seats"][0]["hand"])
        assert Hand.parse(hand) == record.deal.hands[record.agents.index("you")]
        visitor.do("deal")


@pytest.mark.parametrize("role", ["bid", "landlord", "up"])
def test_no_response_shows_a_hidden_card_before_the_end(client, role):
    visitor = Visitor(client, role=role)
    while visitor.table["phase"] == "bidding":
        if visitor.table["turn"] is None:
            visitor.responses.clear()  # they were of another deal
        visitor.take_turn()
    public = set(visitor.table["public"])
    visitor.finish()
    _, *others = visitor.table["seats"]
    never_played = {card for seat in others for card in seat["hand"]} - public
    assert len(never_played) >= 3
    for response in visitor.responses[:-1]:
        assert not never_played & set(CARD.findall(response.text))
        assert not re.search(r"seed|record|[2-9TJQKASB]{17}", response.text)
        assert all(seat["hand"] is None for seat in response.json().get("seats", [])[1:])
        assert response.json().get("phase") != "bidding" or response.json()["public"] is None
    assert never_played <= set(CARD.findall(visitor.responses[-1].text))


def test_open_hands_show_every_hand(client):
    seats = Visitor(client, role="down", open_hands=True).table["seats"]
    assert [len(seat["hand"]) for seat in seats] == [17, 17, 20]


def test_a_double_click_plays_once(client):
    visitor = Visitor(client, role="landlord")
    card = visitor.table["seats"][0]["hand"][-1]
    with ThreadPoolExecutor(2) as pool:
        responses = list(pool.map(lambda _: visitor.send("play", cards=[card]), range(2)))
    assert sorted(response.status_code for response in responses) == [200, 409]


def test_a_refused_move_says_why_and_changes_nothing(client, example_deal):
    visitor = Visitor(client, role="landlord", deal=example_deal)
    hand = visitor.table["seats"][0]["hand"]
    for cards, reason in (
        ([], "cannot pass"),
        (hand[:2], "not a combination"),
        (["S"], "not in your hand"),
        (hand[-1:] * 2, "not in your hand"),
    ):
        assert reason in visitor.send("play", cards=cards).json()["error"]
    for action, reason in (
        ("step", "it is your turn"),
        ("undo", "no move of yours"),
        ("deal", "no next deal"),
    ):
        assert reason in visitor.send(action).json()["error"]
    assert client.get(f"/api/tables/{visitor.table['id']}").json() == visitor.table


def test_undo_goes_back_to_your_last_choice(client):
    visitor = Visitor(client, role="landlord")
    before = visitor.table
    for _ in range(3):
        visitor.take_turn()
    visitor.do("undo")
    assert visitor.table == before | {"version": 4}


def test_trying_again_takes_the_seat_to_move_and_is_not_saved_as_yours(
    client, history, example_record
):
    visitor = Visitor(client, record=format_json(example_record), turn=34)
    assert [card[0] for card in visitor.table["seats"][0]["hand"]] == list("2JT933")
    visitor.finish()
    assert (visitor.table["result"]["points"], history.exists()) == (1, False)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:8054", "Origin": "http://localhost:8054"}, 200),
        ({"Host": "[::1]:8054"}, 200),
        ({"Host": "elsewhere.example"}, 403),
        ({"Host": "localhost.example"}, 403),
        ({"Host": "192.0.2.1:8054"}, 403),
        ({"Origin": "http://elsewhere.example"}, 403),
        ({"Origin": "http://127.0.0.1:9"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_foreign_hosts_and_origins_are_refused(client, headers, status):
    assert client.post("/api/tables", json={}, headers=headers).status_code == status


@pytest.mark.parametrize(
    ("setup", "status"),
    [
        ({"record": "x" * 70_000}, 413),
        ({"level": "search:10000"}, 400),
        ({"level": "botzone:true"}, 400),
        ({"level": "doudizhu/weights/selfplay.safetensors"}, 400),
        ({"record": "data/deeprocket.txt"}, 400),
        ({"challenge": 1000}, 400),
        ({"challenge": 3, "open_hands": True}, 400),
        ({"deal": "\ud800"}, 400),
    ],
)
def test_requests_cannot_reach_files_commands_or_more_effort(client, setup, status):
    headers = {"Content-Type": "application/json"}
    response = client.post("/api/tables", content=json.dumps(setup), headers=headers)
    assert (response.status_code, len(response.json()["error"]) < 200) == (status, True)


def test_open_tables_are_capped_and_none_in_use_is_closed(client, monkeypatch):
    monkeypatch.setattr(lobby, "MAX_TABLES", 2)
    first, second = Visitor(client), Visitor(client)
    assert client.post("/api/tables", json={}).status_code == 429
    assert "id" in Visitor(client, replaces=second.table["id"]).table
    assert client.get(f"/api/tables/{first.table['id']}").status_code == 200
    monkeypatch.setattr(lobby, "_ABANDONED_AFTER_SECONDS", 0)
    assert "id" in Visitor(client).table


def test_a_game_that_cannot_be_saved_still_ends_and_says_so(client, history):
    history.mkdir()
    visitor = Visitor(client, role="down")
    visitor.finish()
    assert visitor.table["result"]["save_failure"]
