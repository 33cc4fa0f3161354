"""A user's mistake gets a plain message and a non-zero exit, never a traceback."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from doudizhu.errors import DoudizhuError

_INTERRUPTED = 130


@contextmanager
def plain_failures() -> Iterator[None]:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # for consoles that lack a character
    try:
        yield
    except DoudizhuError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"Error: {place}{error.strerror or error}")
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
