"""Who plays in an evaluation: their sides, their pairings, and the weights behind them."""

import itertools
from pathlib import Path

from doudizhu.agents.bots.logic_bidder import LogicBidder
from doudizhu.arena.config import EvaluateConfig
from doudizhu.arena.match import Side
from doudizhu.roster.loading import agent_of, bidder_of
from doudizhu.roster.specs import (
    AgentSpec,
    AutoBidder,
    Botzone,
    Python,
    Source,
    Weights,
    parse_bidder,
    preset_for,
)
from doudizhu.roster.user_players import own_bidder
from doudizhu.support.provenance import checksum
from doudizhu.user_code.names import imported_files


class Lineup:
    """Sides are numbered as in `config.names`. Making one loads them all."""

    def __init__(self, config: EvaluateConfig) -> None:
        self._config = config
        self._agents = list(map(AgentSpec.parse, config.names))
        self._bidders = list(map(parse_bidder, config.bidders))
        self._sources = [source for agent in self._agents for source in agent.sources]
        self._sources += self._bidders
        self.rules = preset_for(self._agents, config.rules)
        self.sides = list(map(self._side, range(len(self._agents))))

    @property
    def pairs(self) -> list[tuple[int, int]]:
        """The sides of each match."""
        if self._config.baseline:
            return [(0, 1), (2, 1)]
        return list(itertools.combinations(range(len(self.sides)), 2))

    def files(self) -> list[Path]:
        """Every file of weights or code that the names may stand for, in the journal's order."""
        agents = [path for agent in self._agents for path in agent.files()]
        return agents + [path for bidder in self._bidders for path in bidder.files()]

    @property
    def has_outsiders(self) -> bool:
        """Whether code or a program plays, which may depend on files that we know nothing of."""
        return any(isinstance(source, Python | Botzone) for source in self._sources)

    def modules(self) -> dict[str, Path]:
        """What the `python:` names have imported so far, besides `files`."""
        names = [source.code for source in self._sources if isinstance(source, Python)]
        named = {name.file.resolve() for name in names if name.file}
        imported = imported_files(names) if names else {}
        return {module: path for module, path in imported.items() if path not in named}

    def checksums(self) -> dict[str, str]:
        """Of the weights and code in use, by the name of their agent or bidder."""
        sources: list[Source] = [source for agent in self._agents for source in agent.sources]
        for bidder, side in zip(self._bidders, self.sides, strict=False):
            if not isinstance(bidder, AutoBidder):
                sources.append(bidder)
            elif not own_bidder(side.agent) and not isinstance(side.bidder, LogicBidder):
                sources.append(Weights("bidnet"))
        return {
            f"{source}/{path.name}" if len(source.files()) > 1 else str(source): checksum(path)
            for source in sources
            for path in source.files()
        }

    def device(self) -> str:
        """Where we run the agents' networks. Bots and bidders use the CPU."""
        if all(path.suffix in (".py", ".onnx") for agent in self._agents for path in agent.files()):
            return "cpu"
        from doudizhu.models.device import describe_device, pick_device  # loads torch

        return describe_device(pick_device(self._config.device))

    def _side(self, number: int) -> Side:
        spec = self._agents[number]
        agent = agent_of(spec, self._config.device)
        if self._config.agents:  # a round robin keeps no records, so its sides need no names
            return Side(agent)
        bidder = bidder_of(self._bidders[number], spec, agent) if self._bidders else None
        return Side(agent, bidder, spec.names)
