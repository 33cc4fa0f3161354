import json

import pytest

HAND = "335567899TTJJKAA2"


@pytest.fixture
def post(client):
    return lambda route, **body: client.post(f"/api/board/{route}", json=body).json()


def test_a_game_is_followed_turn_by_turn_from_the_dealt_hand(post):
    line = post("start", seat="down", hand=HAND, public="33Q", moves="landlord: 44")
    for move in ("对10", "p"):
        line = post("line", game=line["game"], move=move)
    assert line["game"]["moves"] == ["44", "TT", "pass"]
    assert line["positions"][-1] == {
        "seat": "landlord",
        "to_beat": "TT",
        "played_by": "down",
        "hands": [None, "335567899JJKAA2", None],
        "cards_left": [18, 15, 17],
        "playable": "33445566677788899TTJJQQQQKKKAA222SB",
        "winner": None,
    }
    partner = line["positions"][-2]["playable"]
    assert (partner.count("3"), partner.count("Q")) == (0, 3)  # the landlord has the public cards
    assert post("advice", game=line["game"])["code"] == "hand_not_known"
    assert post("line", game=line["game"], move="99")["code"] == "does_not_beat"


def test_advice_on_the_board_is_that_for_the_same_position(post, client, cooperation):
    game = post("start", seat="down", hand=HAND, moves=f"{cooperation};0,pass")["game"]
    position = {"seat": "down", "hand": "339TJ2", "moves": cooperation, "move": "2"}
    advice = client.post("/api/advise", json=position).json()
    assert (post("advice", game=game, move="2"), advice["weighed"]["grade"]) == (advice, "blunder")


@pytest.mark.parametrize(
    ("typed", "bids", "auction"),
    [
        ({"bids": "1，不叫，3分"}, [1, 0, 3], "points"),
        ({"bids": "Pass, call, rob, pass"}, [0, 1, 1, 0], "rob"),
        ({"bids": "100", "auction": "rob"}, [1, 0, 0], "rob"),
    ],
)
def test_the_auction_is_read_as_typed(post, typed, bids, auction):
    game = post("start", seat="down", hand=HAND, **typed)["game"]
    assert (game["bids"], game["rules"]["auction"]) == (bids, auction)


def test_bids_and_doubles_are_advised(post):
    strong = {"hand": "34678TJJQKAAA22SB", "auction": "rob"}
    assert post("bid", **strong, bids="pass")["bids"][0]["bid"] == 1
    assert post("double", **strong, bids="1,0,0")["code"] == "landlord_hand_size"
    assert post("double", **strong, bids="1,0,0", public="559")["doubles"][0]["double"] is True


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"hands": ["", "", ""]}, "no_known_hand"),
        ({"hands": ["x", "", ""]}, "not_a_card"),
        ({"hands": [HAND, HAND, HAND]}, "more_than_a_deck"),
        ({"public": "3"}, "public_count"),
        ({"moves": ["34"]}, "not_a_combination"),
        ({"bids": [7]}, "illegal_bid"),
        ({"doubles": [True]}, "one_for_each_player"),
        ({"rules": {"auction": "dutch"}, "bids": [3]}, "unknown_auction"),
    ],
)
def test_a_damaged_game_is_refused_with_a_reason(post, client, change, code):
    game = post("start", seat="down", hand=HAND, moves="44")["game"] | change
    for answer in post("line", game=game), client.post("/api/review", json={"board": game}).json():
        assert answer["code"] == code


def test_the_review_of_the_board_shows_no_other_hand(post, client):
    game = post("start", seat="down", hand=HAND, moves="44, 55, 66")["game"]
    answer = json.loads(client.post("/api/review", json={"board": game}).text.splitlines()[-1])
    assert (answer["board"], answer["you"], answer["record"]) == (game, "down", None)
    assert {(one["hands"][0], one["hands"][2]) for one in answer["review"]["turns"]} == {
        (None,) * 2
    }
