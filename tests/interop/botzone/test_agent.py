"""Outside programs as our agents, with us as their judge."""

import json
import shlex
import sys
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

from doudizhu import Deal, Rules, read_records
from doudizhu.game.episode import Episode
from doudizhu.roster.specs import AgentSpec, AutoBidder
from doudizhu.table.players import Player

pytestmark = pytest.mark.usefixtures("undrawn_plots")

# Shares no code with the project. It plays solos only, and checks what its judge tells it.
SIMPLE_BOT = """
import sys, time

if sys.argv[1] == "once":  # started for every move, and importing json would double the cost
    loads, dumps = eval, lambda answer: repr(answer).replace("'", '"')
else:
    from json import dumps, loads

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

mode, message = sys.argv[1], loads(input())
requests, responses = message["requests"], message["responses"]
assert message.get("data", "0") == str(len(responses))
if mode == "hang": time.sleep(60)
if mode == "crash": sys.exit("out of ideas")
if mode == "babble": print("hello")
while mode == "flood": print("x" * 1000, end="")
while True:
    responses.append([0, 0] if mode == "cheat" else answer(requests, responses))
    print(dumps({"response": responses[-1], "data": str(len(responses))}), flush=True)
    if mode != "stay": break
    print(">>>BOTZONE_REQUEST_KEEP_RUNNING<<<", flush=True)
    requests.append(loads(input()))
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
