"""`doudizhu bot`: a judge's conversation with an agent, on standard input and output."""

import itertools
import queue
import sys
import threading
from collections.abc import Iterator

from doudizhu.errors import DoudizhuError, excerpt, printable
from doudizhu.interop import ccgc
from doudizhu.interop.botzone.bot import KEEP_RUNNING, MAX_LINE_BYTES, BotzoneBot
from doudizhu.roster.specs import AgentSpec, BidderSpec
from doudizhu.table.players import Player


def run_botzone_bot(spec: AgentSpec, bidder: BidderSpec, *, one_shot: bool) -> None:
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


def run_ccgc_bot(spec: AgentSpec, bidder: BidderSpec) -> None:
    """A line that makes no sense is reported and gets no answer, and the match goes on."""
    player = Player.load(spec, bidder)
    bot = ccgc.CcgcBot(player.agent, player.bidder)
    for number, line in enumerate(_cut_lines(ccgc.MAX_LINE_BYTES + 1), 1):
        text = line.decode("utf-8-sig", errors="replace").strip()
        try:
            if len(line) > ccgc.MAX_LINE_BYTES:
                raise DoudizhuError(f"it is longer than {ccgc.MAX_LINE_BYTES:,} bytes")
            if text:
                print(bot.answer(text), flush=True)
        except DoudizhuError as error:
            report = f"Input line {number}, {excerpt(text)}, was not understood: {error}"
            print(printable(report), file=sys.stderr, flush=True)


def _cut_lines(limit: int) -> Iterator[bytes]:
    """The first `limit` bytes of each line of standard input."""
    is_new_line = True
    while part := sys.stdin.buffer.readline(limit):
        if is_new_line:
            yield part
        is_new_line = part.endswith(b"\n")
