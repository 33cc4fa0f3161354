"""`doudizhu bot`: Botzone's conversation, on standard input and output."""

import itertools
import queue
import sys
import threading

from doudizhu.errors import DoudizhuError
from doudizhu.interop.botzone.bot import KEEP_RUNNING, MAX_LINE_BYTES, BotzoneBot
from doudizhu.roster.specs import AgentSpec, BidderSpec
from doudizhu.table.players import Player


def run_bot(spec: AgentSpec, bidder: BidderSpec, *, one_shot: bool) -> None:
    """A judge that has closed our input wants one answer. Any other is offered to keep running."""
    lines: queue.Queue[bytes] = queue.Queue(maxsize=1)
    has_ended = threading.Event()

    def read() -> None:
        # A reader of its own, because Python cannot exit while a thread is inside sys.stdin.
        with open(sys.stdin.fileno(), "rb", closefd=False) as stream:
            while line := stream.readline(MAX_LINE_BYTES + 1):
                lines.put(line)
        has_ended.set()
        lines.put(b"")

    threading.Thread(target=read, daemon=True).start()
    player = Player.load(spec, bidder)
    bot = BotzoneBot(player.agent, player.bidder)
    answer = None
    for answer in itertools.islice(bot.answers(iter(lines.get, b"")), 1 if one_shot else None):
        stays = not (one_shot or has_ended.is_set())
        print(f"{answer}\n{KEEP_RUNNING}" if stays else answer, flush=True)
    if answer is None:
        raise DoudizhuError("no request came on standard input")
