"""The settings of training. `configs/train.yaml` gives their defaults and meanings.

Each way of training has a class of its own, and sees no other settings. `TrainConfig` joins them,
since the command line and run.json have one list for all.
"""

import copy
import math
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, fields
from operator import attrgetter
from typing import Any, Self

from doudizhu.arena.match import check_deals
from doudizhu.cards.shuffle import check_seed
from doudizhu.errors import DoudizhuError, excerpt
from doudizhu.game.seat import Seat
from doudizhu.models.config import BidderShape, ModelConfig, SelfPlayShape
from doudizhu.records.options import ReadOptions
from doudizhu.records.players import PlayerFilter
from doudizhu.roster.specs import AgentSpec, Weights
from doudizhu.support.parallel import worker_count
from doudizhu.user_code.names import CodeName

SETTINGS_FILE = "run.json"
OPTIMIZERS = ("adamw", "muon", "sgd")
SCHEDULES = ("linear", "averaged")
ROLES = ("all", "each", "landlord", "down", "up")
CRITERIA = ("wp", "adp", "loss", "duel")
_MAX_BATCH = 1 << 16
_SELF_PLAY_LIMITS = {"tables": 1 << 17, "horizon": 64, "steps_per_round": 256}


@dataclass
class SelfPlayConfig:
    shape: SelfPlayShape
    tables: int
    horizon: int
    steps_per_round: int
    gae_lambda: float
    score_weight: float
    auction_share: float
    first_entropy: float
    last_entropy: float

    def __post_init__(self) -> None:
        for name, limit in _SELF_PLAY_LIMITS.items():
            if not 1 <= (count := getattr(self, name)) <= limit:
                raise DoudizhuError(f"selfplay.{name} must be between 1 and {limit:,}, not {count}")
        for name in (
            "gae_lambda",
            "score_weight",
            "auction_share",
            "first_entropy",
            "last_entropy",
        ):
            if not 0 <= (value := getattr(self, name)) <= 1:
                raise DoudizhuError(f"selfplay.{name} must be between 0 and 1, not {value}")


@dataclass
class BiddingConfig:
    critic: str
    shape: BidderShape


@dataclass
class RunSettings:
    """Those of every method."""

    method: str
    recipe: str | None
    init: str | None
    out: str | None
    resume: str | None
    seed: int

    minutes: float
    steps: int | None
    optimizer: str
    batch_size: int
    learning_rate: float
    warm_up_steps: int
    schedule: str
    weight_decay: float

    opponent: str
    checks: int
    check_deals: int | None
    final_deals: int | None

    device: str
    mixed_precision: bool
    compile: bool
    workers: int | None
    checkpoint_seconds: float

    def with_settings(self, values: Mapping[str, object]) -> Self:
        """A copy with these values, by names like `selfplay.tables`."""
        changed = copy.deepcopy(self)
        for setting, value in values.items():
            group, _, name = setting.rpartition(".")
            setattr(attrgetter(group)(changed) if group else changed, name, value)
        return changed


@dataclass
class CardPlaySettings(RunSettings):
    """Of the methods that teach card play."""

    network: str | None
    select_by: str

    @property
    def code(self) -> CodeName | None:
        """The name of `network`. Reading it imports nothing."""
        return None if self.network is None else CodeName.parse(self.network)


@dataclass
class ImitationSettings(RunSettings):
    """Of the methods that learn from stored games, and hold some out."""

    records: Any
    sql: str | None
    columns: dict[str, str]
    jokers: str | None
    numbers: str | None
    encoding: str | None
    player: str | None
    min_rating: float | None
    max_rating: float | None
    epochs: float | None
    test_games: int | None
    select_by: str

    @property
    def has_records(self) -> bool:
        return bool(self.records) or self.sql is not None

    @property
    def record_paths(self) -> list[str]:
        """Empty if the games are to be generated, or come from `sql` alone."""
        if self.records is None:
            return []
        paths = self.records if isinstance(self.records, list) else [self.records]
        if not paths:
            raise DoudizhuError("records=[] names no files")
        return [str(path) for path in paths]

    @property
    def read_options(self) -> ReadOptions:
        return ReadOptions.of(
            sql=self.sql,
            columns=self.columns,
            jokers=self.jokers,
            numbers=self.numbers,
            encoding=self.encoding,
        )

    @property
    def players(self) -> PlayerFilter:
        return PlayerFilter(self.player, self.min_rating, self.max_rating)


@dataclass
class SupervisedSettings(CardPlaySettings, ImitationSettings):
    model: ModelConfig
    role: str
    winners_only: bool
    ratings: bool
    kicker_batch_size: int


@dataclass
class GeneratedGamesSettings(SupervisedSettings):
    teacher: str
    games: int


@dataclass
class SelfPlaySettings(CardPlaySettings):
    selfplay: SelfPlayConfig


@dataclass
class DistillationSettings(SelfPlaySettings):
    teacher: str


@dataclass
class BiddingSettings(RunSettings):
    bidding: BiddingConfig


@dataclass
class RecordedBidsSettings(ImitationSettings, BiddingSettings):
    pass


# For each method: its settings without records, and with them if it takes any.
_SETTINGS: dict[str, tuple[type[RunSettings], ...]] = {
    "supervised": (GeneratedGamesSettings, SupervisedSettings),
    "selfplay": (SelfPlaySettings,),
    "distill": (DistillationSettings,),
    "bidding": (BiddingSettings, RecordedBidsSettings),
}


@dataclass
class TrainConfig(GeneratedGamesSettings, DistillationSettings, RecordedBidsSettings):
    def __post_init__(self) -> None:
        self._check_values()
        self._check_what_is_learned()
        if any(AgentSpec.parse(name).runs_a_program for name in (self.teacher, self.opponent)):
            # Resuming would run a command that run.json names.
            raise DoudizhuError(
                "a Botzone program cannot take part in a run; generate records first"
            )

    @property
    def own_settings(self) -> type[RunSettings]:
        return _SETTINGS[self.method][self.has_records]

    @property
    def imitates(self) -> bool:
        return issubclass(self.own_settings, ImitationSettings)

    def uses(self, setting: str) -> bool:
        """For telling a user of a setting that will have no effect."""
        group, _, name = setting.partition(".")
        is_borrowed = self.method == "distill" and group == "selfplay" and name != "auction_share"
        is_replaced = self.network if group == "model" else self.has_records and name == "critic"
        names = {field.name for field in fields(self.own_settings)}
        return group in names and not (is_borrowed or is_replaced)

    def used_settings(self) -> dict[str, Any]:
        """By names like `model.width`, without those that say where the run is."""
        settings = flattened(asdict(self))
        return {
            name: value
            for name, value in settings
            if self.uses(name) and name not in ("out", "resume")
        }

    @property
    def init_weights(self) -> list[Weights]:
        """Those of `init`. Of a run with `role=each`, the ones for this run's roles."""
        if not self.init:
            return []
        if not (by_role := Weights(self.init).by_role()):
            return [Weights(self.init)]
        if self.role == "all":
            raise DoudizhuError(
                f"init={self.init} holds a model for each role; name one, as in init={by_role[0]}"
                + ", or add role=each" * (self.method == "supervised")
            )
        return [by_role[seat] for seat in Seat if self.role in ("each", seat.role)]

    def _check_values(self) -> None:
        named = {
            "method": _SETTINGS,
            "role": ROLES,
            "optimizer": OPTIMIZERS,
            "schedule": SCHEDULES,
            "select_by": CRITERIA,
        }
        for name, choices in named.items():
            if getattr(self, name) not in choices:
                value = excerpt(getattr(self, name))
                raise DoudizhuError(f"unknown {name} {value}; choose from {', '.join(choices)}")
        for name in (
            "games",
            "minutes",
            "steps",
            "epochs",
            "learning_rate",
            "warm_up_steps",
            "checks",
            "test_games",
        ):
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

    def _check_what_is_learned(self) -> None:
        if self.has_records and len(_SETTINGS[self.method]) == 1:
            raise DoudizhuError("records are for method=supervised and method=bidding")
        if (self.role != "all" or self.winners_only) and not self.uses("role"):
            raise DoudizhuError("role and winners_only are for method=supervised")
        if self.code and not self.uses("network"):
            raise DoudizhuError("network= is for the methods that teach card play, not bidding")
        is_told = self.read_options != ReadOptions()
        if self.resume:
            return  # the run's own settings may have the records
        if self.method == "distill" and not (self.init or self.code):
            raise DoudizhuError("method=distill needs a student: name it with init= or network=")
        if (self.players or is_told) and not self.has_records:
            raise DoudizhuError(
                "player, min_rating, max_rating, columns, jokers, numbers and encoding"
                " go with records= or sql="
            )
        if self.select_by == "duel" and self.method == "bidding":
            raise DoudizhuError("select_by=duel is for the methods that teach card play")
        if self.select_by == "loss" and not self.imitates:
            raise DoudizhuError("select_by=loss needs games to hold out, and this run has none")


def flattened(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in settings.items():
        if isinstance(value, Mapping):
            yield from flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value
