"""Our agents as a Botzone bot."""

import json
import shlex
import subprocess
import sys

import pytest

from doudizhu import DoudizhuError, load_agent, load_bidder, read_records
from doudizhu.interop.botzone.bot import KEEP_RUNNING, BotzoneBot


@pytest.mark.usefixtures("undrawn_plots")
def test_our_bot_plays_the_same_through_the_protocol_as_directly(cli, tmp_path):
    spec = "botzone:" + shlex.join([sys.executable, "-m", "doudizhu", "bot", "--agent", "rules"])
    cli("evaluate", f"agent={spec}", "deals=2", "out=m")
    result = json.loads((tmp_path / "m" / "result.json").read_text())
    games = [game.moves for game in read_records(tmp_path / "m" / "games.jsonl")]
    assert (result["forfeits"], len(games), games[::2]) == ([], 4, games[1::2])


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
        ({"history": [[]], "own": [1]}, "two moves"),
        ({"history": [[], [0]], "own": [1, 2], "publiccard": [7, 8, 9]}, "holds 17 cards"),
    ],
)
def test_bad_requests_are_refused(message, reason):
    bot = BotzoneBot(load_agent("greedy"), load_bidder("logic"))
    with pytest.raises(DoudizhuError, match=f"input line 1: .*{reason}"):
        list(bot.answers([json.dumps(message).encode()]))


@pytest.mark.parametrize("stake", [0, None, 7])
def test_bids_that_make_no_sense_do_not_stop_the_play(stake):
    request = {"own": list(range(17)), "history": [[], []], "publiccard": [20, 21, 22]}
    request |= {"landlord": 0, "pos": 0, "finalbid": stake}
    bot = BotzoneBot(load_agent("greedy"), load_bidder("logic"))
    assert list(bot.answers([json.dumps(request).encode()])) == ['{"response": [0]}']
