"""The shape of a pair of networks."""

from dataclasses import dataclass

from doudizhu.errors import DoudizhuError, excerpt

ARCHITECTURES = ("compact", "paper")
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
        for name in ("width", "depth", "kicker_width", "kicker_depth"):
            value, limit = getattr(self, name), MAX_WIDTH if "width" in name else MAX_DEPTH
            if type(value) is not int or not 1 <= value <= limit:
                raise DoudizhuError(
                    f"model.{name} must be between 1 and {limit}, not {excerpt(value)}"
                )
