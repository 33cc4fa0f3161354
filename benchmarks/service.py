"""How `doudizhu serve` answers under load and overload.

Requests go out on a fixed schedule, whether or not earlier ones were answered, and each is timed
from when it was due. The clients share the server's cores.
"""

import asyncio
import json
import os
import re
import resource
import time
from urllib.parse import urlsplit

import numpy as np

from doudizhu import Deal, State, load_agent
from measuring import running_server

MOVES_A_SECOND, MOVE_SECONDS = 300, 15
SEARCHES_A_SECOND, OVERLOAD_SECONDS = 100, 8
FLOOD_A_SECOND, FLOOD_SECONDS = 3000, 5


def positions(games=20):
    """Every turn with a choice in some games, since a forced move never reaches a network."""
    agent = load_agent("rules")
    for seed in range(games):
        state = State(Deal.shuffled(seed))
        while not state.is_over:
            view = state.view()
            if len(view.legal_moves()) > 1:
                moves = ";".join(f"{turn % 3},{move}" for turn, move in enumerate(view.moves))
                cards = {"hand": str(view.hand), "public": str(view.public)}
                yield {"seat": view.seat.role, "moves": moves, **cards}
            state = state.play(agent.act(view))


class Client:
    """Bare HTTP with kept connections. A full client would cost as much as the server does."""

    def __init__(self, port):
        self._port, self._idle = port, []

    async def status_of(self, request):
        idle = self._idle
        reader, writer = (
            idle.pop() if idle else await asyncio.open_connection("127.0.0.1", self._port)
        )
        writer.write(request)
        head = await reader.readuntil(b"\r\n\r\n")
        await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
        idle.append((reader, writer))
        return int(head.split()[1])

    def close(self):
        for _, writer in self._idle:
            writer.close()


def request(path, body=None):
    data = json.dumps(body).encode() if body else b""
    head = f"{'POST' if body else 'GET'} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n"
    return f"{head}Content-Length: {len(data)}\r\n\r\n".encode() + data


async def send(port, requests, count, seconds):
    """The latencies by status of `count` requests, due at even steps over `seconds`."""
    client, started, latencies = Client(port), time.perf_counter(), {200: [], 503: []}

    async def timed(request, due):
        status = await client.status_of(request)
        latencies[status].append(time.perf_counter() - due)

    async with asyncio.TaskGroup() as group:
        for number in range(count):
            due = started + seconds * number / count
            await asyncio.sleep(due - time.perf_counter())
            group.create_task(timed(requests[number % len(requests)], due))
    client.close()
    return latencies


def report(name, latencies):
    for status, outcome in ((200, "answered"), (503, "refused")):
        if seconds := latencies[status]:
            median, p99 = 1000 * np.percentile(seconds, [50, 99])
            figures = f"median {median:6.1f} ms, 99th percentile {p99:6.1f} ms"
            print(f"  {f'{name}, {outcome}':<30}{len(seconds):>6}: {figures}")


async def measure(port):
    bodies = list(positions())
    moves, searches = (
        [request("/v1/move", body | {"level": level}) for body in bodies]
        for level in ("selfplay", "search")
    )
    await send(port, moves, 100, 1)

    print(f"{MOVES_A_SECOND} selfplay moves a second, for {MOVE_SECONDS} s")
    count = MOVES_A_SECOND * MOVE_SECONDS
    report("selfplay", await send(port, moves, count, MOVE_SECONDS))

    print(f"Overload: {FLOOD_A_SECOND} selfplay moves a second, for {FLOOD_SECONDS} s")
    started = time.perf_counter()
    flood = await send(port, moves, FLOOD_A_SECOND * FLOOD_SECONDS, FLOOD_SECONDS)
    print(f"  {len(flood[200]) / (time.perf_counter() - started):,.0f} answered a second")
    report("selfplay", flood)

    print(f"Overload: {SEARCHES_A_SECOND} search moves a second, for {OVERLOAD_SECONDS} s")
    count = 20 * OVERLOAD_SECONDS
    slow, quick, health = await asyncio.gather(
        send(port, searches, SEARCHES_A_SECOND * OVERLOAD_SECONDS, OVERLOAD_SECONDS),
        send(port, moves, count, OVERLOAD_SECONDS),
        send(port, [request("/health")], count, OVERLOAD_SECONDS),
    )
    report("search", slow)
    report("selfplay meanwhile", quick)
    report("/health meanwhile", health)


def main():
    if hasattr(os, "sched_setaffinity"):  # the server inherits it
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)  # each connection is one
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 20_000), most_files))
    os.environ.pop("DOUDIZHU_TOKEN", None)
    with running_server("serve") as (_, url):
        asyncio.run(measure(urlsplit(url).port))


if __name__ == "__main__":
    main()
