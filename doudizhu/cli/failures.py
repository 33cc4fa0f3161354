"""A user's mistake gets a plain message and a non-zero exit, never a traceback."""

import io
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from doudizhu.errors import DoudizhuError, printable
from doudizhu.models.memory import FREE_SOME, is_out_of_memory

_INTERRUPTED = 130
_TERMINATED = 143


@contextmanager
def plain_failures() -> Iterator[None]:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # for consoles that lack a character
    try:
        with _sigterm_as_interrupt():
            yield
    except DoudizhuError as error:
        sys.exit(f"Error: {printable(error)}")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(printable(f"Error: {place}{error.strerror or error}"))
    except RuntimeError as error:
        if not is_out_of_memory(error):
            raise
        sys.exit(f"Error: {FREE_SOME}")
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)


@contextmanager
def _sigterm_as_interrupt() -> Iterator[None]:
    """SIGTERM unwinds as Ctrl-C does, so that partial files are removed, and exits with 143."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
        yield  # an outer block has it in hand, or our caller chose otherwise
        return
    is_terminated = False

    def interrupt(*_: object) -> None:
        nonlocal is_terminated
        is_terminated = True
        raise KeyboardInterrupt

    signal.signal(signal.SIGTERM, interrupt)
    try:
        yield
    except (KeyboardInterrupt, SystemExit):  # typer turns the first into the second
        if not is_terminated:
            raise
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if is_terminated:
        sys.exit(_TERMINATED)
