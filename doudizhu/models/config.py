"""The shapes that training's settings can name. Checking them needs no torch."""

from dataclasses import dataclass

from doudizhu.errors import DoudizhuError, excerpt

ARCHITECTURES = ("compact", "paper")
SELF_PLAY_VERSIONS = 1, 2
MAX_WIDTH = 1024
MAX_DEPTH = 40


@dataclass
class ModelConfig:
    """See `configs/model/`."""

    architecture: str
    width: int
    depth: int
    kicker_width: int
    kicker_depth: int
    context: bool

    def __post_init__(self) -> None:
        if self.architecture not in ARCHITECTURES:
            raise DoudizhuError(
                f"unknown architecture {excerpt(self.architecture)};"
                f" choose from {', '.join(ARCHITECTURES)}"
            )
        _check_sizes(self, "model")


@dataclass
class SelfPlayShape:
    """See `selfplay.shape` in `configs/train.yaml`."""

    width: int
    depth: int
    move_width: int
    critic_width: int
    guesser_width: int
    # The weights and runs of version 1 lack these, and it uses none of them.
    version: int = 1
    move_depth: int = 1
    critic_depth: int = 1
    fast_width: int = 1

    def __post_init__(self) -> None:
        if self.version not in SELF_PLAY_VERSIONS:
            raise DoudizhuError(
                f"selfplay.shape.version must be 1 or 2, not {excerpt(self.version)}"
            )
        _check_sizes(self, "selfplay.shape")


@dataclass
class BidderShape:
    """See `bidding.shape` in `configs/train.yaml`."""

    width: int
    depth: int
    robs: bool = False  # the first release's weights and runs lack it

    def __post_init__(self) -> None:
        _check_sizes(self, "bidding.shape")


def _check_sizes(config: object, prefix: str) -> None:
    for name, value in vars(config).items():
        limit = (
            MAX_WIDTH if name.endswith("width") else MAX_DEPTH if name.endswith("depth") else None
        )
        if limit and (type(value) is not int or not 1 <= value <= limit):
            raise DoudizhuError(
                f"{prefix}.{name} must be between 1 and {limit}, not {excerpt(value)}"
            )
