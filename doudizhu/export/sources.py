"""Finding the networks behind an agent's or a bidder's name, or saying how to train some."""

from typing import NamedTuple

from doudizhu.agents.mimic import TEMPERATURE, MimicAgent
from doudizhu.agents.network import NetworkAgent
from doudizhu.agents.protocol import Agent, Team
from doudizhu.errors import DoudizhuError
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.models.families.bidding import BidNetwork
from doudizhu.models.families.deeprocket import DeepRocket
from doudizhu.models.families.selfplay import SelfPlayModel
from doudizhu.roster.loading import load_model
from doudizhu.roster.planes_agent import PlanesAgent
from doudizhu.roster.specs import (
    CARDS_BIDDER,
    AgentSpec,
    AutoBidder,
    BidderSpec,
    Mimic,
    Onnx,
    Search,
    Source,
    Weights,
)
from doudizhu.roster.user_players import unwrapped
from doudizhu.support.shell import command_line


class Seated(NamedTuple):
    """What plays one seat."""

    model: DeepRocket
    rating: float | None = None
    temperature: float = 0.0


def seated_models(spec: AgentSpec, agent: Agent) -> list[Seated]:
    """By seat. `agent` was loaded from `spec`."""
    agents = agent.agents if isinstance(agent, Team) else (agent,) * NUM_SEATS
    return [_seated(*seat) for seat in zip(spec.seats, agents, strict=True)]


def bid_network(bidder: BidderSpec) -> BidNetwork:
    weights = Weights(CARDS_BIDDER) if isinstance(bidder, AutoBidder) else bidder
    if isinstance(weights, Weights) and weights.exists:
        network, _ = load_model(weights)
        if isinstance(network, BidNetwork) and not network.config.plays:
            return network
    command = _training("method=bidding", "bidding.shape.plays=false", "out=runs/bidder")
    raise DoudizhuError(
        f"the bidder {bidder} cannot be exported: only a bidding network that reads its cards alone"
        f" can, such as {CARDS_BIDDER}. To train another, run\n  {command}"
    )


def _seated(source: Source, agent: Agent) -> Seated:
    if isinstance(source, Onnx):
        raise DoudizhuError(f"{source} is exported already")
    player = unwrapped(agent)
    model = player.model if isinstance(player, NetworkAgent | PlanesAgent) else None
    if isinstance(model, DeepRocket):
        rating = source.rating if isinstance(source, Mimic) else None
        return Seated(model, rating, TEMPERATURE * isinstance(player, MimicAgent))
    teacher = source.weights if isinstance(source, Search) else source
    is_self_play = isinstance(source, Search) or isinstance(model, SelfPlayModel)
    # Any other agent can teach only by playing games, which the student imitates.
    method = "distill" if is_self_play and isinstance(teacher, Weights) else "supervised"
    command = _training(
        f"method={method}", "init=deeprocket", f"teacher={teacher}", "out=runs/distilled"
    )
    raise DoudizhuError(
        f"{source} cannot be exported: only a network over the planes can. Distil it into one, and"
        f" export runs/distilled:\n  {command}"
    )


def _training(*settings: str) -> str:
    return command_line("doudizhu", "train", *settings)
