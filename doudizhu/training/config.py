"""The settings of a training run. `configs/train.yaml` gives their defaults and meanings."""

import math
from dataclasses import dataclass
from typing import Any

from doudizhu.arena.duplicate import check_deals
from doudizhu.cards.shuffle import check_seed
from doudizhu.errors import DoudizhuError, excerpt
from doudizhu.models.config import ModelConfig
from doudizhu.parallel import worker_count

METHODS = ("supervised",)
OPTIMIZERS = ("adamw", "muon")
ROLES = ("all", "landlord", "down", "up")
_MAX_BATCH = 1 << 16


@dataclass
class TrainConfig:
    method: str
    model: ModelConfig
    init: str | None
    out: str | None
    resume: str | None
    seed: int

    records: Any
    teacher: str
    games: int
    role: str
    winners_only: bool

    minutes: float
    steps: int | None
    optimizer: str
    batch_size: int
    kicker_batch_size: int
    learning_rate: float
    weight_decay: float

    opponent: str
    checks: int
    check_deals: int | None
    final_deals: int | None
    test_games: int | None

    device: str
    mixed_precision: bool
    compile: bool
    workers: int | None
    checkpoint_seconds: float

    def __post_init__(self) -> None:
        for name, choices in (("method", METHODS), ("role", ROLES), ("optimizer", OPTIMIZERS)):
            if getattr(self, name) not in choices:
                value = excerpt(getattr(self, name))
                raise DoudizhuError(f"unknown {name} {value}; choose from {', '.join(choices)}")
        for name in ("games", "minutes", "steps", "learning_rate", "checks", "test_games"):
            if (value := getattr(self, name)) is not None and not 0 < value < math.inf:
                raise DoudizhuError(f"{name} must be a number above 0, not {value}")
        for name in ("weight_decay", "checkpoint_seconds"):
            if not 0 <= (value := getattr(self, name)) < math.inf:
                raise DoudizhuError(f"{name} must be a number from 0 up, not {value}")
        for name in ("batch_size", "kicker_batch_size"):
            if not 1 <= (value := getattr(self, name)) <= _MAX_BATCH:
                raise DoudizhuError(f"{name} must be between 1 and {_MAX_BATCH:,}, not {value}")
        for name in ("check_deals", "final_deals"):
            if (deals := getattr(self, name)) is not None:
                check_deals(name, deals)
        check_seed(self.seed)
        worker_count(self.workers)

    @property
    def record_paths(self) -> list[str]:
        """Empty if the games are to be generated."""
        if self.records is None:
            return []
        paths = self.records if isinstance(self.records, list) else [self.records]
        if not paths:
            raise DoudizhuError("records=[] names no files")
        return [str(path) for path in paths]
