"""A run's folder, and the settings stored in it."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from doudizhu.arena.evaluate import RESULT_FILE
from doudizhu.errors import DoudizhuError, excerpt
from doudizhu.game.seat import Seat
from doudizhu.models.migration import migrate_settings
from doudizhu.models.weights import read_notes
from doudizhu.roster.specs import WEIGHTS_FILE, AgentSpec, Weights
from doudizhu.support.distributed import ranks
from doudizhu.support.files import read_json, user_path, write_bytes
from doudizhu.support.provenance import checksum, versions
from doudizhu.training.config import SETTINGS_FILE, TrainConfig
from doudizhu.user_code.names import PREFIX

VERSION = 1
_GAMES, _CHECKPOINT = "games.ddz", "checkpoint.safetensors"
_REPORT, _MATCH, _CURVES, _CARD = "report.json", "match", "curves.csv", "model_card.md"
RUN_FILES = (SETTINGS_FILE, _GAMES, _CHECKPOINT, WEIGHTS_FILE, _REPORT, _MATCH, _CURVES, _CARD)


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
    def code_settings(self) -> list[str]:
        """Those that name code or a query which the rest of the run would execute."""
        needs_teacher = self.config.uses("teacher") and not self.games.exists()
        names = ["network", "opponent"] + ["teacher"] * needs_teacher
        needs_query = self.config.sql is not None and not self.games.exists()
        imported = [name for name in names if PREFIX in str(getattr(self.config, name))]
        return imported + ["sql"] * needs_query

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

    @property
    def report(self) -> Path:
        return self.folder / _REPORT

    @property
    def match(self) -> Path:
        return self.folder / _MATCH

    @property
    def result(self) -> Path:
        """Of the closing match."""
        return self.match / RESULT_FILE

    @property
    def curves(self) -> Path:
        return self.folder / _CURVES

    @property
    def card(self) -> Path:
        return self.folder / _CARD

    def drop_results(self) -> None:
        """Once the run has gone on, its closing match and its card no longer describe it."""
        self.result.unlink(missing_ok=True)
        self.card.unlink(missing_ok=True)

    @property
    def has_trained_weights(self) -> bool:
        return self.weights.exists() and bool(read_notes(self.weights).get("step"))

    def is_reported_at(self, step: int) -> bool:
        """Whether the run ended there. Its report is written only after the last check."""
        with suppress(OSError, ValueError, LookupError, TypeError):
            return bool(read_json(self.report)["last_step"] == step)
        return False

    def accuracy(self) -> float | None:
        """Of a finished run's policy, in held-out turns with a choice. None if it had no games."""
        shares = read_json(self.report).get("accuracy")
        return shares["all"]["policy_with_choice"] if isinstance(shares, dict) else None

    def save_settings(self, device: str | None = None) -> None:
        """Once `device` is known, the inputs have been read, and their checksums are added."""
        config = asdict(replace(with_absolute_paths(self.config), out=None, resume=None))
        settings = {"version": VERSION, "config": config, "versions": versions()}
        if device:
            settings |= {"device": device, "ranks": ranks(), "checksums": self._checksums()}
        write_bytes(self.folder / SETTINGS_FILE, json.dumps(settings, indent=2).encode() + b"\n")

    def _checksums(self) -> dict[str, list[str]]:
        """By setting. An input that is read only at the start keeps its checksum from then."""
        config, files = self.config, {"opponent": AgentSpec.parse(self.config.opponent).files()}
        if config.uses("bidding.critic"):
            files["bidding.critic"] = Weights(config.bidding.critic).files()
        if config.method == "distill":
            files["teacher"] = Weights(config.teacher).files()
        if config.code and config.code.file:
            files["network"] = [config.code.file]
        stored = read_json(self.folder / SETTINGS_FILE).get("checksums")
        if not isinstance(stored, dict):
            stored = {}
            if self.games.exists():
                files["games"] = [self.games]
            if config.init and not self.has_checkpoint:
                files["init"] = [weights.path() for weights in config.init_weights]
            if config.uses("teacher") and not self.was_resumed:
                files["teacher"] = AgentSpec.parse(config.teacher).files()
        return stored | {name: list(map(checksum, paths)) for name, paths in files.items() if paths}


def with_absolute_paths(config: TrainConfig) -> TrainConfig:
    """The same settings from any working directory."""
    return replace(
        config,
        records=[str(user_path(path).absolute()) for path in config.record_paths] or None,
        sql=config.sql and str(user_path(config.sql).absolute()),
        network=str(config.code.absolute()) if config.code else None,
        init=config.init and str(Weights(config.init).absolute()),
        bidding=replace(config.bidding, critic=str(Weights(config.bidding.critic).absolute())),
        teacher=str(AgentSpec.parse(config.teacher).absolute()),
        opponent=str(AgentSpec.parse(config.opponent).absolute()),
    )


def read_settings(folder: Path) -> TrainConfig:
    path = folder / SETTINGS_FILE
    if not path.is_file():
        raise DoudizhuError(f"cannot resume {folder}: it holds no {SETTINGS_FILE}")
    try:
        settings = read_json(path)
        if settings["version"] != VERSION:
            found = excerpt(settings["version"])
            raise DoudizhuError(f"run version {found}; this release reads version {VERSION}")
        config = OmegaConf.to_object(
            OmegaConf.merge(TrainConfig, migrate_settings(settings["config"]))
        )
    except (ValueError, KeyError, TypeError, RecursionError, OmegaConfBaseException) as error:
        raise DoudizhuError(f"cannot read {path}: {str(error).splitlines()[0]}") from None
    assert isinstance(config, TrainConfig)
    return config
