"""A run's folder: started once, held by one process at a time, and resumable."""

import json
import re
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from operator import attrgetter
from pathlib import Path
from typing import Any

from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from doudizhu.errors import DoudizhuError, excerpt
from doudizhu.game.seat import Seat
from doudizhu.models.weights import load_weights
from doudizhu.roster.specs import WEIGHTS_FILE, AgentSpec, Weights
from doudizhu.support.distributed import broadcast, is_leader, rank, ranks
from doudizhu.support.files import (
    locked,
    output_folder,
    remove_partial_files,
    user_path,
    write_bytes,
)
from doudizhu.support.provenance import checksum, versions
from doudizhu.training.config import TrainConfig

VERSION = 1
_SETTINGS, _GAMES, _CHECKPOINT = "run.json", "games.ddz", "checkpoint.safetensors"
_MAX_SETTINGS_BYTES = 1 << 20
_MAY_CHANGE_ON_RESUME = (
    "minutes",
    "steps",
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


@dataclass(frozen=True)
class Run:
    folder: Path
    config: TrainConfig
    was_resumed: bool = False

    @property
    def parts(self) -> list["Run"]:
        """One for each model. With `role=each` they have a subfolder each, and share the games."""
        if self.config.role != "each":
            return [self]
        return [Run(self.folder / seat.role, replace(self.config, role=seat.role)) for seat in Seat]

    @property
    def has_checkpoint(self) -> bool:
        return any(part.checkpoint.exists() for part in self.parts)

    @property
    def tensorboard(self) -> Path:
        return self.folder / "tensorboard"

    @property
    def games(self) -> Path:
        return self.folder / _GAMES

    @property
    def checkpoint(self) -> Path:
        return self.folder / _CHECKPOINT

    @property
    def weights(self) -> Path:
        return self.folder / WEIGHTS_FILE

    def save_settings(self, device: str | None = None) -> None:
        """Once `device` is known, the inputs have been read, and their checksums are added."""
        config = asdict(replace(_absolute(self.config), out=None, resume=None))
        settings = {"version": VERSION, "config": config, "versions": versions()}
        if device:
            settings |= {"device": device, "ranks": ranks(), "checksums": self._checksums()}
        write_bytes(self.folder / _SETTINGS, json.dumps(settings, indent=2).encode() + b"\n")

    def _checksums(self) -> dict[str, list[str]]:
        """By setting. An input that is read only at the start keeps its checksum from then."""
        config, files = self.config, {"opponent": AgentSpec.parse(self.config.opponent).files()}
        if config.method == "bidding":
            files["bidding.critic"] = Weights(config.bidding.critic).files()
        stored = _read_json(self.folder / _SETTINGS).get("checksums")
        if not isinstance(stored, dict):
            stored = {}
            if self.games.exists():
                files["games"] = [self.games]
            if config.init and not self.has_checkpoint:
                files["init"] = Weights(config.init).files()
            if config.uses("teacher") and not self.was_resumed:
                files["teacher"] = AgentSpec.parse(config.teacher).files()
        return stored | {name: list(map(checksum, paths)) for name, paths in files.items() if paths}


def _absolute(config: TrainConfig) -> TrainConfig:
    """The same settings from any working directory."""
    return replace(
        config,
        records=[str(user_path(path).absolute()) for path in config.record_paths] or None,
        init=config.init and str(Weights(config.init).absolute()),
        bidding=replace(config.bidding, critic=str(Weights(config.bidding.critic).absolute())),
        teacher=str(AgentSpec.parse(config.teacher).absolute()),
        opponent=str(AgentSpec.parse(config.opponent).absolute()),
    )


@contextmanager
def open_run(config: TrainConfig, overridden: Collection[str]) -> Iterator[Run]:
    """The leader starts or resumes the run, and tells the other ranks where it is."""
    if is_leader():
        with _resumed_run(config, overridden) if config.resume else _new_run(config) as run:
            yield broadcast(run)
        return
    run = broadcast(None)
    if not (run.folder / _SETTINGS).exists():
        raise DoudizhuError(f"rank {rank()} cannot see {run.folder}; use a folder that all share")
    yield run


@contextmanager
def _new_run(config: TrainConfig) -> Iterator[Run]:
    """If its input is refused before it has learned anything, the run leaves nothing behind."""
    if config.out and (user_path(config.out) / _SETTINGS).exists():
        raise DoudizhuError(
            f"{config.out} already holds a run; continue it with resume={config.out},"
            " or choose another out= folder"
        )
    names: tuple[str, ...] = (_SETTINGS, _GAMES, _CHECKPOINT, WEIGHTS_FILE, "report.json", "match")
    names += tuple(seat.role for seat in Seat if config.role == "each")
    with output_folder(config.out, "train", names) as folder, locked(folder):
        run = Run(folder, config)
        had_board = run.tensorboard.exists()
        run.save_settings()
        try:
            yield run
        except DoudizhuError:
            if not run.has_checkpoint:
                _discard(run, had_board)
            raise


def _discard(run: Run, keeps_board: bool) -> None:
    (run.folder / _SETTINGS).unlink()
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
    saved = _read_settings(folder)
    if config.out and user_path(config.out).resolve() != folder.resolve():
        raise DoudizhuError("resume= continues a run in its own folder; for a new one use init=")
    changes = {
        name: attrgetter(name)(config) for name in overridden if name in _MAY_CHANGE_ON_RESUME
    }
    if "minutes" in changes:
        changes.setdefault("steps", None)
    given = _absolute(config)
    for name in sorted({*overridden} - {*changes, "resume", "out"}):
        setting = attrgetter(re.sub(r"\W+\d.*", "", name))  # an item stands for its list
        if setting(given) != setting(saved):
            raise DoudizhuError(
                f"{name} cannot change on resume; start a new run with init={folder}"
            )
    with locked(folder):
        run = Run(folder, saved.with_settings(changes), was_resumed=True)
        for part in run.parts:
            _refuse_lost_checkpoint(part)
        remove_partial_files(folder)
        yield run


def _refuse_lost_checkpoint(run: Run) -> None:
    """Training would start its schedule again, and replace the weights."""
    if (
        not run.checkpoint.exists()
        and run.weights.exists()
        and load_weights(run.weights)[1].get("step")
    ):
        raise DoudizhuError(
            f"cannot resume {run.folder}: it has trained weights, but no {_CHECKPOINT};"
            f" start a new run from them with init={run.folder}"
        )


def _read_json(path: Path) -> Any:
    with path.open("rb") as file:
        return json.loads(file.read(_MAX_SETTINGS_BYTES))


def _read_settings(folder: Path) -> TrainConfig:
    path = folder / _SETTINGS
    if not path.is_file():
        raise DoudizhuError(f"cannot resume {folder}: it holds no {_SETTINGS}")
    try:
        settings = _read_json(path)
        if settings["version"] != VERSION:
            found = excerpt(settings["version"])
            raise DoudizhuError(f"run version {found}; this release reads version {VERSION}")
        config = OmegaConf.to_object(OmegaConf.merge(TrainConfig, settings["config"]))
    except (ValueError, KeyError, TypeError, RecursionError, OmegaConfBaseException) as error:
        raise DoudizhuError(f"cannot read {path}: {str(error).splitlines()[0]}") from None
    assert isinstance(config, TrainConfig)
    return config
