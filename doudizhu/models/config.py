"""The shapes that training's settings can name. Checking them needs no torch."""

from dataclasses import dataclass

from doudizhu.errors import DoudizhuError, excerpt

ARCHITECTURES = ("compact", "paper")
KICKER_CHOOSERS = ("network", "rule")
MAX_WIDTH = 1024
MAX_DEPTH = 40
MAX_ROUNDS = 6
"""The recent ones that the planes hold."""


@dataclass
class ModelConfig:
    """See `configs/model/`."""

    architecture: str
    width: int
    depth: int
    kicker_width: int
    kicker_depth: int
    context: bool
    history_rounds: int = MAX_ROUNDS
    category_rows: bool = True
    kickers: str = "network"

    def __post_init__(self) -> None:
        if self.architecture not in ARCHITECTURES:
            raise DoudizhuError(
                f"unknown architecture {excerpt(self.architecture)};"
                f" choose from {', '.join(ARCHITECTURES)}"
            )
        if self.kickers not in KICKER_CHOOSERS:
            raise DoudizhuError(
                f"model.kickers must be network or rule, not {excerpt(self.kickers)}"
            )
        if type(self.history_rounds) is not int or not 0 <= self.history_rounds <= MAX_ROUNDS:
            rounds = excerpt(self.history_rounds)
            raise DoudizhuError(f"model.history_rounds must be 0 to {MAX_ROUNDS}, not {rounds}")
        _check_sizes(self, "model")


@dataclass
class SelfPlayShape:
    """See `selfplay.shape` in `configs/train.yaml`."""

    width: int
    depth: int
    move_width: int
    critic_width: int
    guesser_width: int
    move_depth: int
    critic_depth: int
    fast_width: int
    fast_depth: int
    fast_move_width: int | None
    """By default half of `fast_width`."""

    def __post_init__(self) -> None:
        _check_sizes(self, "selfplay.shape")


@dataclass
class BidderShape:
    """See `bidding.shape` in `configs/train.yaml`."""

    width: int
    depth: int
    robs: bool
    plays: bool = True

    def __post_init__(self) -> None:
        _check_sizes(self, "bidding.shape")


def _check_sizes(config: object, prefix: str) -> None:
    for name, value in vars(config).items():
        limit = (
            MAX_WIDTH if name.endswith("width") else MAX_DEPTH if name.endswith("depth") else None
        )
        is_left_out = value is None and name == "fast_move_width"
        if limit and not is_left_out and (type(value) is not int or not 1 <= value <= limit):
            raise DoudizhuError(
                f"{prefix}.{name} must be between 1 and {limit}, not {excerpt(value)}"
            )
