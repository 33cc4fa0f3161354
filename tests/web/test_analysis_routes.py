import json

from doudizhu.records.formats.jsonl import format_json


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


def test_advice_ignores_unknown_keys_as_released(client):
    body = {"seat": "landlord", "hand": "222", "moves": "0,3456789TJQKA;0,34567", "note": 1}
    assert client.post("/api/advise", json=body).json()["moves"][0]["move"] == "222"
