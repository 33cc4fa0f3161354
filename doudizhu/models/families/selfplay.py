"""The self-play networks: two policies, a critic that sees all hands, and beliefs about them.

The attributes of these modules name the stored tensors, so they cannot be renamed.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from doudizhu.features.selfplay.hidden_hands import HiddenCards, true_hands
from doudizhu.features.selfplay.open_hands import OPEN_PLANS, open_hands_after, open_hands_input
from doudizhu.features.selfplay.options import OPTION, POSITION, options_input
from doudizhu.features.selfplay.plans import PLAN, SLOTS, plans_input, situation_input
from doudizhu.features.selfplay.threats import BOMBS, CELLS, true_threats
from doudizhu.game.hand import packed_counts, rank_counts
from doudizhu.game.packed.actions import NUM_RANKS
from doudizhu.game.packed.batch import GameBatch, LegalMoves
from doudizhu.game.view import ViewBatch
from doudizhu.models import ragged
from doudizhu.models.config import SelfPlayShape
from doudizhu.models.device import as_floats
from doudizhu.models.evaluator import Array, Evaluator
from doudizhu.models.family import CardModel, Draw, DrawnOptions, Options, ParameterGroup
from doudizhu.models.layers.beliefs import SITUATION_SIZE, HandNetwork, ThreatNetwork
from doudizhu.models.layers.mlp import MoveScorer, Unpacker, residual_mlp
from doudizhu.support.jit import Ints, Rows
from doudizhu.support.sampling import Floats

_SHORTLIST, _SHORTLIST_MARGIN = 6, 4.0  # moves, and how far below the best their logits may be
_PLAN_SCALE = 3  # these inputs tell moves apart by fractions, and the cards by whole cells
_COMMON_KINDS = BOMBS + 1
_RISKIEST = SLOTS.fields[0].size
DEEP_POLICY_INPUTS = (
    SITUATION_SIZE + 2 * _COMMON_KINDS * CELLS,
    OPTION.size + PLAN.size + 2 * SLOTS.size + 1,
)
"""The sizes of a position and of an option."""


class Critic(nn.Module):
    """The landlord's chance to win and expected score, from all three hands."""

    inputs = staticmethod(open_hands_input)
    inputs_after = staticmethod(open_hands_after)

    def __init__(self, width: int, depth: int) -> None:
        super().__init__()
        self.trunk = nn.Sequential(*residual_mlp(OPEN_PLANS.size, width, depth))
        self.head = nn.Linear(width, 2)
        self.unpack = Unpacker()

    def forward(self, open_hands: Tensor, at_stake: Tensor) -> tuple[Tensor, Tensor]:
        """The logit of the landlord's win, and the landlord's expected score at stake 1."""
        cells = as_floats(self.unpack(open_hands, OPEN_PLANS.size))
        win, score = self.head(self.trunk(cells)).float().unbind(dim=1)
        return win, score * at_stake

    def values(self, open_hands: Tensor, at_stake: Tensor) -> Tensor:
        """[N, 2]: the landlord's chance to win, and expected score."""
        win_logit, score = self(open_hands, at_stake)
        return torch.stack([win_logit.sigmoid(), score], dim=1)

    def parameter_group(self) -> ParameterGroup:
        return ParameterGroup(self, [self.trunk])


class HandSamples(NamedTuple):
    """Draws of the next seat's hand, [views, samples]."""

    hands: Ints
    log_ratios: Floats
    """How much likelier the belief network makes each than a uniform deal."""


class SelfPlayModel(CardModel):
    """A fast policy makes a shortlist, and a deep one compares the plans that its moves leave.

    Every legal move is an option, so kickers are learned too.
    """

    kind = "selfplay"
    features_version = 2
    config_type = SelfPlayShape
    methods = ("selfplay", "distill")
    setting = "selfplay.shape"
    plays_from_shortlist = True
    belief_groups = ("threats", "hands")

    def __init__(self, config: SelfPlayShape) -> None:
        super().__init__(config)
        self.policy = MoveScorer(
            DEEP_POLICY_INPUTS, config.width, config.depth, config.move_width, config.move_depth
        )
        fast_move_width = config.fast_move_width or -(-config.fast_width // 2)
        self.fast = MoveScorer(
            (POSITION.size, OPTION.size), config.fast_width, config.fast_depth, fast_move_width
        )
        self.threats = ThreatNetwork(config.fast_width)
        self.critic = Critic(config.critic_width, config.critic_depth)
        self.hands = HandNetwork(config.guesser_width)
        self.unpack = Unpacker()

    def parameter_groups(self) -> dict[str, ParameterGroup]:
        return {
            "policy": self.policy.parameter_group(),
            "fast": self.fast.parameter_group(),
            "threats": self.threats.parameter_group(),
            "critic": self.critic.parameter_group(),
            "hands": self.hands.parameter_group(),
        }

    def options(self, views: ViewBatch) -> Options:
        return self._options_among(views, LegalMoves.of(views))

    def best_moves(self, views: ViewBatch, evaluator: Evaluator) -> Ints:
        moves = LegalMoves.of(views)
        logits = self.fast_logits(views, moves, evaluator)
        shortlist = moves.take(ragged.top(logits, moves.games, _SHORTLIST, _SHORTLIST_MARGIN))
        best = ragged.argmax(self.shortlist_logits(views, shortlist, evaluator), shortlist.games)
        cards: Ints = shortlist.moves[best]
        return cards

    def draw_options(self, views: ViewBatch, draw: Draw, evaluator: Evaluator) -> DrawnOptions:
        moves = LegalMoves.of(views)
        drawn = draw(self.fast_logits(views, moves, evaluator), moves.games)
        logits = self.shortlist_logits(views, moves.take(drawn), evaluator)
        return DrawnOptions.among(moves.games, drawn, moves.moves[drawn], logits)

    def options_holding(self, views: ViewBatch, places: Ints, owners: Ints) -> tuple[Options, Ints]:
        moves = LegalMoves.of(views)
        drawn = moves.take(ragged.starts(moves.games)[owners] + places)
        return self._options_among(views, drawn), np.arange(len(places))

    def fast_logits(self, views: ViewBatch, moves: LegalMoves, evaluator: Evaluator) -> Floats:
        return evaluator.infer(self._fast_logits, options_input(views, moves))

    def shortlist_logits(self, views: ViewBatch, moves: LegalMoves, evaluator: Evaluator) -> Floats:
        """By the deep policy, which is spared the moves that have no rival. Those get 0."""
        logits = np.zeros(len(moves.games), np.float32)
        contested, places, owners = ragged.contested(moves.games)
        if len(contested):
            rivals = LegalMoves(moves.moves[places], moves.actions[places], owners)
            inputs = plans_input(views.take(contested), rivals)
            logits[places] = evaluator.infer(self.option_logits, inputs)
        return logits

    def _options_among(self, views: ViewBatch, moves: LegalMoves) -> Options:
        return Options(plans_input(views, moves), moves.games, moves.moves.take)

    def option_logits(self, *inputs: Tensor) -> Tensor:
        positions, histories, threats, options, plans, cells, owners = inputs
        situations = self.situations(positions, histories)
        with torch.no_grad():  # it learns from the true hands alone
            hazards = self.threats(situations, threats)
        by_slot = hazards.flatten()[owners[:, None, None] * hazards[0].numel() + cells]
        opponents, partner = by_slot[..., 0] + by_slot[..., 1], by_slot[..., 2]
        before_the_last_play = opponents[:, 1:_RISKIEST].sum(dim=1, keepdim=True)
        beaten = _chances(torch.cat([opponents, partner, before_the_last_play], dim=1))
        of_plans = torch.cat([as_floats(plans), beaten], dim=1)
        of_views = _chances(hazards[:, :, :_COMMON_KINDS].flatten(1))
        logits: Tensor = self.policy(
            torch.cat([situations, of_views], dim=1),
            torch.cat(
                [as_floats(self.unpack(options, OPTION.size)), _PLAN_SCALE * of_plans], dim=1
            ),
            owners,
        )
        return logits

    def policies(self) -> dict[str, Callable[..., Tensor]]:
        return {"policy": self.option_logits, "fast": self.fast_option_logits}

    def fast_option_logits(self, *inputs: Tensor) -> Tensor:
        positions, _, _, options, _, _, owners = inputs
        return self._fast_logits(positions, options, owners)

    def situations(self, positions: Tensor, histories: Tensor) -> Tensor:
        """[N, SITUATION_SIZE], from packed cells."""
        parts = (positions, POSITION.size), (histories, SITUATION_SIZE - POSITION.size)
        return as_floats(torch.cat([self.unpack(*part) for part in parts], dim=1))

    def sample_hands(
        self,
        views: ViewBatch,
        count: int,
        rngs: Sequence[np.random.Generator],
        evaluator: Evaluator,
    ) -> HandSamples:
        """From the belief network. Each view's come from its own generator."""
        known, pools, needed = HiddenCards.of(views)
        noise = np.stack([rng.random((count, NUM_RANKS), np.float32) for rng in rngs])
        inputs = *situation_input(views)[:2], rank_counts(pools), needed, noise
        samples = evaluator.infer(self._samples, inputs)
        hands = known[:, None] + packed_counts(samples[..., :-1].astype(np.int64))
        return HandSamples(hands, samples[..., -1])

    def belief_input(self, states: Rows) -> Sequence[Array]:
        views = GameBatch(states).views()
        known, pools, needed = HiddenCards.of(views)
        dealt = rank_counts(pools), needed, rank_counts(true_hands(states) - known)
        return *situation_input(views), true_threats(states), *dealt

    def belief_losses(self, *inputs: Tensor) -> dict[str, Tensor]:
        positions, histories, threats, held, *dealt = inputs
        situations = self.situations(positions, histories)
        return {
            "loss/guess": -self.hands.log_ratios(situations, *dealt).mean(),
            "loss/threats": self.threats.loss(situations, threats, held),
        }

    def _fast_logits(self, positions: Tensor, options: Tensor, owners: Tensor) -> Tensor:
        cells = self.unpack(positions, POSITION.size), self.unpack(options, OPTION.size)
        logits: Tensor = self.fast(*cells, owners)
        return logits

    def _samples(self, positions: Tensor, histories: Tensor, *dealing: Tensor) -> Tensor:
        return self.hands.sample(self.situations(positions, histories), *dealing)


def _chances(hazards: Tensor) -> Tensor:
    return as_floats(1 - (-hazards).exp())
