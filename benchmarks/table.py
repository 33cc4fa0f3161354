"""How quickly `doudizhu play` answers at its top level. Exits with 1 if a target is missed."""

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

GAMES_ALONE = 5
TABLES_AT_ONCE = 20


class Server:
    def __init__(self, url):
        self._url = url
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def timed(self, path, body=None):
        """The response and its seconds. An error status raises."""
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(
            self._url + path, data, {"Content-Type": "application/json"}
        )
        started = time.perf_counter()
        with self._opener.open(request, timeout=120) as response:
            return response.read(), time.perf_counter() - started

    def play_game(self):
        """Follows the hints, without a pause. Returns the record and the seconds of each reply."""
        table, replies = json.loads(self.timed("api/tables", {"level": "search"})[0]), []
        path = f"api/tables/{table['id']}"
        while not table["result"]:
            body = {"version": table["version"]}
            if table["has_step"]:
                text, seconds = self.timed(f"{path}/step", body)
                replies.append(seconds)
            else:
                hint = json.loads(self.timed(f"{path}/hint", body)[0])
                text, _ = self.timed(f"{path}/{'bid' if 'bid' in hint else 'play'}", hint)
            table = json.loads(text)
        return table["result"]["record"], replies


def measure(server):
    """Each figure's seconds, and the target for the slowest."""
    records, replies = zip(*(server.play_game() for _ in range(GAMES_ALONE)), strict=True)
    yield "reply", [seconds for game in replies for seconds in game], 1
    yield "review", [server.timed("api/review", {"record": record})[1] for record in records], 15
    with ThreadPoolExecutor(TABLES_AT_ONCE) as pool:
        games, pages = [pool.submit(server.play_game) for _ in range(TABLES_AT_ONCE)], []
        while wait(games, timeout=0.2).not_done:
            pages.append(server.timed("")[1])
    yield "page, with 20 tables", pages, 1
    yield "reply, with 20 tables", [seconds for game in games for seconds in game.result()[1]], None


def main(folder):
    command = [sys.executable, "-m", "doudizhu", "play", "--no-browser", "--port", "0"]
    environment, missed = os.environ | {"DOUDIZHU_DATA": folder}, False
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = re.search(r"http\S+", process.stdout.readline())[0]
            for name, seconds, target in measure(Server(url)):
                figures = f"median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s"
                print(f"{name:<24}{figures} of {len(seconds)}", f"(target {target})" * bool(target))
                missed |= target is not None and max(seconds) > target
        finally:
            process.terminate()
    return int(missed)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(scratch))
