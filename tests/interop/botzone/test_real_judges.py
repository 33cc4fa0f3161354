"""Both directions of the protocol, against the logs of Botzone's own judges."""

import json
import shlex
import sys

import numpy as np

from doudizhu import Agent, Bidder, Record, load_agent, read_records
from doudizhu.arena.match import Match, Side
from doudizhu.interop.botzone import process
from doudizhu.interop.botzone.bot import BotzoneBot
from doudizhu.records.formats.botzone import hand_of_ids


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
