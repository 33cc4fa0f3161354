"""An agent's or a bidder's name, parsed once."""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self, TypeAlias

from doudizhu.agents.bots.baselines import AlwaysBidder, GreedyAgent, NeverBidder, RandomAgent
from doudizhu.agents.bots.logic_bidder import LogicBidder
from doudizhu.agents.bots.rule_bot import RuleBot
from doudizhu.agents.protocol import Agent, Bidder
from doudizhu.errors import DoudizhuError, excerpt
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.game.seat import Seat
from doudizhu.interop.douzero.agents import RLCardAgent, checkpoint_files
from doudizhu.roster.levels import LEVELS
from doudizhu.support.files import user_path
from doudizhu.user_code.names import PREFIX, CodeName

WEIGHTS_FILE = "weights.safetensors"
"""The model that a run's folder stands for."""
BUNDLED = ("random", "greedy", "rules", "deeprocket", "selfplay", "search")
"""From the weakest up."""
BOTS: dict[str, Callable[[], Agent]] = {
    "random": RandomAgent,
    "greedy": GreedyAgent,
    "rules": RuleBot,
    "rlcard": RLCardAgent,
}
LOGIC, AUTO = "logic", "auto"
BIDDING_BOTS: dict[str, Callable[[], Bidder]] = {
    LOGIC: LogicBidder,
    "always": AlwaysBidder,
    "never": NeverBidder,
}

CARDS_BIDDER = "bidnet-cards"
_SHIPPED = ("deeprocket", "selfplay", "bidnet", CARDS_BIDDER)
_RESERVED = (*BOTS, *_SHIPPED, *LEVELS, "search", *BIDDING_BOTS, AUTO)
_SHIPPED_FOLDER = Path(__file__).parents[1] / "weights"
_BARE_CODE = re.compile(rf"(?!.*{PREFIX})(.+\.py)(?::(\w+))?")
_ONNX = "onnx:"
_RATING = re.compile(r"-?\d*\.?\d+(e[-+]?\d+)?")


class Source(ABC):
    """Where one agent or bidder comes from. `str` gives a name that parses to the same."""

    @abstractmethod
    def __str__(self) -> str: ...

    def files(self) -> list[Path]:
        """The weights and the code that it loads."""
        return []

    def absolute(self) -> Self:
        """The same, from any working directory."""
        return self

    def by_role(self) -> tuple[Self, ...]:
        """The three models of a run with `role=each`; none for anything else."""
        return ()


@dataclass(frozen=True)
class Bot(Source):
    name: str

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Weights(Source):
    name: str
    """A shipped model's, or the path of a run's folder or a weights file."""

    @classmethod
    def of_run(cls, folder: Path) -> Self:
        """By its folder, unless that is called like a bundled agent, or like code to import."""
        if str(folder) not in _RESERVED and not str(folder).startswith(PREFIX):
            return cls(str(folder))
        has_one_model = (folder / WEIGHTS_FILE).exists()
        return cls(str(folder / WEIGHTS_FILE if has_one_model else folder.absolute()))

    def __str__(self) -> str:
        return self.name

    @property
    def exists(self) -> bool:
        # Unlike Path.exists, this does not raise on a long name.
        return self.name in _SHIPPED or os.path.exists(user_path(self.name))  # noqa: PTH110

    def by_role(self) -> tuple[Self, ...]:
        folders = [Path(self.name, seat.role) for seat in Seat]
        has_weights = [
            os.path.isfile(user_path(folder) / WEIGHTS_FILE)  # noqa: PTH113
            for folder in (Path(self.name), *folders)
        ]
        is_run = self.name not in ("", *_RESERVED) and not has_weights[0] and all(has_weights[1:])
        return tuple(type(self)(str(folder)) for folder in folders if is_run)

    def path(self) -> Path:
        """Raises DoudizhuError if there is no such file."""
        if self.name in _SHIPPED:
            return _SHIPPED_FOLDER / f"{self.name}.safetensors"
        if self.name in (*BOTS, LOGIC):
            raise DoudizhuError(f"{self} is a bot and has no weights")
        if self.name.startswith(PREFIX) and not self.exists:
            raise DoudizhuError(f"{self} is code; name a run's folder or a weights file")
        if (code := _BARE_CODE.fullmatch(self.name)) and not os.path.isdir(self.name):  # noqa: PTH112
            raise DoudizhuError(
                f"{code[1]} is Python code; to run it, write {PREFIX}{code[1]}:{code[2] or 'NAME'}"
            )
        if self.name.endswith(".onnx"):
            exported = _ONNX + self.name.removeprefix(_ONNX)
            raise DoudizhuError(
                f"{self} holds no weights; to play an exported file, write {exported}"
            )
        if (name := self.name.partition(":")[0]) in ("search", *LEVELS):
            raise DoudizhuError(
                f"{name} has no weights of its own; it plays with those of selfplay"
            )
        path = user_path(self.name)
        if self.name and os.path.isdir(path):  # noqa: PTH112
            if not (path / WEIGHTS_FILE).is_file():
                raise DoudizhuError(f"the folder {self} holds no {WEIGHTS_FILE}")
            return path / WEIGHTS_FILE
        if not os.path.isfile(path):  # noqa: PTH113
            raise DoudizhuError(
                f"unknown agent {excerpt(self, 120)}; choose from {', '.join(BUNDLED)},"
                " level1 to level8, a run's folder, a weights file, mimic:WEIGHTS[:RATING],"
                " onnx:FILE, python:FILE.py:NAME, rlcard, douzero:DIR or botzone:COMMAND"
            )
        return path

    def files(self) -> list[Path]:
        return [self.path()]

    def absolute(self) -> Self:
        return self if self.name in _RESERVED else type(self)(str(user_path(self.name).absolute()))


@dataclass(frozen=True)
class Search(Source):
    """`search[:win|score][:EFFORT][:WEIGHTS]`. A part that was left out is None."""

    objective: str | None = None
    effort: int | None = None
    given_weights: Weights | None = None

    def __str__(self) -> str:
        parts = "search", self.objective, self.effort, self.given_weights
        return ":".join(str(part) for part in parts if part is not None)

    @property
    def weights(self) -> Weights:
        return self.given_weights or Weights("selfplay")

    def files(self) -> list[Path]:
        return self.weights.files()

    def absolute(self) -> Self:
        return replace(self, given_weights=self.given_weights and self.given_weights.absolute())


@dataclass(frozen=True)
class DouZero(Source):
    folder: str

    def __str__(self) -> str:
        return f"douzero:{self.folder}"

    def files(self) -> list[Path]:
        return checkpoint_files(user_path(self.folder))

    def absolute(self) -> Self:
        return type(self)(str(user_path(self.folder).absolute()))


@dataclass(frozen=True)
class Onnx(Source):
    file: str

    def __str__(self) -> str:
        return f"{_ONNX}{self.file}"

    def files(self) -> list[Path]:
        return [user_path(self.file)]

    def absolute(self) -> Self:
        return type(self)(str(user_path(self.file).absolute()))


@dataclass(frozen=True)
class Botzone(Source):
    command: str

    def __str__(self) -> str:
        return f"botzone:{self.command}"


@dataclass(frozen=True)
class Python(Source):
    """`python:FILE.py:NAME[:WEIGHTS]`, or with a module. Parsing one imports nothing."""

    code: CodeName
    weights: Weights | None = None
    """Those of a run with `network=`. The code then names that network, and not an agent."""

    def __str__(self) -> str:
        return f"{self.code}:{self.weights}" if self.weights else str(self.code)

    def by_role(self) -> tuple[Self, ...]:
        parts = self.weights.by_role() if self.weights else ()
        return tuple(replace(self, weights=part) for part in parts)

    def files(self) -> list[Path]:
        return [*filter(None, [self.code.file]), *(self.weights.files() if self.weights else ())]

    def absolute(self) -> Self:
        return type(self)(self.code.absolute(), self.weights and self.weights.absolute())


Network: TypeAlias = Weights | Python
"""Weights, with the code of their network if that is a user's own."""


@dataclass(frozen=True)
class OfNetwork(Source):
    """An agent that is made of some network."""

    network: Network

    def by_role(self) -> tuple[Self, ...]:
        return tuple(replace(self, network=part) for part in self.network.by_role())

    def files(self) -> list[Path]:
        return self.network.files()

    def absolute(self) -> Self:
        return replace(self, network=self.network.absolute())


@dataclass(frozen=True)
class Level(OfNetwork):
    """`levelN[:WEIGHTS]`."""

    name: str

    def __str__(self) -> str:
        return self.name if self.network == Weights("selfplay") else f"{self.name}:{self.network}"


@dataclass(frozen=True)
class Mimic(OfNetwork):
    """`mimic:WEIGHTS[:RATING]`."""

    rating: float | None = None

    def __str__(self) -> str:
        return f"mimic:{self.network}" + ("" if self.rating is None else f":{self.rating:.10g}")


@dataclass(frozen=True)
class AgentSpec:
    seats: tuple[Source, ...]
    """The landlord's, the down peasant's and the up peasant's."""

    @classmethod
    def parse(cls, text: str) -> Self:
        """One name for all seats, `A+B+C`, or the folder of a run with `role=each`."""
        if "+" not in text or _holds_own_plus(text):
            whole = parse_source(text)
            return cls(whole.by_role() or (whole,) * NUM_SEATS)
        if text.count("+") != NUM_SEATS - 1:
            raise DoudizhuError(f"{excerpt(text)} must name three agents: landlord+down+up")
        return cls(tuple(map(parse_source, text.split("+"))))

    def __str__(self) -> str:
        return "+".join(self.names if len(self.sources) > 1 else self.names[:1])

    @property
    def names(self) -> tuple[str, ...]:
        """By seat, for records."""
        return tuple(map(str, self.seats))

    @property
    def sources(self) -> list[Source]:
        """Each once."""
        return list(dict.fromkeys(self.seats))

    @property
    def runs_a_program(self) -> bool:
        return any(isinstance(source, Botzone) for source in self.seats)

    @property
    def is_exported(self) -> bool:
        """Whether one exported file plays every seat, and so bids too."""
        return len(self.sources) == 1 and isinstance(self.seats[0], Onnx)

    def files(self) -> list[Path]:
        return [path for source in self.sources for path in source.files()]

    def absolute(self) -> Self:
        return type(self)(tuple(source.absolute() for source in self.seats))


@dataclass(frozen=True)
class AutoBidder(Source):
    """Whichever bidder suits the agent."""

    def __str__(self) -> str:
        return AUTO

    def files(self) -> list[Path]:
        return Weights("bidnet").files()


BidderSpec: TypeAlias = AutoBidder | Bot | Weights | Python | Onnx


def parse_bidder(text: str) -> BidderSpec:
    if text.startswith(PREFIX):
        return Python(CodeName.parse(text))
    if text.startswith(_ONNX):
        return Onnx(text.removeprefix(_ONNX))
    return AutoBidder() if text == AUTO else Bot(text) if text in BIDDING_BOTS else Weights(text)


def preset_for(specs: list[AgentSpec], preset: str = "standard") -> str:
    """The rules that these agents play under: a Botzone program knows only its own."""
    return "botzone" if any(spec.runs_a_program for spec in specs) else preset


def parse_source(name: str) -> Source:
    """The name of one seat's agent."""
    prefix, colon, rest = name.partition(":")
    if prefix == "search":
        return _parse_search(rest.split(":"))
    if colon and prefix == "botzone":
        return Botzone(rest)
    if colon and prefix == "douzero":
        return DouZero(rest)
    if name.startswith(_ONNX):
        return Onnx(rest)
    if prefix == "mimic" and (colon or not Weights(name).exists):
        return _parse_mimic(rest)
    if prefix in LEVELS:
        return Level(_parse_network(rest) if colon else Weights("selfplay"), prefix)
    return Bot(name) if name in BOTS else _parse_network(name)


def _parse_network(name: str) -> Network:
    if not name.startswith(PREFIX):
        return Weights(name)
    code, rest = CodeName.split(name)
    return Python(code, Weights(rest[1:])) if rest[:1] == ":" else Python(CodeName.parse(name))


def _parse_mimic(text: str) -> Mimic:
    if not text:
        raise DoudizhuError("name the run that learned the players: mimic:WEIGHTS[:RATING]")
    weights, _, rating = text.rpartition(":")
    if not weights or Weights(text).exists:
        return Mimic(_parse_network(text))
    if _RATING.fullmatch(rating):
        return Mimic(_parse_network(weights), float(rating))
    if Weights(weights).exists:
        raise DoudizhuError(f"{excerpt(rating)} is not a rating; write mimic:WEIGHTS[:RATING]")
    return Mimic(_parse_network(text))


def _holds_own_plus(text: str) -> bool:
    """A command or a path may, as in c++."""
    if text.startswith(PREFIX):
        _, rest = CodeName.split(text)
        return "+" not in rest or (rest[0] == ":" and Weights(rest[1:]).exists)
    prefix, _, rest = text.partition(":")
    if prefix in ("mimic", *LEVELS) and rest:
        return Weights(rest).exists or Weights(rest.rpartition(":")[0] or rest).exists
    return prefix == "botzone" or Weights(text.removeprefix(_ONNX)).exists


def _parse_search(parts: list[str]) -> Search:
    objective = parts.pop(0) if parts[0] in ("win", "score") else None
    effort = int(parts.pop(0)) if parts and parts[0].isdecimal() and len(parts[0]) < 20 else None
    weights = ":".join(parts)  # a Windows path holds a colon too
    return Search(objective, effort, Weights(weights) if weights else None)
