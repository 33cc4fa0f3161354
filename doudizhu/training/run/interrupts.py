"""Turning Ctrl-C into a request, so that training can stop between two steps and save."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def stop_requests() -> Iterator[threading.Event]:
    """An event that SIGINT or SIGTERM sets. A second signal has its usual effect.

    So has the first, once the block ends or answers it by raising KeyboardInterrupt.
    """
    requested, received = threading.Event(), []
    is_main = threading.current_thread() is threading.main_thread()
    signals = (signal.SIGINT, signal.SIGTERM) if is_main else ()
    previous = {number: signal.getsignal(number) for number in signals}

    def restore() -> None:
        for number, handler in previous.items():
            signal.signal(number, handler)

    def request(number: int, _: object) -> None:
        received.append(number)
        requested.set()
        restore()

    for number in signals:
        signal.signal(number, request)
    try:
        yield requested
    except KeyboardInterrupt:
        if received:
            signal.raise_signal(received[0])
        raise
    finally:
        restore()
    if received:
        signal.raise_signal(received[0])
