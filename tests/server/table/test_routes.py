"""One person's table, through its routes."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from doudizhu import Auction, Deal, Hand, Move, Record, State, load_agent, read_records
from doudizhu.records.formats.jsonl import format_json
from doudizhu.server.table import lobby
from doudizhu.table import table_files
from tests import reference  # noqa: TID251


def test_games_are_scored_saved_and_linked(arrive, client, history):
    you, total = arrive(client), 0
    for number in range(4):
        you.play_out()
        record, result = list(read_records(history))[number], you.table["result"]
        scores = record.state().scores(Auction(record.bids).stake)
        total += scores[record.agents.index("you")]
        totals = [chair["total"] for chair in you.table["chairs"]]
        assert (totals[0], sum(totals)) == (total, 0)
        assert abs(scores[0]) == 2 * you.game["stake"] * you.game["multiplier"]
        hand = "".join(card[0] for card in arrive(client, **result["link"]).hand)
        assert Hand.parse(hand) == record.deal.hands[record.agents.index("you")]
        you.do("deal")


@pytest.mark.parametrize(
    "setup", [{"role": "bid"}, {"auction": "rob"}, {"role": "landlord"}, {"role": "up"}]
)
def test_no_response_shows_a_hidden_card_before_the_end(arrive, client, setup):
    you = arrive(client, **setup)
    you.play_out()
    _, *others = you.game["seats"]
    never_played = {card for seat in others for card in seat["hand"]} - set(you.game["public"])
    assert never_played
    before_the_end = [response for response in you.responses if not response.json()["result"]]
    assert len(before_the_end) > 5
    for response in before_the_end:
        game = response.json()["game"]
        assert not re.search(r"seed|record|[2-9TJQKASB]{17}", re.sub(r"\w{32}", "", response.text))
        assert all(seat["hand"] is None for seat in game["seats"][1:])
        assert game["phase"] != "bidding" or game["public"] is None
    seen = you.cards_seen_before_the_end()
    assert (set(you.hand) <= seen, never_played & seen) == (True, set())


def test_open_hands_show_every_hand(arrive, client):
    seats = arrive(client, role="down", open_hands=True).game["seats"]
    assert [len(seat["hand"]) for seat in seats] == [17, 17, 20]


def test_a_double_click_plays_once(arrive, client):
    you = arrive(client, role="landlord")
    with ThreadPoolExecutor(2) as pool:
        responses = list(pool.map(lambda _: you.send("play", cards=you.hand[-1:]), range(2)))
    assert sorted(response.status_code for response in responses) == [200, 409]


def test_a_refused_move_says_why_and_changes_nothing(arrive, client, example_deal):
    you = arrive(client, role="landlord", deal=example_deal)
    before, hand = you.table, you.hand
    for cards, reason in (
        ([], "cannot pass"),
        (hand[:2], "not a combination"),
        (["S"], "not in your hand"),
        (hand[-1:] * 2, "not in your hand"),
    ):
        assert reason in you.send("play", cards=cards).json()["error"]
    for action, reason in (
        ("say", "cannot say 'bid3'"),
        ("undo", "no move of yours"),
        ("deal", "no next deal"),
    ):
        assert reason in you.send(action, word="bid3").json()["error"]
    you.look()
    assert you.table == before


def test_kickers_are_shown_after_the_main_group(arrive, client, example_deal):
    you = arrive(client, role="landlord", deal=example_deal)
    you.do("play", cards=[card for card in you.hand if card[0] in "7A"])
    assert [card[0] for card in you.game["seats"][0]["played"]] == list("777AA")


def test_the_replies_are_all_that_beat_the_table_and_the_events_all_that_happened(
    arrive, client, history
):
    you, count = arrive(client, role="down"), 0
    for _ in range(3):
        you.wait_for_agents()
        while not you.table["result"]:
            hand = str(Hand.parse("".join(card[0] for card in you.hand)))
            last = next(one["move"] for one in you.game["events"][::-1] if one["move"] != "pass")
            expected = [move for move in reference.leads(hand) if reference.beats(move, last)]
            assert sorted(you.game["replies"]) == sorted(expected)
            count += len(expected)
            you.take_turn()
            you.wait_for_agents()
        moves = list(read_records(history))[-1].moves
        assert you.game["events"] == [
            {"place": (turn + 2) % 3, "move": str(move)} for turn, move in enumerate(moves)
        ]
        you.do("deal")
    assert count > 20


def test_replies_rise_and_offer_each_main_group_before_other_kickers(arrive, client):
    game = State(Deal.parse("3334666777888999S;455TTTJJJQQQQKKKK;344556789TJAAA222;A2B"))
    game = game.play(Move.parse("3334"))
    while not game.is_over:
        game = game.play(load_agent("greedy").act(game.view()))
    you = arrive(client, record=format_json(Record(game.deal, game.moves)), turn=1)
    assert you.game["replies"][:7] == ["4TTT", "4JJJ", "4QQQ", "4KKK", "QQQQ", "KKKK", "5TTT"]


def test_undo_goes_back_to_your_last_choice(arrive, client):
    you = arrive(client, role="landlord")
    before = you.table
    you.take_turn()
    you.wait_for_agents()
    you.do("undo")
    assert you.table["version"] > before["version"]
    assert you.table | {"version": before["version"]} == before


def test_trying_again_takes_the_seat_to_move_and_is_not_saved_as_yours(
    arrive, client, history, example_record
):
    you = arrive(client, record=format_json(example_record), turn=34)
    assert [card[0] for card in you.hand] == list("2JT933")
    you.do("play", **you.send("hint").json())
    you.play_out()
    assert (you.table["result"]["points"], history.exists()) == (1, False)


def test_a_challenge_gives_no_aids(arrive, client):
    you = arrive(client, challenge=3)
    assert [you.send(aid).json()["code"] for aid in ("hint", "undo")] == ["table_unaided"] * 2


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
        ({"friends": 1, "deals": 100}, 400),
        ({"deals": 3}, 400),
        ({"challenge": 3, "open_hands": True}, 400),
        ({"deal": "\ud800"}, 400),
    ],
)
def test_requests_cannot_reach_files_commands_or_more_effort(client, setup, status):
    headers = {"Content-Type": "application/json"}
    response = client.post("/api/tables", content=json.dumps(setup), headers=headers)
    assert (response.status_code, len(response.json()["error"]) < 200) == (status, True)


@pytest.mark.parametrize(
    ("setup", "english", "chinese"),
    [
        ({"role": "king"}, "choose from bid, landlord, down, up", "bid, landlord, down, up"),
        ({"player": 3}, "the most is 2", "2"),
        ({"player": "x"}, "must be a whole number", "整数"),
        ({"auction": "dutch"}, "choose from points, rob", "points, rob"),
        ({"auction": "dutch", "role": "up"}, "choose from points, rob", "points, rob"),
        ({"name": "n" * 21}, "at most 20", "20"),
    ],
)
def test_bad_settings_are_refused_in_both_languages(client, setup, english, chinese):
    refusal = client.post("/api/tables", json=setup).json()
    assert english in refusal["error_en"]
    assert chinese in refusal["error_zh"]
    assert not re.search("should|must|valid", refusal["error_zh"])


def test_open_tables_are_capped_and_none_in_use_is_closed(arrive, client, monkeypatch):
    monkeypatch.setattr(lobby, "MAX_TABLES", 2)
    client.headers["Player-Key"] = "a visitor"
    first, second = arrive(client), arrive(client)
    assert client.post("/api/tables", json={}).status_code == 429
    arrive(client, leaves=second.table["key"])
    assert second.send("hint").status_code == 404
    first.look()
    monkeypatch.setattr(lobby, "_ABANDONED_AFTER_SECONDS", 0)
    arrive(client)


def test_a_game_that_cannot_be_saved_still_ends_and_says_so(arrive, client, history):
    history.mkdir()
    you = arrive(client, role="down")
    you.play_out()
    assert you.table["result"]["save_failure"]


def test_visitors_can_neither_lock_the_owner_out_nor_push_out_their_tables(
    arrive, start_server, monkeypatch
):
    monkeypatch.setattr(table_files, "MAX_KEPT_TABLES", 4)
    owner = arrive(client := start_server())
    for number in range(6):
        arrive(client, f"visitor {number}")
    monkeypatch.setattr(lobby, "MAX_TABLES", 2)
    assert client.post("/api/tables", json={}, headers={"Player-Key": "x"}).status_code == 429
    for _ in range(3):
        arrive(client)
    owner.client = start_server()
    assert owner.request("GET", f"seats/{owner.table['key']}").is_success
