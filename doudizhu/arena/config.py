"""The settings of an evaluation. `configs/evaluate.yaml` gives their defaults and meanings."""

from dataclasses import dataclass
from typing import Any

from doudizhu.arena.duplicate import check_deals
from doudizhu.cards.shuffle import check_seed
from doudizhu.errors import DoudizhuError
from doudizhu.game.rules import Rules
from doudizhu.support.parallel import worker_count

MAX_AGENTS = 20


@dataclass
class EvaluateConfig:
    agent: str
    opponent: str
    deals: int | None
    seed: int
    workers: int | None
    device: str
    rules: str = "standard"
    agents: Any = None
    deal_file: str | None = None
    auction: bool = False
    bidder: str = "auto"
    opponent_bidder: str = "auto"
    out: str | None = None

    def __post_init__(self) -> None:
        if self.deals is not None:
            check_deals("deals", self.deals)
        if self.deal_file == "":
            raise DoudizhuError("deal_file= names no file")
        check_seed(self.seed)
        Rules.preset(self.rules)
        worker_count(self.workers)
        self.auction |= (self.bidder, self.opponent_bidder) != ("auto", "auto")
        if self.agents is not None:
            names = self.agents if isinstance(self.agents, list) else []
            self.agents = list(dict.fromkeys(map(str, names)))
            if not 2 <= len(names) == len(self.agents) <= MAX_AGENTS:
                raise DoudizhuError(f"agents takes 2 to {MAX_AGENTS} different agents, as [a,b,c]")
            if self.auction:
                raise DoudizhuError("a round robin is played without an auction")

    @property
    def names(self) -> list[str]:
        """All who play."""
        return self.agents or [self.agent, self.opponent]
