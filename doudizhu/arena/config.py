"""The settings of an evaluation. `configs/evaluate.yaml` gives their defaults and meanings."""

from dataclasses import dataclass, replace
from typing import Any

from doudizhu.arena.match import check_deals
from doudizhu.cards.shuffle import check_seed
from doudizhu.errors import DoudizhuError, Message, excerpt
from doudizhu.game.auction import AUCTIONS
from doudizhu.game.rules import POINTS, Rules
from doudizhu.records.options import ReadOptions
from doudizhu.support.parallel import worker_count

MAX_AGENTS = 20
MAX_BLOCKS = 100
_TRUE, _FALSE = ("true", "yes", "y", "on", "1"), ("false", "no", "n", "off", "0")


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
    auction: Any = False
    """False, True for the auction by points, or the name of another."""
    bidder: str = "auto"
    opponent_bidder: str = "auto"
    out: str | None = None
    sprt: Any = None
    baseline: str | None = None
    baseline_bidder: str | None = None
    blocks: int | None = None
    jokers: str | None = None
    numbers: str | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        if self.deals is not None:
            check_deals("deals", self.deals)
        if self.deal_file == "":
            raise DoudizhuError("deal_file= names no file")
        if self.read_options != ReadOptions() and not self.deal_file:
            raise DoudizhuError("jokers, numbers and encoding go with deal_file=")
        check_seed(self.seed)
        Rules.preset(self.rules)
        worker_count(self.workers)
        if self.baseline == "":
            raise DoudizhuError("baseline= names no agent")
        if self.baseline_bidder is not None and not self.baseline:
            raise DoudizhuError("baseline_bidder= goes with baseline=")
        bidders = {self.bidder, self.opponent_bidder, self.baseline_bidder or "auto"}
        self.auction = _auction(self.auction) or bidders != {"auto"}
        if self.agents is not None:
            names = self.agents if isinstance(self.agents, list) else []
            self.agents = list(dict.fromkeys(map(str, names)))
            if not 2 <= len(names) == len(self.agents) <= MAX_AGENTS:
                raise DoudizhuError(f"agents takes 2 to {MAX_AGENTS} different agents, as [a,b,c]")
            if self.auction:
                raise DoudizhuError("a round robin is played without an auction")
            for name in ("sprt", "baseline", "blocks"):
                if getattr(self, name) is not None:
                    raise DoudizhuError(f"{name}= goes with agent= and opponent=, not with agents=")
        if self.sprt is not None:
            self._check_sprt()
        if self.blocks is not None:
            self._check_blocks(self.blocks)

    @property
    def read_options(self) -> ReadOptions:
        return ReadOptions.of(jokers=self.jokers, numbers=self.numbers, encoding=self.encoding)

    @property
    def names(self) -> list[str]:
        """All who play: a round robin's agents, or the agent, the opponent and any baseline."""
        return self.agents or [self.agent, self.opponent, *filter(None, [self.baseline])]

    @property
    def bidders(self) -> list[str]:
        """One for each of `names`; none without the auction."""
        bidders = [self.bidder, self.opponent_bidder, self.baseline_bidder or self.bidder]
        return bidders[: len(self.names)] if self.auction else []

    @property
    def game_rules(self) -> Rules:
        auction = self.auction if isinstance(self.auction, str) else POINTS
        return replace(Rules.preset(self.rules), auction=auction)

    def _check_sprt(self) -> None:
        match self.sprt:
            case [float(wp0), float(wp1)] if 0 < wp0 < wp1 < 1:
                self.sprt = [wp0, wp1]
            case _:
                raise DoudizhuError(
                    "sprt takes two WPs between 0 and 1, the lower first, as in sprt=[0.50,0.52]"
                )
        if self.auction:
            raise DoudizhuError(
                "sprt tests WP, which with the auction is not 0.5 for equal players;"
                " play a fixed number of deals, and read the ADP"
            )
        if self.baseline:
            raise DoudizhuError("sprt tests one match's WP, so it cannot go with baseline=")

    def _check_blocks(self, blocks: int) -> None:
        if not 1 <= blocks <= MAX_BLOCKS:
            raise DoudizhuError(f"blocks must be between 1 and {MAX_BLOCKS}, not {blocks}")
        if self.auction:
            raise DoudizhuError("blocks= shows the paper's match score, which has no auction")


def _auction(setting: object) -> bool | str:
    word = str(setting).lower()
    if word in (POINTS, *_TRUE, *_FALSE):
        return word not in _FALSE
    if word not in AUCTIONS:
        choices = ", ".join([*AUCTIONS, "false"])
        raise DoudizhuError(Message("unknown_auction", name=excerpt(setting), choices=choices))
    return word
