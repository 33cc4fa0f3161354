"""Version 1: one policy for every move, and a belief network that weights uniform deals."""

from collections.abc import Sequence

import numpy as np
from torch import Tensor, nn

from doudizhu.features.selfplay.hidden_hands import (
    HIDDEN_HANDS,
    HiddenHandsInput,
    hidden_hands_input,
    true_hands,
    uniform_hands,
)
from doudizhu.features.selfplay.open_hands import OPEN_HANDS, open_hands_input
from doudizhu.features.selfplay.options import OPTION, POSITION, LegalMoves, options_input
from doudizhu.game.packed.batch import views_of
from doudizhu.game.view import ViewBatch
from doudizhu.models.config import SelfPlayShape
from doudizhu.models.device import as_floats
from doudizhu.models.evaluator import Evaluator
from doudizhu.models.families.selfplay.critic import Critic
from doudizhu.models.families.selfplay.model import HandSamples, SelfPlayModel
from doudizhu.models.families.selfplay.scorer import MoveScorer
from doudizhu.models.family import Options, ParameterGroup
from doudizhu.models.layers.mlp import residual_mlp
from doudizhu.support.jit import Ints, Rows
from doudizhu.support.sampling import systematic_resample

_BELIEF_DEPTH = 2
_CONTRASTED = 16  # the true deal, and 15 uniform ones
_UNIFORM_PER_SAMPLE, _MOST_UNIFORM = 12, 1 << 16
_RATIO_EXPONENT = 0.6  # the full ratios would leave few distinct samples


class SelfPlayV1(SelfPlayModel):
    features_version = 1
    sharpness = 2.5

    def __init__(self, config: SelfPlayShape) -> None:
        super().__init__(config)
        sizes = POSITION.size, OPTION.size
        self.policy = MoveScorer(sizes, config.width, config.depth, config.move_width)
        self.critic = Critic(open_hands_input, OPEN_HANDS.size, config.critic_width, config.depth)
        self.guesser = RatioNetwork(config.guesser_width)

    @property
    def fast_policy(self) -> MoveScorer:
        return self.policy

    def parameter_groups(self) -> dict[str, ParameterGroup]:
        return {
            "policy": self.policy.parameter_group(),
            "critic": self.critic.parameter_group(),
            "guesser": self.guesser.parameter_group(),
        }

    def options(self, views: ViewBatch) -> Options:
        moves = LegalMoves.of(views)
        return Options(options_input(views, moves), moves.owners, moves.rows["cards"].take)

    def option_logits(self, *inputs: Tensor) -> Tensor:
        logits: Tensor = self.policy(*inputs)
        return logits

    def sample_hands(
        self,
        views: ViewBatch,
        count: int,
        rngs: Sequence[np.random.Generator],
        evaluator: Evaluator,
    ) -> HandSamples:
        samples = HandSamples(
            np.empty((len(views), count), np.int64), np.empty((len(views), count))
        )
        for place, rng in enumerate(rngs):
            view = views.take(np.array([place]))
            dealt: Ints = uniform_hands(view, min(_UNIFORM_PER_SAMPLE * count, _MOST_UNIFORM), rng)
            positions, cells = hidden_hands_input(view, dealt)
            log_ratios = evaluator.infer(self._ratios, (positions, cells[0])) * _RATIO_EXPONENT
            log_ratios -= np.logaddexp.reduce(log_ratios) - np.log(len(log_ratios))
            drawn = systematic_resample(np.exp(log_ratios), count, rng)
            samples.hands[place], samples.log_ratios[place] = dealt[0, drawn], log_ratios[drawn]
        return samples

    def belief_input(self, states: Rows, rng: np.random.Generator) -> HiddenHandsInput:
        views = views_of(states)
        hands = uniform_hands(views, _CONTRASTED, rng)
        hands[:, 0] = true_hands(states)
        return hidden_hands_input(views, hands)

    def belief_losses(self, *inputs: Tensor) -> dict[str, Tensor]:
        """InfoNCE (van den Oord et al., 2018), at whose minimum the logits are log-ratios."""
        return {"loss/guess": -self.guesser(*inputs).log_softmax(dim=1)[:, 0].mean()}

    def _ratios(self, position: Tensor, hands: Tensor) -> Tensor:
        log_ratios: Tensor = self.guesser(position, hands[None])[0]
        return log_ratios


class RatioNetwork(nn.Module):
    """How much likelier the play so far makes a sample of the hidden cards than a uniform deal."""

    def __init__(self, width: int) -> None:
        super().__init__()
        narrow = -(-width // 2)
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

    def parameter_group(self) -> ParameterGroup:
        return ParameterGroup(self, (self.trunk, self.summary, self.option, self.judge))
