import json
import re
from concurrent.futures import ThreadPoolExecutor, as_completed
from threading import Event

import numpy as np
import pytest

from doudizhu import Agent, Auction, Deal, Hand, State, load_agent, load_bidder
from doudizhu.analysis.bids import SparingBidder
from doudizhu.server.service.schema import Advice


def body_of(view):
    moves = ";".join(f"{turn % 3},{move}" for turn, move in enumerate(view.moves))
    cards = {"hand": str(view.hand), "public": str(view.public)}
    return {"seat": view.seat.role, "moves": moves, **cards}


def refusal_of(response):
    return response.status_code, response.json()["code"]


@pytest.mark.parametrize("level", ["greedy", "rules", "deeprocket", "selfplay"])
def test_concurrent_requests_each_get_the_move_that_the_library_makes(client, level):
    agent, state, bodies, expected = load_agent(level), State(Deal.shuffled(3)), [], []
    while not state.is_over:
        move = agent.act(state.view())
        bodies.append(body_of(state.view()) | {"level": level})
        expected.append({"move": str(move)})
        state = state.play(move)
    with ThreadPoolExecutor(8) as pool:
        answers = pool.map(lambda body: client.post("/v1/move", json=body).json(), bodies)
        assert list(answers) == expected


def test_the_bids_and_doubles_of_a_move_request_reach_the_agent(connect, position):
    class Watcher(Agent):
        def act(self, view, rng=None):
            seen.append((view.bids, view.player, view.doubles))
            return view.legal_moves()[0]

    seen = []
    client = connect(Watcher())
    robbed = {"bids": [0, 1, 1, 0], "auction": "rob", "doubles": [False, True, False]}
    for auction in ({"bids": [1, 3]}, robbed):
        assert client.post("/v1/move", json=position | auction).status_code == 200
    assert seen[-2:] == [((1, 3), 2, ()), ((0, 1, 1, 0), 0, (False, True, False))]


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"bids": [1]}, "auction_not_over"),
        ({"bids": [True, 3]}, "body_bad_value"),
        ({"bids": [3], "auction": "dutch"}, "unknown_auction"),
        ({"doubles": [True]}, "one_for_each_player"),
    ],
)
def test_a_move_after_an_impossible_auction_is_refused(client, position, change, code):
    assert refusal_of(client.post("/v1/move", json=position | change)) == (400, code)


def test_search_takes_a_win_in_one_move(client):
    moves = "0,3456789TJQKA;0,34567"
    body = {"seat": "landlord", "hand": "222", "moves": moves, "level": "search"}
    assert client.post("/v1/move", json=body).json() == {"move": "222"}


@pytest.mark.parametrize(("level", "bidder"), [("rules", "logic"), ("selfplay", "bidnet")])
def test_bids_are_those_of_the_levels_bidder(client, level, bidder):
    hands = ["3456799TJQKAA222B", "3344567889TTJJQQK"]
    bidder = SparingBidder(load_bidder(bidder)) if bidder == "bidnet" else load_bidder(bidder)
    asked = [(hand, bids) for hand in hands for bids in ([], [1], [0, 2])]
    expected = [bidder.bid(Hand.parse(hand), Auction(bids)) for hand, bids in asked]
    answers = [
        client.post("/v1/bid", json={"hand": hand, "bids": bids, "level": level}).json()["bid"]
        for hand, bids in asked
    ]
    assert (answers, len(set(answers)) > 1) == (expected, True)


def test_robberies_and_doubles_are_those_of_the_levels_bidder(client):
    def ask(route, hand, **body):
        return client.post(f"/v1/{route}", json={"hand": hand, "level": "rules", **body}).json()

    hands = "3456799TJQKAA222B", "3344567889TTJJQQK"
    assert [ask("bid", hand, bids=[1, 1, 0], auction="rob") for hand in hands] == [
        {"bid": 1},
        {"bid": 0},
    ]
    doubles = [ask("double", hand, seat="up", public="55K", bids=[1, 0, 0]) for hand in hands]
    assert doubles == [{"double": True}, {"double": False}]


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"bids": []}, "auction_not_over"),
        ({"bids": [1, 1, 0]}, "auction_not_over"),
        ({"bids": [0, 0, 0]}, "passed_out"),
        ({"bids": [3]}, "illegal_bid"),
        ({"seat": "landlord"}, "hand_size"),
        ({"public": "55"}, "public_count"),
        ({"public": "AAA"}, "public_missing"),
        ({"seat": "landlord", "hand": "3456799TJQKAA222B888"}, "public_missing"),
    ],
)
def test_impossible_doublings_are_refused(client, change, code):
    body = {"seat": "up", "hand": "3456799TJQKAA222B", "public": "55K", "bids": [1, 0, 0]}
    assert refusal_of(client.post("/v1/double", json=body | change)) == (400, code)


def test_advice_lists_legal_moves_and_the_other_hands(client, position):
    advice = client.post("/v1/advise", json=position | {"move": "AA"}).json()
    assert (advice["to_beat"], advice["weighed"]["move"]) == ("44", "AA")
    assert Advice(**advice).model_dump() == advice  # the docs describe every key
    moves = {one["move"] for one in advice["moves"]}
    assert moves
    assert moves <= {"pass", "55", "99", "TT", "JJ", "AA"}
    assert {one["seat"]: one["cards_left"] for one in advice["holdings"]} == {
        "landlord": 18,
        "up": 17,
    }
    refused = client.post("/v1/advise", json=position | {"level": "rules"})
    assert refusal_of(refused) == (400, "level_gives_no_advice")


def test_a_request_may_choose_its_rules(client):
    body = {"seat": "down", "hand": "335567899TTJJKAA2", "moves": "0,4444SB"}
    assert client.post("/v1/move", json=body).status_code == 400
    assert client.post("/v1/move", json=body | {"rules": "douzero"}).json() == {"move": "pass"}


def test_impossible_positions_are_refused_with_the_reason(client, impossible_position):
    *values, reason = impossible_position
    body = dict(zip(["seat", "hand", "moves", "public"], values, strict=True))
    response = client.post("/v1/move", json=body)
    assert (response.status_code, reason in response.json()["error"]) == (400, True)


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"hand": "345"}, "bidding_hand_size"),
        ({"bids": [2, 1]}, "illegal_bid"),
        ({"bids": [3]}, "auction_over"),
        ({"bids": [0, 0, 0]}, "auction_over"),
        ({"bids": [2], "auction": "rob"}, "illegal_bid"),
        ({"auction": "grab"}, "unknown_auction"),
        ({"bids": [True]}, "body_bad_value"),
        ({"bid": [1]}, "body_unknown_key"),
    ],
)
def test_impossible_bids_are_refused(client, change, code):
    response = client.post("/v1/bid", json={"hand": "3456799TJQKAA222B"} | change)
    assert refusal_of(response) == (400, code)


@pytest.mark.parametrize("route", ["move", "bid", "advise"])
def test_a_request_cannot_name_code_a_file_or_an_effort(client, position, route, tmp_path):
    script, trace = tmp_path / "mine.py", tmp_path / "ran"
    script.write_text(f"open({str(trace)!r}, 'w').close()")
    body = {"hand": position["hand"]} if route == "bid" else position
    weights = "doudizhu/weights/selfplay.safetensors"
    for name in f"python:{script}:Mine", f"botzone:python {script}", weights, "search:9999":
        for key, code in ("level", "unknown_level"), ("agent", "body_unknown_key"):
            assert refusal_of(client.post(f"/v1/{route}", json=body | {key: name})) == (400, code)
    assert not trace.exists()


@pytest.mark.parametrize("kind", ["application/x-www-form-urlencoded", "text/plain"])
def test_json_is_read_whatever_its_content_type(client, position, kind):
    sent = client.post("/v1/move", content=json.dumps(position), headers={"Content-Type": kind})
    assert sent.json() == {"move": client.post("/v1/move", json=position).json()["move"]}


@pytest.mark.parametrize(
    ("body", "status", "code", "clue"),
    [
        (b"seat=down", 400, "body_not_json", "character 1"),
        (b"", 400, "body_not_an_object", "JSON object"),
        (b"[]", 400, "body_not_an_object", "JSON object"),
        ('{"seat": "地主"}'.encode("gbk"), 400, "body_not_an_object", "UTF-8"),
        (b'{"seat": "up"}', 400, "body_missing_key", "'hand'"),
        (b'{"seat": "up", "hnad": "3"}', 400, "body_unknown_key", "'hnad'"),
        (b'{"seat": "up", "hand": [3]}', 400, "body_bad_value", "'hand'"),
        (b" " * 70_000, 413, "request_too_large", "65,536"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_malformed_body_is_refused_with_its_fault(client, body, status, code, clue):
    response = client.post("/v1/move", content=body)
    assert (*refusal_of(response), clue in response.json()["error"]) == (status, code, True)


def test_a_token_guards_every_route_under_v1_and_no_other(connect, position):
    client = connect(token="secret")
    for path, methods in client.get("/openapi.json").json()["paths"].items():
        for sent in None, "Bearer secre", "Basic secret":
            headers = {"Authorization": sent} if sent else {}
            response = client.request(*methods, path, json=position, headers=headers)
            assert response.status_code == (200 if path == "/health" else 401)
    headers = {"Authorization": "Bearer secret"}
    assert client.post("/v1/move", json=position, headers=headers).status_code == 200
    assert client.head("/health").status_code == 200


def test_only_pages_on_an_allowed_name_may_call_from_a_browser(connect):
    client = connect(token="secret", allowed=["game.example"])
    asking = {
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "authorization, content-type",
    }
    allowed, foreign = (
        client.options("/v1/move", headers=asking | {"Origin": f"https://{name}.example"})
        for name in ("game", "other")
    )
    assert (allowed.status_code, allowed.headers["Access-Control-Allow-Origin"]) == (200, "*")
    assert refusal_of(foreign) == (403, "foreign_origin")
    assert "Access-Control-Allow-Origin" not in foreign.headers


def test_the_docs_come_from_the_server_and_their_examples_work(client):
    page = client.get("/docs")
    links = re.findall(r"""(?:src=|href=|url: )["']([^"']+)""", page.text)
    assert len(links) == 4
    for link in links:
        assert re.fullmatch(r"\w[\w./-]+", link)  # relative
        assert client.get(link).status_code == 200
    assert page.headers["Content-Security-Policy"].startswith("default-src 'self'")
    schemas = client.get("/openapi.json").json()["components"]["schemas"]
    for route in "move", "bid", "double", "advise":
        (example,) = schemas[f"{route.title()}Request".replace("Advise", "Advice")]["examples"]
        assert client.post(f"/v1/{route}", json=example).status_code == 200


class Passer(Agent):
    def __init__(self):
        self.was_asked, self.may_answer = Event(), Event()

    def act_batch(self, views, rng):
        self.was_asked.set()
        assert self.may_answer.wait(60)
        return np.zeros(len(views), np.int64)


def test_an_agents_illegal_move_is_logged_and_never_sent(connect, caplog):
    agent, lead = Passer(), body_of(State(Deal.shuffled(0)).view())
    agent.may_answer.set()
    assert refusal_of(connect(agent).post("/v1/move", json=lead)) == (500, "agent_failed")
    assert "cannot pass" in caplog.text
    assert lead["hand"] in caplog.text


def test_a_busy_level_refuses_at_once_and_holds_up_no_other(connect, position, monkeypatch):
    """On one core a slow agent has one thread, and 16 requests may wait for it."""
    monkeypatch.setattr("doudizhu.server.dispatcher.worker_count", lambda _: 1)
    agent = Passer()
    agent.deals_per_batch = 1
    client = connect(agent)
    with ThreadPoolExecutor(18) as pool:
        running = pool.submit(client.post, "/v1/move", json=position)
        assert agent.was_asked.wait(60)
        rivals = [pool.submit(client.post, "/v1/move", json=position) for _ in range(17)]
        refused = next(as_completed(rivals)).result()
        other = client.post("/v1/move", json=position | {"level": "greedy"})
        health = client.get("/health")
        agent.may_answer.set()
    assert (*refusal_of(refused), refused.headers["Retry-After"]) == (503, "overloaded", "1")
    assert (other.json(), health.json()["status"]) == ({"move": "55"}, "ok")
    assert sorted(one.result().status_code for one in (running, *rivals)) == [200] * 17 + [503]
