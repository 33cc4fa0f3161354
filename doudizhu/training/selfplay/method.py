"""Self-play by PPO (Schulman et al., 2017), with one policy in all three seats.

The critic sees all hands and values the game for the landlord, so the turns of all seats form one
trajectory; a peasant's advantage is the landlord's, negated.

Most decisions are obvious or come when the game is already decided, and their gradient is next to
nothing. So each network learns from a fraction of a rollout, sampled by the size of its gradient.
"""

import math
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from doudizhu.features.open_hands import open_hands_input
from doudizhu.game.packed.batch import copy_states, views_of
from doudizhu.models import ragged
from doudizhu.models.evaluator import Evaluator
from doudizhu.models.families.selfplay import Critic, SelfPlayModel
from doudizhu.models.family import CardModel
from doudizhu.support.distributed import rank, rank_part, ranks
from doudizhu.support.jit import Ints, Rows
from doudizhu.support.parallel import map_ahead, worker_count
from doudizhu.support.sampling import Floats
from doudizhu.training.config import TrainConfig
from doudizhu.training.learner import Learner, StepLoss
from doudizhu.training.method import Method
from doudizhu.training.selfplay.belief_loss import belief_loss, contrastive_batch
from doudizhu.training.selfplay.decisions import Sample, importance_samples
from doudizhu.training.selfplay.environments import Environments
from doudizhu.training.selfplay.policy import StagedOptions, log_probabilities, staged_options
from doudizhu.training.selfplay.rollout import Rollout, RolloutCollector

_CLIP = 0.2
_DUAL_CLIP = 3.0  # bounds the push against a move that has become much likelier
_BELIEF_SHARE = 0.25  # of the batch size


class _PolicyBatch(NamedTuple):
    options: StagedOptions
    decisions: Rows
    advantages: Floats
    weights: Floats
    entropy_bonus: float


class _CriticBatch(NamedTuple):
    open_hands: list[Tensor]
    returns: Floats
    weights: Floats


class _Batch(NamedTuple):
    policy: _PolicyBatch
    critic: _CriticBatch
    belief: list[Tensor]
    """Empty if the model has no belief network."""


class SelfPlay(Method[_Batch]):
    def __init__(self, model: CardModel, critic: Critic, config: TrainConfig) -> None:
        self.model = self._model = model
        self._belief_network = model.belief_network if isinstance(model, SelfPlayModel) else None
        self.groups = model.parameter_groups()
        if not isinstance(model, SelfPlayModel):
            self.groups = {"policy": self.groups["policy"], "critic": critic.parameter_group()}
        self.source = "its own games"
        self._critic, self._config = critic, config
        self._compile_kernels()  # which must not count against `minutes`

    def batches(self, learner: Learner) -> Generator[_Batch, None, None]:
        # On a CPU, more threads would only slow the networks.
        threads = 1 if self._model.device.type == "cpu" else worker_count(self._config.workers)
        rng = np.random.default_rng([self._config.seed, rank(), learner.steps])
        with ThreadPoolExecutor(threads) as pool:
            collector = RolloutCollector(self._model, self._critic, learner, self._config, pool)
            while True:
                yield from self._batches_of(collector.collect(), learner, threads, rng)

    def loss(self, evaluator: Evaluator, batch: _Batch) -> StepLoss:
        means = self._policy_terms(evaluator, batch.policy)
        means |= self._critic_terms(evaluator, batch.critic)
        loss = means["loss/policy"] - batch.policy.entropy_bonus * means["policy/entropy"]
        loss = loss + means["loss/win"] + means["loss/score"] / 4
        if self._belief_network:
            means["loss/guess"] = belief_loss(
                evaluator.forward(self._belief_network, *batch.belief)
            )
            loss = loss + means["loss/guess"]
        return StepLoss(loss / ranks(), {name: mean.detach() for name, mean in means.items()})

    def _compile_kernels(self) -> None:
        environments = Environments(1, self._config.seed, 0, auction_share=1.0)
        open_hands_input(_states_at(environments.states, np.arange(1)))
        if self._belief_network:
            contrastive_batch(environments.states, environments.rng)
        _, owners, moves = self._model.options(views_of(environments.states))
        environments.step(moves(ragged.argmax(np.zeros(len(owners)), owners)))

    def _batches_of(
        self, rollout: Rollout, learner: Learner, threads: int, rng: np.random.Generator
    ) -> Iterator[_Batch]:
        settings, done, evaluator = self._config.selfplay, learner.share_done, learner.evaluator
        bonus = settings.first_entropy * (1 - done) + settings.last_entropy * done
        states, decisions, returns = rollout
        win_gain, score_gain = (returns - decisions["value"]).T
        gain = (1 - settings.score_weight) * 2 * win_gain + settings.score_weight * score_gain / 2
        advantages = np.where(decisions["is_landlord"], gain, -gain) / (gain.std() + 1e-8)

        # Each decision's priority estimates the size of its gradient.
        others_chance = 1 - np.exp(decisions["log_probability"])
        priorities = (
            np.abs(advantages) * others_chance + bonus * decisions["entropy"],
            np.hypot(win_gain, score_gain / decisions["at_stake"] / 2),
        )
        steps, size = settings.steps_per_round, max(len(rank_part(self._config.batch_size)), 1)
        samples = [importance_samples(priority, steps, size, rng) for priority in priorities]

        def batch(plan: tuple[Sample, Sample, np.random.Generator]) -> _Batch:
            (acted, policy_weights), (valued, critic_weights), belief_rng = plan
            options = staged_options(evaluator, self._model, views_of(states, acted))
            open_hands = evaluator.stage(*open_hands_input(_states_at(states, valued)))
            return _Batch(
                _PolicyBatch(
                    options, decisions.take(acted), advantages[acted], policy_weights, bonus
                ),
                _CriticBatch(open_hands, returns[valued], critic_weights),
                self._belief_batch(evaluator, states, size, belief_rng),
            )

        plans = zip(*samples, rng.spawn(steps), strict=True)
        return map(batch, plans) if threads == 1 else map_ahead(batch, plans, threads)

    def _belief_batch(
        self, evaluator: Evaluator, states: Rows, batch_size: int, rng: np.random.Generator
    ) -> list[Tensor]:
        if not self._belief_network:
            return []
        chosen = rng.integers(len(states), size=math.ceil(_BELIEF_SHARE * batch_size))
        return evaluator.stage(*contrastive_batch(_states_at(states, chosen), rng))

    def _policy_terms(self, evaluator: Evaluator, batch: _PolicyBatch) -> dict[str, Tensor]:
        log_chances = log_probabilities(evaluator, self._model, batch.options)
        chosen = evaluator.tensor(batch.options.starts + batch.decisions["choice"])
        log_ratio = log_chances[chosen] - evaluator.tensor(batch.decisions["log_probability"])
        ratio, advantage = log_ratio.exp(), evaluator.tensor(batch.advantages)
        objective = torch.min(
            ratio.clamp(max=_DUAL_CLIP) * advantage,
            ratio.clamp(1 - _CLIP, 1 + _CLIP) * advantage,
        )
        entropy = torch.zeros_like(objective).index_add(
            0, evaluator.tensor(batch.options.owners), -log_chances.exp() * log_chances
        )
        terms = {
            "policy/entropy": entropy,
            "policy/kl": ratio - 1 - log_ratio,
            "loss/policy": -objective,
        }
        return _weighted_means(terms, evaluator.tensor(batch.weights))

    def _critic_terms(self, evaluator: Evaluator, batch: _CriticBatch) -> dict[str, Tensor]:
        cells, at_stake = map(evaluator.fetch, batch.open_hands)
        win_logit, score = evaluator.forward(self._critic, cells, at_stake)
        true_win, true_score = evaluator.tensor(batch.returns).unbind(dim=1)
        terms = {
            "loss/win": nn.functional.binary_cross_entropy_with_logits(
                win_logit, true_win, reduction="none"
            ),
            "loss/score": ((score - true_score) / at_stake).square(),
        }
        return _weighted_means(terms, evaluator.tensor(batch.weights))


def _states_at(states: Rows, indices: Ints) -> Rows:
    copies = np.empty(len(indices), states.dtype)
    copy_states(states, indices, copies)
    return copies


def _weighted_means(terms: dict[str, Tensor], weights: Tensor) -> dict[str, Tensor]:
    return {name: (term * weights).mean() for name, term in terms.items()}
