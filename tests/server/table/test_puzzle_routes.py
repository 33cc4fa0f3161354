import pytest


def test_a_new_puzzle_is_won_by_following_its_hints(client):
    puzzle = client.post("/api/puzzles/new", json={"grade": 2, "opponents": 2}).json()
    step = client.post("/api/puzzles/play", json=puzzle).json()
    assert (step["grade"], len(step["hands"])) == (2, 3)
    while not step["winner"]:
        body = puzzle | {"moves": [*step["moves"], step["hint"]]}
        step = client.post("/api/puzzles/play", json=body).json()
    assert (step["winner"], step["hands"][0]) == ("landlord", "")


@pytest.mark.parametrize(
    ("route", "body", "code"),
    [
        ("puzzles/new", {"grade": 6}, "body_bad_value"),
        ("puzzles/play", {"hands": "333;33"}, "puzzle_not_one_deck"),
        ("puzzles/play", {"hands": "34;5", "turn": "up"}, "puzzle_no_up_peasant"),
        ("puzzles/play", {"hands": "34;5", "moves": ["34"]}, "not_a_combination"),
        ("puzzles/play", {"hands": "3TTSB;5", "moves": ["TS"]}, "not_a_combination"),
        ("puzzles/play", {"hands": "3;5", "moves": ["3", "5"]}, "puzzle_over"),
        ("mistakes/attempt", {"game": "0", "turn": 0, "move": "3"}, "no_saved_game"),
    ],
)
def test_refusals(client, route, body, code):
    refusal = client.post(f"/api/{route}", json=body)
    assert (refusal.status_code, refusal.json()["code"]) == (400, code)


def test_your_mistakes_come_from_your_reviews_and_are_tried_again(client, thrown_game):
    def attempt(turn, move):
        body = {"game": thrown_game, "turn": turn, "move": move}
        answer = client.post("/api/mistakes/attempt", json=body).json()
        return answer.get("result") or answer["code"]

    assert client.get("/api/mistakes").json() == {"mistakes": [], "unreviewed": [thrown_game]}
    assert attempt(12, "SB") == "game_not_reviewed"
    client.post("/api/review", json={"game": thrown_game})
    found = client.get("/api/mistakes").json()
    assert found == client.get("/api/mistakes", params={"game": thrown_game}).json()
    assert {mistake["seat"] for mistake in found["mistakes"]} == {"landlord"}
    last = found["mistakes"][-1]
    assert (last["turn"], last["hand"], last["to_beat"]) == (12, "SB", "2222")
    assert (last["cards_left"], found["unreviewed"]) == ([2, 17, 1], [])
    assert [attempt(12, move) for move in ("pass", "S", "SB")] == [
        "no better",
        "does_not_beat",
        "good",
    ]
    assert {attempt(turn, "SB") for turn in (-3, 14, 15)} == {"no_mistake_at_turn"}
