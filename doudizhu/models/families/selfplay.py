"""The self-play networks: a policy, a critic that sees all hands, and a belief network.

The attributes of these modules name the stored tensors, so they cannot be renamed.
"""

import torch
from torch import Tensor, nn

from doudizhu.features.hidden_hands import HIDDEN_HANDS
from doudizhu.features.open_hands import OPEN_HANDS
from doudizhu.features.options import OPTION, POSITION, options_input
from doudizhu.game.view import ViewBatch
from doudizhu.models.config import SelfPlayShape
from doudizhu.models.device import as_floats
from doudizhu.models.family import CardModel, Options, ParameterGroup
from doudizhu.models.layers.mlp import residual_mlp

_BELIEF_DEPTH = 2


class SelfPlayModel(CardModel):
    """Every legal move is an option, so kickers are learned too."""

    kind = "selfplay"
    features_version = 1
    config_type = SelfPlayShape
    methods = ("selfplay",)
    setting = "selfplay.shape"

    def __init__(self, config: SelfPlayShape) -> None:
        super().__init__(config)
        self.policy = MoveScorer(config)
        self.critic = Critic(config)
        self.guesser = BeliefNetwork(config)

    @property
    def belief_network(self) -> "BeliefNetwork":
        return self.guesser

    def parameter_groups(self) -> dict[str, ParameterGroup]:
        policy, belief = self.policy, self.belief_network
        belief_layers = belief.trunk, belief.summary, belief.option, belief.judge
        return {
            "policy": ParameterGroup(policy, (policy.trunk, policy.option, policy.judge)),
            "critic": self.critic.parameter_group(),
            "guesser": ParameterGroup(belief, belief_layers),
        }

    def options(self, views: ViewBatch) -> Options:
        inputs, cards = options_input(views)
        return Options(inputs, inputs.owners, cards.take)

    def option_logits(self, *inputs: Tensor) -> Tensor:
        logits: Tensor = self.policy(*inputs)
        return logits


class MoveScorer(nn.Module):
    """A wide network reads the position once, and a narrow one scores each move from that."""

    def __init__(self, config: SelfPlayShape) -> None:
        super().__init__()
        width = config.move_width
        self.trunk = nn.Sequential(
            *residual_mlp(POSITION.size, config.width, config.depth),
            nn.Linear(config.width, width),
        )
        self.option = nn.Linear(OPTION.size, width, bias=False)
        self.judge = nn.Sequential(nn.ReLU(), nn.Linear(width, width), nn.ReLU(inplace=True))
        self.head = nn.Linear(width, 1, bias=False)
        nn.init.zeros_(self.head.weight)  # play starts out uniformly random

    def forward(self, positions: Tensor, options: Tensor, owners: Tensor) -> Tensor:
        """The fields of `OptionsInput` to a logit for each option."""
        hidden = self.option(as_floats(options))
        hidden += self.trunk(as_floats(positions)).index_select(0, owners)
        logits: Tensor = self.head(self.judge(hidden))
        return logits[:, 0].float()


class Critic(nn.Module):
    def __init__(self, config: SelfPlayShape) -> None:
        super().__init__()
        self.trunk = nn.Sequential(
            *residual_mlp(OPEN_HANDS.size, config.critic_width, config.depth)
        )
        self.head = nn.Linear(config.critic_width, 2)

    def forward(self, open_hands: Tensor, at_stake: Tensor) -> tuple[Tensor, Tensor]:
        """The logit of the landlord's win, and the landlord's expected score at stake 1."""
        win, score = self.head(self.trunk(as_floats(open_hands))).float().unbind(dim=1)
        return win, score * at_stake

    def values(self, open_hands: Tensor, at_stake: Tensor) -> Tensor:
        """[N, 2]: the landlord's chance to win, and expected score."""
        win_logit, score = self(open_hands, at_stake)
        return torch.stack([win_logit.sigmoid(), score], dim=1)

    def parameter_group(self) -> ParameterGroup:
        return ParameterGroup(self, [self.trunk])


class BeliefNetwork(nn.Module):
    """How much likelier the play so far makes a sample of the hidden cards than a uniform deal."""

    def __init__(self, config: SelfPlayShape) -> None:
        super().__init__()
        width, narrow = config.guesser_width, -(-config.guesser_width // 2)
        self.trunk = nn.Sequential(*residual_mlp(POSITION.size, width, _BELIEF_DEPTH))
        self.cell_weights = nn.Linear(width, HIDDEN_HANDS.size)
        self.summary = nn.Linear(width, narrow)
        self.option = nn.Linear(HIDDEN_HANDS.size, narrow, bias=False)
        self.judge = nn.Sequential(nn.ReLU(), nn.Linear(narrow, narrow), nn.ReLU(inplace=True))
        self.head = nn.Linear(narrow, 1, bias=False)
        for weight in (*self.cell_weights.parameters(), self.head.weight):
            nn.init.zeros_(weight)  # all samples start out alike

    def forward(self, positions: Tensor, hands: Tensor) -> Tensor:
        """The fields of `HiddenHandsInput` to [N, K] log-ratios, up to a constant for each view."""
        position, cells = self.trunk(as_floats(positions))[:, None], as_floats(hands)
        by_cell: Tensor = (cells * self.cell_weights(position)).float().sum(dim=2)
        as_whole: Tensor = self.head(self.judge(self.option(cells) + self.summary(position)))
        return by_cell + as_whole[..., 0].float()
