"""From a model to the agent that plays it."""

from doudizhu.agents.network import NetworkAgent
from doudizhu.agents.protocol import Agent
from doudizhu.agents.selfplay import SelfPlayAgent
from doudizhu.models.deeprocket import DeepRocket
from doudizhu.models.weights import Model


def agent_of(model: Model) -> Agent:
    return NetworkAgent(model) if isinstance(model, DeepRocket) else SelfPlayAgent(model)
