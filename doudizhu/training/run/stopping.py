"""A run that stops early: it saves on Ctrl-C, and says which command goes on from there."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from operator import attrgetter

from doudizhu.models.memory import FREE_SOME, GpuMemoryError, is_out_of_memory
from doudizhu.support.distributed import LostRankError
from doudizhu.support.progress import console
from doudizhu.support.shell import command_line
from doudizhu.training.run.folder import Run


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


@contextmanager
def naming_the_way_on(run: Run) -> Iterator[None]:
    """Around a whole run. Outside its steps, a smaller batch would save no memory."""
    try:
        yield
    except KeyboardInterrupt:
        console.print(f"Interrupted. To carry on: {_resume(run)}")
        raise
    except LostRankError as error:
        if not _can_resume(run):
            raise
        raise LostRankError(f"{error}; carry on with resume={run.folder}") from None
    except RuntimeError as error:
        if not is_out_of_memory(error):
            raise
        raise GpuMemoryError(f"{FREE_SOME}: {_way_on(run, 'device=cpu')}") from None


@contextmanager
def naming_what_to_lower(run: Run) -> Iterator[None]:
    """Around the steps."""
    config, names = run.config, ["batch_size"]
    if config.method == "selfplay":
        names.append("selfplay.tables")
    elif config.uses("kicker_batch_size") and config.kicker_batch_size > config.batch_size:
        names.append("kicker_batch_size")
    halves = {name: half for name in names if (half := attrgetter(name)(config) // 2)}
    try:
        yield
    except RuntimeError as error:
        if not (halves and is_out_of_memory(error)):
            raise
        way_on = _way_on(run, *(f"{name}={half}" for name, half in halves.items()))
        raise GpuMemoryError(f"out of GPU memory; lower {' and '.join(halves)}: {way_on}") from None


def _way_on(run: Run, *settings: str) -> str:
    if _can_resume(run):
        return _resume(run, *settings)
    return f"repeat the command with {' '.join(settings)}"


def _can_resume(run: Run) -> bool:
    return run.was_resumed or run.has_checkpoint or run.games.exists()


def _resume(run: Run, *settings: str) -> str:
    code = [f"{name}={getattr(run.config, name)}" for name in run.code_settings]
    return command_line("doudizhu", "train", f"resume={run.folder}", *code, *settings)
