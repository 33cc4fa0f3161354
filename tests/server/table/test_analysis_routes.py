import json
from dataclasses import replace

import pytest

from doudizhu import Rules
from doudizhu.records.formats.jsonl import format_json
from doudizhu.table.history import History


def test_advice_and_review(client, cooperation, example_record):
    position = {"seat": "down", "hand": "339TJ2", "moves": cooperation}
    assert client.post("/api/advise", json=position).json()["moves"][0]["move"] == "3"
    lines = client.post("/api/review", json={"record": format_json(example_record)}).text
    *progress, last = map(json.loads, lines.splitlines())
    assert (progress[-1], len(last["review"]["turns"])) == ({"progress": 1}, 36)
    assert "no deal" in client.post("/api/review", json={"record": "0,33;1,44"}).json()["error"]


def test_impossible_positions_are_refused_in_both_languages(
    client, impossible_position, is_chinese
):
    seat, hand, moves, public, reason = impossible_position
    position = {"seat": seat, "hand": hand, "moves": moves, "public": public}
    refusal = client.post("/api/advise", json=position).json()
    assert reason in refusal["error"]
    assert is_chinese(refusal["error_zh"])


def test_a_position_in_chinese_is_refused_with_names_for_its_cards(client):
    position = {"seat": "上家", "hand": "对3", "moves": "地主：大王；下家：♦10"}
    refusal = client.post("/api/advise", json=position).json()
    assert [refusal["error"], refusal["error_en"], refusal["error_zh"]] == [
        "the down peasant's T does not beat B",
        "the down peasant's 10 does not beat big joker",
        "地主下家的 10 管不上 大王",
    ]


@pytest.mark.parametrize(
    ("auction", "expected"),
    [
        ({"bids": [1, 3]}, [[1, 3], []]),
        (
            {"bids": [1, 0, 0], "auction": "rob", "doubles": [True, False, False]},
            [[1, 0, 0], [True, False, False]],
        ),
    ],
)
def test_advice_is_for_the_auction(client, cooperation, auction, expected):
    position = {"seat": "down", "hand": "339TJ2", "moves": cooperation, **auction}
    understood = client.post("/api/advise", json=position).json()["position"]
    assert [understood["bids"], understood["doubles"]] == expected


@pytest.mark.parametrize(
    ("route", "key"), [("advise", "bid"), ("advise", "wild"), ("review", "numbr")]
)
def test_an_unknown_key_is_refused(client, route, key):
    body = {"seat": "down", "hand": "335567899TTJJKAA2"} if route == "advise" else {"record": ""}
    answer = client.post(f"/api/{route}", json=body | {key: 1})
    assert (answer.status_code, answer.json()["code"]) == (400, "body_unknown_key")


def test_advice_is_under_the_tables_rules_and_needs_no_key(client, levels, monkeypatch):
    del client.headers["Player-Key"]
    body = {"seat": "down", "hand": "556677899TTJJKAA2", "moves": "0,333444SB"}
    accepted = {}
    for preset in ("standard", "douzero", "botzone"):
        named = client.post("/api/advise", json=body | {"rules": preset})
        with monkeypatch.context() as patch:
            patch.setattr(levels, "rules", Rules.preset(preset))
            assert client.post("/api/advise", json=body).json() == named.json()
        accepted[preset] = named.is_success
    assert set(accepted.values()) == {True, False}


def test_one_of_several_pasted_games_is_chosen_by_its_number(client, quick_games):
    text = format_json(quick_games[0]) + "{}\n" + format_json(quick_games[1])
    listed = client.post("/api/review/games", json={"record": text}).json()
    assert [game["winner"] for game in listed] == ["landlord", None, "peasants"]
    for number, record in (({}, quick_games[0]), ({"number": 3}, quick_games[1])):
        lines = client.post("/api/review", json={"record": text, **number}).text.splitlines()
        assert json.loads(lines[-1])["record"] == format_json(record)
    assert client.post("/api/review", json={"record": text, "number": 2}).status_code == 400


def test_the_review_of_a_saved_game_is_kept(client, quick_games):
    game = History().add(replace(quick_games[0], agents=("rules", "you (hints)", "rules")))
    first, second = (client.post("/api/review", json={"game": game}).text for _ in range(2))
    assert ("progress" in first, second.splitlines()) == (True, first.splitlines()[-1:])
    assert json.loads(second)["you"] == "down"
    assert client.post("/api/review", json={"game": "0"}).json()["code"] == "no_saved_game"


def test_a_kept_review_without_reasons_is_made_again(client, thrown_game):
    old = {"turns": [{"seat": "landlord", "move": "pass", "grade": "blunder", "loss": 1.0}]}
    History().keep_review(thrown_game, old)
    assert client.get("/api/review/latest").json() == {"game": thrown_game}
    answer = json.loads(
        client.post("/api/review", json={"game": thrown_game}).text.splitlines()[-1]
    )
    assert answer["review"]["turns"][12]["reasons"][0]["code"] == "misses_going_out"
    assert (answer["level"], History().review(thrown_game)) == ("rules", answer["review"])
