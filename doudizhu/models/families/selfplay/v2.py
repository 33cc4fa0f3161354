"""Version 2: a fast policy makes a shortlist, and a deep one compares the plans that it leaves."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor

from doudizhu.features.selfplay.hidden_hands import (
    HiddenCards,
    packed_counts,
    rank_counts,
    true_hands,
)
from doudizhu.features.selfplay.open_plans import OPEN_PLANS, open_plans_input
from doudizhu.features.selfplay.options import OPTION, POSITION, LegalMoves
from doudizhu.features.selfplay.plans import PLAN, SLOTS, plans_input, situation_input
from doudizhu.features.selfplay.threats import BOMBS, CELLS, true_threats
from doudizhu.game.packed.actions import NUM_RANKS
from doudizhu.game.packed.batch import views_of
from doudizhu.game.view import ViewBatch
from doudizhu.models import ragged
from doudizhu.models.config import SelfPlayShape
from doudizhu.models.device import as_floats
from doudizhu.models.evaluator import Array, Evaluator
from doudizhu.models.families.selfplay.beliefs import (
    SITUATION_SIZE,
    HandNetwork,
    ThreatNetwork,
    situation,
)
from doudizhu.models.families.selfplay.critic import Critic
from doudizhu.models.families.selfplay.model import HandSamples, SelfPlayModel
from doudizhu.models.families.selfplay.scorer import MoveScorer
from doudizhu.models.family import Options, ParameterGroup
from doudizhu.support.jit import Ints, Rows
from doudizhu.support.sampling import Floats

_SHORTLIST, _SHORTLIST_MARGIN = 4, 2.0  # moves, and how far below the best their logits may be
_PLAN_SCALE = 3  # these inputs tell moves apart by fractions, and the cards by whole cells
_COMMON_KINDS = BOMBS + 1
_RISKIEST = SLOTS.fields[0].size


class SelfPlayV2(SelfPlayModel):
    features_version = 2
    plays_from_shortlist = True

    def __init__(self, config: SelfPlayShape) -> None:
        super().__init__(config)
        sizes = (
            SITUATION_SIZE + 2 * _COMMON_KINDS * CELLS,
            OPTION.size + PLAN.size + 2 * SLOTS.size + 1,
        )
        self.policy = MoveScorer(
            sizes, config.width, config.depth, config.move_width, config.move_depth
        )
        fast_width = config.fast_width
        self.fast = MoveScorer((POSITION.size, OPTION.size), fast_width, 1, -(-fast_width // 2))
        self.threats = ThreatNetwork(fast_width)
        self.critic = Critic(
            open_plans_input, OPEN_PLANS.size, config.critic_width, config.critic_depth
        )
        self.hands = HandNetwork(config.guesser_width)

    @property
    def fast_policy(self) -> MoveScorer:
        return self.fast

    def parameter_groups(self) -> dict[str, ParameterGroup]:
        return {
            "policy": self.policy.parameter_group(),
            "fast": self.fast.parameter_group(),
            "threats": self.threats.parameter_group(),
            "critic": self.critic.parameter_group(),
            "hands": self.hands.parameter_group(),
        }

    def options(self, views: ViewBatch) -> Options:
        return self.options_among(views, LegalMoves.of(views))

    def best_moves(self, views: ViewBatch, evaluator: Evaluator) -> Ints:
        moves = LegalMoves.of(views)
        logits = self.fast_logits(views, moves, evaluator)
        shortlist = moves.take(ragged.top(logits, moves.owners, _SHORTLIST, _SHORTLIST_MARGIN))
        best = ragged.argmax(self.shortlist_logits(views, shortlist, evaluator), shortlist.owners)
        cards: Ints = shortlist.rows["cards"][best]
        return cards

    def shortlist_logits(self, views: ViewBatch, moves: LegalMoves, evaluator: Evaluator) -> Floats:
        """By the deep policy, which is spared the moves that have no rival. Those get 0."""
        logits, has_rivals = np.zeros(len(moves.owners), np.float32), np.bincount(moves.owners) > 1
        if has_rivals.any():
            is_rival = has_rivals[moves.owners]
            rivals = LegalMoves(
                moves.rows[is_rival], has_rivals.cumsum()[moves.owners[is_rival]] - 1
            )
            inputs = plans_input(views.take(np.flatnonzero(has_rivals)), rivals)
            logits[is_rival] = evaluator.infer(self.option_logits, inputs)
        return logits

    def options_among(self, views: ViewBatch, moves: LegalMoves) -> Options:
        return Options(plans_input(views, moves), moves.owners, moves.rows["cards"].take)

    def option_logits(self, *inputs: Tensor) -> Tensor:
        positions, histories, threats, options, plans, cells, owners = inputs
        situations = situation(positions, histories)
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
            torch.cat([as_floats(options), _PLAN_SCALE * of_plans], dim=1),
            owners,
        )
        return logits

    def policies(self) -> dict[str, Callable[..., Tensor]]:
        return {"policy": self.option_logits, "fast": self.fast_option_logits}

    def fast_option_logits(self, *inputs: Tensor) -> Tensor:
        positions, _, _, options, _, _, owners = inputs
        logits: Tensor = self.fast(positions, options, owners)
        return logits

    def sample_hands(
        self,
        views: ViewBatch,
        count: int,
        rngs: Sequence[np.random.Generator],
        evaluator: Evaluator,
    ) -> HandSamples:
        known, pools, needed = HiddenCards.of(views)
        noise = np.stack([rng.random((count, NUM_RANKS), np.float32) for rng in rngs])
        inputs = *situation_input(views)[:2], rank_counts(pools), needed, noise
        samples = evaluator.infer(self._samples, inputs)
        hands = known[:, None] + packed_counts(samples[..., :-1].astype(np.int64))
        return HandSamples(hands, samples[..., -1])

    def belief_input(self, states: Rows, rng: np.random.Generator) -> Sequence[Array]:
        views = views_of(states)
        known, pools, needed = HiddenCards.of(views)
        dealt = rank_counts(pools), needed, rank_counts(true_hands(states) - known)
        return *situation_input(views), true_threats(states), *dealt

    def belief_losses(self, *inputs: Tensor) -> dict[str, Tensor]:
        positions, histories, threats, held, *dealt = inputs
        situations = situation(positions, histories)
        return {
            "loss/guess": -self.hands.log_ratios(situations, *dealt).mean(),
            "loss/threats": self.threats.loss(situations, threats, held),
        }

    def _samples(self, positions: Tensor, histories: Tensor, *dealing: Tensor) -> Tensor:
        return self.hands.sample(situation(positions, histories), *dealing)


def _chances(hazards: Tensor) -> Tensor:
    return as_floats(1 - (-hazards).exp())
