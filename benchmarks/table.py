"""How quickly `doudizhu play` answers on one core, at `search` and with a long history.

The players follow the hints without a pause, so the server searches for all three seats of every
table. In the rooms, two friends hand over to the agent, with the same effect.
"""

import json
import os
import statistics
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace

from doudizhu import write_records
from doudizhu.arena.generate import generate_games
from doudizhu.table.history import History
from measuring import print_header, print_row, running_server, scratch_folder

GAMES_ALONE = 2
TABLES_AT_ONCE = 20
SAVED_GAMES = 10_000
REVIEW_BYTES = 3000


class Server:
    def __init__(self, url, player_key):
        self._url = url
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        self._opener.addheaders = [("player-key", player_key)]

    def timed(self, path, body=None):
        """The response and its seconds. An error status raises."""
        data = None if body is None else json.dumps(body).encode()
        started = time.perf_counter()
        with self._opener.open(self._url + path, data, timeout=120) as response:
            return response.read(), time.perf_counter() - started

    def play_game(self):
        """Returns the record, and the seconds for which each move of an agent was awaited."""
        table = json.loads(self.timed("api/tables", {"level": "search", "quick": True})[0])
        return self._play_out(table)

    def play_room(self):
        """Of one deal, whose end is written to both histories. Returns what `play_game` does."""
        setup = {"level": "search", "quick": True, "friends": 1, "deals": 1}
        host = json.loads(self.timed("api/tables", setup)[0])
        guest = Server(self._url, player_key=host["key"])
        friend = json.loads(guest.timed("api/seats", {"invitation": host["invitation"]})[0])
        for seat in (friend, host):
            table = json.loads(self.timed(f"api/seats/{seat['key']}/hand-over", {})[0])
        return self._play_out(table)

    def _play_out(self, table):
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
    reviews = f"SELECT id, 8, line % 10 / 20.0, zeroblob({REVIEW_BYTES}) FROM games"
    history.database.write(lambda database: database.execute(f"INSERT INTO reviews {reviews}"))
    return seconds


def measure(server, process):
    """Each figure's name, and its seconds."""
    yield "indexing 10,000 games, once", [fill_history(History())]
    records, replies, openings = [], [], []
    for _ in range(GAMES_ALONE):
        record, seconds = server.play_game()
        records.append(record)
        replies += seconds
        openings += [server.open_history(), server.open_history()]
    yield "history, with 10,000 games", openings
    yield "reply", replies
    yield "review", [server.timed("api/review", {"record": one})[1] for one in records]
    shares = {}
    for name, play in (("tables", server.play_game), ("rooms", server.play_room)):
        started, used = time.perf_counter(), sum(process.cpu_times()[:2])
        with ThreadPoolExecutor(TABLES_AT_ONCE) as pool:
            games, pages = [pool.submit(play) for _ in range(TABLES_AT_ONCE)], []
            while wait(games, timeout=0.2).not_done:
                pages.append(server.timed("")[1])
        shares[name] = (sum(process.cpu_times()[:2]) - used) / (time.perf_counter() - started)
        yield f"page, with 20 {name}", pages
        yield f"reply, with 20 {name}", [seconds for game in games for seconds in game.result()[1]]
    print()
    for name, share in shares.items():
        print(f"With 20 {name}, the server had {share:.0%} of a core.")


def main():
    with running_server("play", "--no-browser", cores=1) as (process, url):
        server = Server(url, process.stdout.readline().strip().partition("#owner=")[2])
        print_header("Seconds", "Count", "Median", "Mean", "Most")
        for name, seconds in measure(server, process):
            figures = statistics.median(seconds), statistics.mean(seconds), max(seconds)
            print_row(name, str(len(seconds)), *(f"{figure:.2f}" for figure in figures))


if __name__ == "__main__":
    with scratch_folder() as scratch:
        os.environ["DOUDIZHU_DATA"] = str(scratch)
        main()
