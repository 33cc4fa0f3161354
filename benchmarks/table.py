"""How quickly `doudizhu play` answers on one core, at `search` and with a long history.

Exits with 1 if a target is missed. The players follow the hints without a pause, so the server
searches for all three seats of every table.
"""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace

import psutil

from doudizhu import write_records
from doudizhu.arena.generate import generate_games
from doudizhu.table.database import transaction
from doudizhu.table.history import History

GAMES_ALONE = 2
TABLES_AT_ONCE = 20
SAVED_GAMES = 10_000
REVIEW_BYTES = 3000


class Server:
    def __init__(self, url):
        self._url = url
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def timed(self, path, body=None):
        """The response and its seconds. An error status raises."""
        data = None if body is None else json.dumps(body).encode()
        started = time.perf_counter()
        with self._opener.open(self._url + path, data, timeout=120) as response:
            return response.read(), time.perf_counter() - started

    def play_game(self):
        """Returns the record, and the seconds for which each move of an agent was awaited."""
        table = json.loads(self.timed("api/tables", {"level": "search", "quick": True})[0])
        seat, replies = f"api/seats/{table['key']}", []
        while not table["result"]:
            version = table["version"]
            if table["has_step"]:
                text, seconds = self.timed(f"{seat}?after={version}")
                moves = json.loads(text)["version"] - version
                replies += [seconds] + [0] * (moves - 1)
            else:
                hint = json.loads(self.timed(f"{seat}/hint", {})[0])
                text, _ = self.timed(f"{seat}/{'say' if 'word' in hint else 'play'}", hint)
            table = json.loads(text)
        return table["result"]["record"], replies

    def open_history(self):
        return self.timed("api/history")[1] + self.timed("api/history/progress")[1]


def fill_history(history):
    """Every game gets a review, of the usual size. Returns the seconds to index the games."""
    names = "you", "rules", "rules"
    games = generate_games("greedy", SAVED_GAMES, seed=0)
    write_records((replace(game, agents=names) for game in games), history.log)
    started = time.perf_counter()
    assert history.count() == SAVED_GAMES
    seconds = time.perf_counter() - started
    with transaction(history.log.with_name("history.sqlite")) as database:
        reviews = f"SELECT id, 8, line % 10 / 20.0, zeroblob({REVIEW_BYTES}) FROM games"
        database.execute(f"INSERT INTO reviews {reviews}")
    return seconds


def measure(server, process):
    """Each figure's seconds, and its target: a statistic and the most that it may be."""
    yield "indexing 10,000 games, once", [fill_history(History())], None
    records, replies, openings = [], [], []
    for _ in range(GAMES_ALONE):
        record, seconds = server.play_game()
        records.append(record)
        replies += seconds
        openings += [server.open_history(), server.open_history()]
    yield "history, with 10,000 games", openings, (max, 1)
    yield "reply", replies, (max, 1)
    yield "review", [server.timed("api/review", {"record": one})[1] for one in records], (max, 15)
    started, used = time.perf_counter(), sum(process.cpu_times()[:2])
    with ThreadPoolExecutor(TABLES_AT_ONCE) as pool:
        games, pages = [pool.submit(server.play_game) for _ in range(TABLES_AT_ONCE)], []
        while wait(games, timeout=0.2).not_done:
            pages.append(server.timed("")[1])
    share = (sum(process.cpu_times()[:2]) - used) / (time.perf_counter() - started)
    yield "page, with 20 tables", pages, (max, 1)
    replies = [seconds for game in games for seconds in game.result()[1]]
    yield "reply, with 20 tables", replies, (statistics.mean, 0.5)
    print(f"With 20 tables, the server had {share:.0%} of a core.")


def main():
    command = [sys.executable, "-m", "doudizhu", "play", "--no-browser", "--port", "0"]
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            if hasattr(process, "cpu_affinity"):  # macOS has none
                process.cpu_affinity(process.cpu_affinity()[-1:])
            server, missed = Server(re.search(r"http\S+", process.stdout.readline())[0]), False
            print(f"{'seconds':<28}{'count':>6}{'median':>8}{'mean':>8}{'max':>8}  target")
            for name, seconds, target in measure(server, process):
                figures = (statistics.median(seconds), statistics.mean(seconds), max(seconds))
                columns = "".join(f"{figure:8.2f}" for figure in figures)
                limit = f"{target[0].__name__} {target[1]}" if target else ""
                print(f"{name:<28}{len(seconds):6}{columns}  {limit}")
                missed |= bool(target) and target[0](seconds) > target[1]
        finally:
            process.terminate()
    return int(missed)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["DOUDIZHU_DATA"] = scratch
        sys.exit(main())
