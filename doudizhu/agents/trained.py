"""From a model to the agent that plays it."""

from doudizhu.agents.network import NetworkAgent
from doudizhu.agents.protocol import Agent
from doudizhu.agents.selfplay import SelfPlayAgent
from doudizhu.errors import DoudizhuError
from doudizhu.models.families.bidding import BidNetwork
from doudizhu.models.families.deeprocket import DeepRocket
from doudizhu.models.weights import Model


def agent_of(model: Model) -> Agent:
    if isinstance(model, BidNetwork):
        raise DoudizhuError("a bidding network plays no cards; name it as the bidder")
    return NetworkAgent(model) if isinstance(model, DeepRocket) else SelfPlayAgent(model)
