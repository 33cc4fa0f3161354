"""The settings of a match. `configs/evaluate.yaml` gives their defaults and meanings."""

from dataclasses import dataclass

from doudizhu.arena.duplicate import check_deals
from doudizhu.cards.shuffle import check_seed
from doudizhu.game.rules import Rules
from doudizhu.parallel import worker_count


@dataclass
class EvaluateConfig:
    agent: str
    opponent: str
    deals: int
    seed: int
    rules: str
    workers: int | None
    device: str
    out: str | None

    def __post_init__(self) -> None:
        check_deals("deals", self.deals)
        check_seed(self.seed)
        Rules.preset(self.rules)
        worker_count(self.workers)
