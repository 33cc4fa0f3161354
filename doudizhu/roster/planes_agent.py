"""An agent of a user's own networks."""

import numpy as np
from torch import nn

from doudizhu.agents.network import NetworkAgent
from doudizhu.agents.protocol import Agent
from doudizhu.features.kicker import NUM_KICKERS
from doudizhu.game.packed.actions import NUM_ACTIONS
from doudizhu.game.view import ViewBatch
from doudizhu.models.families.deeprocket import DeepRocket
from doudizhu.models.families.user import UserModel, UserNetwork
from doudizhu.roster.loading import load_model
from doudizhu.roster.specs import Weights
from doudizhu.support.jit import Ints


class PlanesAgent(Agent):
    """Plays the legal action with the highest logit, and then the likeliest kickers.

    `policy(planes, context)` maps float32 [B, 15, 19, 21] and [B, 112] to logits [B, 309].
    `kicker(planes)` maps [B, 15, 9, 3] to [B, 28]; by default it is that of `deeprocket`.
    The modules are not copied: the agent plays with their present weights, on their device.
    """

    def __init__(self, policy: nn.Module, kicker: nn.Module | None = None) -> None:
        model = with_shipped_kicker(UserNetwork(policy, NUM_ACTIONS))
        if kicker is not None:
            model.kicker = UserNetwork(kicker, NUM_KICKERS)  # type: ignore[assignment]
        self.model = model.to(model.device)
        self._agent = NetworkAgent(self.model)

    def act_batch(self, views: ViewBatch, rng: np.random.Generator) -> Ints:
        return self._agent.act_batch(views, rng)


def with_shipped_kicker(policy: UserNetwork) -> UserModel:
    shipped, _ = load_model(Weights("deeprocket"))
    assert isinstance(shipped, DeepRocket)
    return UserModel(shipped.config, policy, shipped.kicker)
