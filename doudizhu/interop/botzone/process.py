"""An outside program that speaks Botzone's protocol, for one seat of one game."""

import json
import os
import queue
import signal
import subprocess
import sys
import threading
import time
import weakref
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import IO, Any

from doudizhu.agents.protocol import ForfeitError
from doudizhu.errors import excerpt
from doudizhu.interop.botzone.bot import KEEP_RUNNING, MAX_LINE_BYTES

_SECONDS_TO_ASK_TO_STAY = 0.25


class Program:
    """Started afresh for each request with the whole conversation, unless it asks to stay."""

    def __init__(self, command: Sequence[str], seconds: float) -> None:
        self.requests: list[dict[str, Any]] = []
        self.responses: list[Any] = []
        self._command, self._seconds = command, seconds
        self._saved: dict[str, Any] = {}
        self._process: _Process | None = None

    def ask(self, request: dict[str, Any]) -> Any:
        """The response. Raises ForfeitError if none comes."""
        self.requests.append(request)
        process, self._process, message = self._process, None, request
        if process is None or process.has_ended:
            process = _Process(self._command)
            message = {"requests": self.requests, "responses": self.responses, **self._saved}
        try:
            process.send(json.dumps(message))
            answer = self._answer(process)
            if process.read(_SECONDS_TO_ASK_TO_STAY) == KEEP_RUNNING:
                self._process = process
        finally:
            if self._process is None:
                process.stop()
        self._saved = {name: answer[name] for name in ("data", "globaldata") if name in answer}
        self.responses.append(answer["response"])
        return answer["response"]

    def _answer(self, process: "_Process") -> dict[str, Any]:
        line = process.read(self._seconds)
        if line is None:
            raise ForfeitError(f"the program gave no answer within {self._seconds:g} seconds")
        if not line:
            saying = f", saying {excerpt(tail, 200)}" if (tail := process.stderr_tail()) else ""
            raise ForfeitError(f"the program ended without an answer{saying}")
        with suppress(ValueError, RecursionError):
            if isinstance(answer := json.loads(line), dict) and "response" in answer:
                return answer
        raise ForfeitError(f"its answer {excerpt(line)} is no JSON object with a response")


class _Process:
    """It is stopped, with its children, at the latest when this object is freed or Python exits."""

    def __init__(self, command: Sequence[str]) -> None:
        pipe = subprocess.PIPE
        try:
            self._popen = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
            )
        except OSError as error:
            raise ForfeitError(f"it could not be started: {error.strerror}") from None
        self._lines: queue.Queue[str] = queue.Queue()
        self.stop = weakref.finalize(self, _stop, self._popen)
        self._complaints: deque[bytes] = deque(maxlen=1)
        self._listener = _in_background(_keep_last_line, self._popen.stderr, self._complaints)
        _in_background(_pass_lines, self._popen.stdout, self._lines)

    def stderr_tail(self) -> str:
        """The end of its standard error."""
        self._listener.join(_SECONDS_TO_ASK_TO_STAY)
        return b"".join(self._complaints.copy()).decode(errors="replace").strip()

    @property
    def has_ended(self) -> bool:
        return self._popen.poll() is not None

    def send(self, line: str) -> None:
        _in_background(_write, self._popen.stdin, line)  # it may never read

    def read(self, seconds: float) -> str | None:
        """The next line that is not blank; "" at the end of its output, and None if time is up."""
        deadline = time.monotonic() + seconds
        with suppress(queue.Empty):
            while (line := self._lines.get(timeout=max(deadline - time.monotonic(), 0))).isspace():
                if time.monotonic() > deadline:
                    return None
            return line.strip()
        return None


def _in_background(function: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=function, args=arguments, daemon=True)
    thread.start()
    return thread


def _keep_last_line(stream: IO[bytes], last: deque[bytes]) -> None:
    with stream:
        last.extend(filter(bytes.strip, iter(lambda: stream.readline(MAX_LINE_BYTES), b"")))


def _write(stream: IO[bytes], line: str) -> None:
    with suppress(OSError, ValueError):  # it has exited, which the next read reports
        stream.write(line.encode() + b"\n")
        stream.flush()


def _pass_lines(stream: IO[bytes], lines: "queue.Queue[str]") -> None:
    """Up to a limit for the whole game, so that a flood of output cannot fill the memory."""
    allowance = MAX_LINE_BYTES
    with stream:
        while allowance and (line := stream.readline(allowance)):
            allowance -= len(line)
            lines.put(line.decode(errors="replace"))
    lines.put("")


def _stop(popen: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            popen.kill()
        else:
            os.killpg(popen.pid, signal.SIGKILL)
    popen.wait()
    with suppress(OSError):
        assert popen.stdin
        popen.stdin.close()
