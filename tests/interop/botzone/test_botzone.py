"""Botzone's protocols, in both directions."""

import json
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

from doudizhu import (
    Agent,
    Bidder,
    Deal,
    DoudizhuError,
    Record,
    Rules,
    load_agent,
    load_bidder,
    read_records,
)
from doudizhu.arena.match import Match, Side
from doudizhu.game.episode import Episode
from doudizhu.interop.botzone import process
from doudizhu.interop.botzone.bot import KEEP_RUNNING, BotzoneBot
from doudizhu.records.formats.botzone import hand_of_ids
from doudizhu.roster.specs import AgentSpec, AutoBidder
from doudizhu.table.players import Player

# Shares no code with the project. It plays solos only, and checks what its judge tells it.
SIMPLE_BOT = """
import json, sys, time

def answer(requests, responses):
    if "history" not in requests[-1]:
        return 1 if not any(requests[-1]["bid"]) else 0
    first = next(request for request in requests if "history" in request)
    takes_public = first.get("pos", 0) == first.get("landlord")
    held = set(first["own"] + first["publiccard"] * takes_public)
    shown = [card for request in requests for move in request.get("history", []) for card in move]
    assert len(shown) == len(set(shown)) and not held & set(shown)
    held -= {card for move in responses if isinstance(move, list) for card in move}
    before, last = requests[-1]["history"]
    rank = lambda card: card // 4 + (card == 53)
    if not (to_beat := last or before):
        return [min(held)]
    return sorted(card for card in held if len(to_beat) == 1 and rank(card) > rank(to_beat[0]))[:1]

mode, message = sys.argv[1], json.loads(input())
requests, responses = message["requests"], message["responses"]
assert message.get("data", "0") == str(len(responses))
if mode == "hang": time.sleep(60)
if mode == "crash": sys.exit("out of ideas")
if mode == "babble": print("hello")
while mode == "flood": print("x" * 1000, end="")
while True:
    responses.append([0, 0] if mode == "cheat" else answer(requests, responses))
    print(json.dumps({"response": responses[-1], "data": str(len(responses))}), flush=True)
    if mode != "stay": break
    print(">>>BOTZONE_REQUEST_KEEP_RUNNING<<<", flush=True)
    requests.append(json.loads(input()))
"""
LOGGING = """
first_line = input()
print(first_line, file=open(__file__ + ".log", "a"), flush=True)
input = lambda: first_line
mode, message ="""


def match_against(cli, tmp_path, mode, *options):
    (tmp_path / "c++,bot.py").write_text(SIMPLE_BOT)
    spec = "botzone:" + shlex.join([sys.executable, "-S", "c++,bot.py", mode])
    outcome = cli("evaluate", "agent=rules", f"opponent={spec}", "deals=2", "out=m", *options)
    assert outcome.code == 0, outcome.err
    return outcome, json.loads((tmp_path / "m" / "result.json").read_text())


@pytest.mark.parametrize("mode", ["once", "stay"])
@pytest.mark.parametrize("auction", ["false", "true"])
def test_an_outside_program_plays_whole_games(cli, tmp_path, mode, auction):
    _, result = match_against(cli, tmp_path, mode, f"auction={auction}")
    assert (result["rules"], result["forfeits"]) == ("botzone", [])
    games = list(read_records(tmp_path / "m" / "games.jsonl"))
    assert len(games) == (6 if auction == "true" else 4)
    theirs = [
        m for game in games for n, m in enumerate(game.moves) if game.agents[n % 3] != "rules"
    ]
    assert {len(move.cards) for move in theirs} == {0, 1}


@pytest.mark.parametrize(
    ("mode", "reason"),
    [
        ("hang", "no answer within 0.2 seconds"),
        ("crash", "ended without an answer, saying 'out of ideas'"),
        ("babble", "'hello' is no JSON object"),
        ("flood", "is no JSON object"),
        ("cheat", "does not hold the cards"),
    ],
)
def test_a_bad_program_forfeits_each_game_and_is_named(cli, tmp_path, monkeypatch, mode, reason):
    monkeypatch.setenv("DOUDIZHU_BOT_SECONDS", "0.2" if mode == "hang" else "30")
    outcome, result = match_against(cli, tmp_path, mode)
    assert result["wp"] == 1
    assert [(mode in one["agent"], reason in one["reason"]) for one in result["forfeits"]] == [
        (True, True)
    ] * 4
    assert f"{mode} forfeited 4 of 4 games" in outcome.out
    assert set(pd.read_csv(tmp_path / "m" / "games.csv").forfeited_by) == {"opponent"}


def test_an_illegal_bid_forfeits(cli, tmp_path):
    _, result = match_against(cli, tmp_path, "cheat", "auction=true")
    assert result["wp"] == 1
    assert "is not a legal bid" in result["forfeits"][-1]["reason"]


def test_our_bot_plays_the_same_through_the_protocol_as_directly(cli, tmp_path):
    spec = "botzone:" + shlex.join([sys.executable, "-m", "doudizhu", "bot", "--agent", "rules"])
    cli("evaluate", f"agent={spec}", "deals=2", "out=m")
    result = json.loads((tmp_path / "m" / "result.json").read_text())
    assert (result["forfeits"], result["wp_ci"], result["adp"]) == ([], [0.5, 0.5], 0)


def test_at_a_table_a_program_hears_one_conversation_in_the_protocol_with_bids(tmp_path):
    (tmp_path / "bot.py").write_text(SIMPLE_BOT.replace("mode, message =", LOGGING, 1))
    spec = "botzone:" + shlex.join([sys.executable, "-S", str(tmp_path / "bot.py"), "once"])
    program, game = (
        Player.load(AgentSpec.parse(spec), AutoBidder()),
        Episode(Deal.shuffled(0), Rules.preset("botzone")),
    )
    with ThreadPoolExecutor(1) as one, ThreadPoolExecutor(1) as other:
        for thread in [one, other] * 5:  # as a server would
            game = game.after(thread.submit(program.choose, game).result())
    *_, last = map(json.loads, (tmp_path / "bot.py.log").read_text().splitlines())
    bid, setup, *_ = last["requests"]
    assert (bid["bid"], len(last["requests"]), last["data"]) == ([], 4, "3")
    assert (setup["landlord"], setup["pos"], setup["finalbid"], len(setup["own"])) == (0, 0, 1, 17)


def run_bot(text):
    command = [sys.executable, "-m", "doudizhu", "bot", "--agent", "greedy"]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=False)


def test_a_one_shot_judge_gets_one_line():
    request = {"own": list(range(4, 24)), "history": [[], []], "publiccard": [4, 5, 6]}
    output = run_bot(json.dumps({"requests": [request], "responses": []}) + "\n").stdout
    assert (json.loads(output), KEEP_RUNNING in output) == ({"response": [4]}, False)
    assert run_bot("[1]\n").stderr.strip() == "Error: input line 1: '[1]' is not a JSON object"


@pytest.mark.parametrize(
    ("own", "expected"), [(range(9, 54, 3), []), (range(28, 43), [28, 29, 30, 31])]
)
@pytest.mark.parametrize("agent", ["greedy", "search:8"])
def test_a_shuttle_is_passed_or_bombed(own, expected, agent):
    request = {"own": [*own, 46, 49], "history": [[], list(range(8))], "publiccard": [0, 1, 2]}
    bot = BotzoneBot(load_agent(agent), load_bidder("logic"))
    (answer,) = bot.answers([json.dumps(request).encode()])
    cards = json.loads(answer)["response"]
    assert cards == expected if agent == "greedy" else len(cards) in (0, 4)


@pytest.mark.parametrize(
    ("message", "reason"),
    [
        ({"requests": []}, "one more request than responses"),
        ({"own": [1], "bid": []}, "17 cards"),
        ({"history": [[], []]}, "'own' is missing"),
        ({"requests": [[]]}, "'requests' must be a list of objects"),
        ({"own": list(range(17)), "bid": [True]}, "'bid' must be a list of integers"),
        ({"history": [[], []], "own": [1], "pos": 0}, "'landlord' is missing"),
        ({"history": [[], []], "landlord": 0, "finalbid": "1"}, "'finalbid' .* no integer"),
        ({"history": [[]], "own": [1]}, "two moves"),
        ({"history": [[], [0]], "own": [1, 2], "publiccard": [7, 8, 9]}, "holds 17 cards"),
    ],
)
def test_bad_requests_are_refused(message, reason):
    bot = BotzoneBot(load_agent("greedy"), load_bidder("logic"))
    with pytest.raises(DoudizhuError, match=f"input line 1: .*{reason}"):
        list(bot.answers([json.dumps(message).encode()]))


def logged_matches(corpus):
    for name in ("botzone1_logs.jsonl", "botzone2_logs.jsonl"):
        path = corpus / "botzone" / name
        for line, record in zip(path.read_text().splitlines(), read_records(path), strict=True):
            assert isinstance(record, Record)
            log = json.loads(line)["log"]
            talk = [
                (int(player), request, reply[player]["response"])
                for judge, reply in zip(log[::2], log[1::2], strict=False)
                for player, request in judge["output"]["content"].items()
            ]
            yield record, talk


class Replayer(Agent, Bidder):
    """Repeats a record, after checking that it is shown the right position."""

    def __init__(self, record):
        self.record = record

    def bid_batch(self, hands, auctions):
        return [self.record.bids[auctions[0].bidder]]

    def act_batch(self, views, rng):
        (view,) = views
        true = self.record.state(len(view.moves)).view()
        assert (view.hand, view.moves, view.public) == (true.hand, true.moves, true.public)
        assert (view.player, max(view.bids, default=0)) == (true.player, max(true.bids, default=0))
        if view.player < len(true.bids):  # Botzone tells the earlier bids with a request to bid
            assert view.bids[: view.player + 1] == true.bids[: view.player + 1]
        return np.array([self.record.moves[len(view.moves)].cards.packed])


def test_our_bot_understands_the_real_judges(corpus):
    matches = list(logged_matches(corpus))
    for record, talk in matches:
        heard = {player: {"requests": [], "responses": []} for player in range(3)}
        for player, request, response in talk:
            heard[player]["requests"].append(request)
            bot = BotzoneBot(Replayer(record), Replayer(record))
            (answer,) = bot.answers([json.dumps(heard[player]).encode()])
            assert suitless(json.loads(answer)["response"]) == suitless(response)
            heard[player]["responses"].append(response)
    assert len(matches) == 40


def suitless(value, name=""):
    if isinstance(value, dict):
        return {key: suitless(item, key) for key, item in value.items()}
    if name == "history":
        return list(map(suitless, value))
    return hand_of_ids(value) if isinstance(value, list) and name != "bid" else value


def test_we_ask_what_the_real_judges_ask(corpus, monkeypatch):
    def ask(program, request):
        _, expected, response = next(script)
        assert suitless(request) == suitless(expected)
        program.requests.append(request)
        bot = BotzoneBot(Replayer(record), Replayer(record))
        line = json.dumps({"requests": program.requests, "responses": program.responses})
        program.responses.append(json.loads(next(bot.answers([line.encode()])))["response"])
        assert suitless(program.responses[-1]) == suitless(response)
        return program.responses[-1]

    monkeypatch.setattr(process.Program, "ask", ask)
    for record, talk in logged_matches(corpus):
        agent = load_agent(f"botzone:{shlex.quote(sys.executable)}")
        games = 3 if record.bids else 2
        script, side = iter(talk * games), Side(agent, agent if record.bids else None)
        first_bidder = -record.bids.index(max(record.bids)) % 3 if record.bids else 0
        deals = np.array([record.deal.rotated(first_bidder).to_row()])
        played = Match((side, side), 0, record.rules, given_deals=deals).play(range(1))
        assert (played.forfeits, next(script, None)) == ([], None)
