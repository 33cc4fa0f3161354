"""Starting and resuming a run, whose folder one process holds at a time."""

import re
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from operator import attrgetter
from pathlib import Path

from doudizhu.errors import DoudizhuError, excerpt
from doudizhu.game.seat import Seat
from doudizhu.models.memory import GpuMemoryError
from doudizhu.support.distributed import LostRankError, broadcast, is_leader, rank
from doudizhu.support.files import (
    locked,
    output_folder,
    remove_partial_files,
    user_path,
)
from doudizhu.training.config import SETTINGS_FILE, TrainConfig
from doudizhu.training.run.folder import (
    RUN_FILES,
    Run,
    read_settings,
    with_absolute_paths,
)

_MAY_CHANGE_ON_RESUME = (
    "minutes",
    "steps",
    "epochs",
    "checks",
    "final_deals",
    "test_games",
    "device",
    "mixed_precision",
    "compile",
    "workers",
    "checkpoint_seconds",
    "batch_size",
    "kicker_batch_size",
    "selfplay.tables",
)


@contextmanager
def open_run(config: TrainConfig, overridden: Collection[str]) -> Iterator[Run]:
    """The leader starts or resumes the run, and tells the other ranks where it is."""
    if is_leader():
        with _resumed_run(config, overridden) if config.resume else _new_run(config) as run:
            yield broadcast(run)
        return
    run = broadcast(None)
    if not (run.folder / SETTINGS_FILE).exists():
        raise DoudizhuError(f"rank {rank()} cannot see {run.folder}; use a folder that all share")
    yield run


@contextmanager
def _new_run(config: TrainConfig) -> Iterator[Run]:
    """If its input is refused before it has learned anything, the run leaves nothing behind."""
    if config.out and (user_path(config.out) / SETTINGS_FILE).exists():
        _discard_failed_start(user_path(config.out), config)
    names = RUN_FILES + tuple(seat.role for seat in Seat if config.role == "each")
    with output_folder(config.out, "train", names) as folder, locked(folder):
        run = Run(folder, config)
        had_board = run.tensorboard.exists()
        run.save_settings()
        try:
            yield run
        except DoudizhuError as error:
            keeps_games = isinstance(error, GpuMemoryError | LostRankError) and run.games.exists()
            if not (run.has_checkpoint or keeps_games):
                _discard(run, had_board)
            raise


def _discard_failed_start(folder: Path, config: TrainConfig) -> None:
    """The same command may start again where it has learned nothing. Any other is refused."""
    with suppress(DoudizhuError), locked(folder):
        earlier = Run(folder, read_settings(folder))
        changes = {name: attrgetter(name)(config) for name in (*_MAY_CHANGE_ON_RESUME, "out")}
        is_same = earlier.config.with_settings(changes) == with_absolute_paths(config)
        is_trained = any(part.has_trained_weights for part in earlier.parts)
        if is_same and not (earlier.has_checkpoint or is_trained):
            _discard(earlier, keeps_board=True)
            return
    raise DoudizhuError(
        f"{config.out} already holds a run; continue it with resume={config.out},"
        " or choose another out= folder"
    )


def _discard(run: Run, keeps_board: bool) -> None:
    (run.folder / SETTINGS_FILE).unlink()
    run.weights.unlink(missing_ok=True)
    with suppress(OSError):  # Windows keeps a file that is still mapped
        run.games.unlink()
    for part in run.parts:
        if part is not run:
            shutil.rmtree(part.folder, ignore_errors=True)
    if not keeps_board:
        shutil.rmtree(run.tensorboard, ignore_errors=True)


@contextmanager
def _resumed_run(config: TrainConfig, overridden: Collection[str]) -> Iterator[Run]:
    """The run in `config.resume` with its own settings, but for the `overridden` ones."""
    folder = user_path(str(config.resume))
    saved = read_settings(folder)
    if config.out and user_path(config.out).resolve() != folder.resolve():
        raise DoudizhuError("resume= continues a run in its own folder; for a new one use init=")
    may_change = {*_MAY_CHANGE_ON_RESUME}
    if saved.select_by == "duel":  # which is played afresh, and compares no stored score
        may_change.add("check_deals")
    if saved.select_by == "loss":  # or the checks' losses would be of different games
        may_change.remove("test_games")
    changes = {name: attrgetter(name)(config) for name in overridden if name in may_change}
    if "minutes" in changes:
        changes.setdefault("steps", None)
    if changes.keys() & {"minutes", "steps"}:
        changes.setdefault("epochs", None)
    given = with_absolute_paths(config)
    for name in sorted({*overridden} - {*changes, "resume", "out"}):
        # An item stands for its list, and a column for them all.
        setting = attrgetter(re.sub(r"\W+\d.*|(?<=^columns)\..*", "", name))
        if setting(given) != setting(saved):
            start = _way_to_init(Run(folder, saved))
            raise DoudizhuError(f"{name} cannot change on resume; start a new run with {start}")
    _refuse_stored_code(Run(folder, saved), overridden)
    with locked(folder):
        run = Run(folder, saved.with_settings(changes), was_resumed=True)
        _refuse_lost_checkpoint(run)
        roles = [part.folder.name for part in run.parts if part is not run]
        remove_partial_files(folder, [run.match.name, *roles])
        yield run


def _refuse_stored_code(run: Run, overridden: Collection[str]) -> None:
    """Only the command line may name code or a query, so run.json's word is not enough."""
    if missing := [name for name in run.code_settings if name not in overridden]:
        value = excerpt(getattr(run.config, missing[0]), 300)
        raise DoudizhuError(
            f"this run has {missing[0]}={value}, and code runs only when the command line"
            f" names it; to resume, give {'= and '.join(missing)}= again"
        )


def _refuse_lost_checkpoint(run: Run) -> None:
    """Training would start its schedule again, and replace the weights."""
    for part in run.parts:
        if not part.checkpoint.exists() and part.has_trained_weights:
            raise DoudizhuError(
                f"cannot resume {part.folder}: it has trained weights, but no checkpoint;"
                f" start a new run from them with {_way_to_init(run)}"
            )


def _way_to_init(run: Run) -> str:
    """The settings that start a new run from what this one has learned and kept."""
    trained = [part for part in run.parts if part.has_trained_weights]
    if len(trained) == len(run.parts):
        return f"init={run.folder}"
    ways = [f"init={part.folder} role={part.config.role}" for part in trained]
    return " or ".join(ways) or "another out= folder"
