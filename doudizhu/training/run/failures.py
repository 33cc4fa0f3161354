"""When a run stops early, say which command goes on from there."""

from collections.abc import Iterator
from contextlib import contextmanager
from operator import attrgetter

from doudizhu.models.memory import FREE_SOME, GpuMemoryError, is_out_of_memory
from doudizhu.support.distributed import LostRankError
from doudizhu.support.progress import console
from doudizhu.support.shell import command_line
from doudizhu.training.run.folder import Run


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
