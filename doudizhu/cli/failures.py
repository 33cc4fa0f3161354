"""A user's mistake gets a plain message and a non-zero exit, never a traceback."""

import io
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from doudizhu.errors import DoudizhuError, printable
from doudizhu.models.memory import FREE_SOME, is_out_of_memory

_INTERRUPTED = 130
_ENDINGS = [signal.Signals[name] for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def plain_failures() -> Iterator[None]:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # for consoles that lack a character
    try:
        with ExitStack() as handlers:
            for ending in _ENDINGS:
                handlers.enter_context(_as_interrupt(ending))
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
def _as_interrupt(ending: signal.Signals) -> Iterator[None]:
    """A kill or a closed terminal unwinds as Ctrl-C does, so that nothing is left half done."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(ending) != signal.SIG_DFL:
        yield  # an outer block has it in hand, or our caller chose otherwise
        return
    is_terminated = False

    def interrupt(*_: object) -> None:
        nonlocal is_terminated
        is_terminated = True
        raise KeyboardInterrupt

    signal.signal(ending, interrupt)
    try:
        yield
    except (KeyboardInterrupt, SystemExit):  # typer turns the first into the second
        if not is_terminated:
            raise
    finally:
        signal.signal(ending, signal.SIG_DFL)
    if is_terminated:
        sys.exit(128 + ending)
