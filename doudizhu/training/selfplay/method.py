"""Self-play by an all-actions policy gradient, with one policy in all three seats.

The critic sees all hands. In self-play the true deal is a free and exact sample of the hidden
cards, so the critic can value each likely move there, and not only the move that was made. The
policy follows those values, and the critic learns what the policy's best moves lead to.

Most decisions are obvious or come when the game is already decided, and their gradient is next to
nothing. So each network learns from a fraction of a rollout, sampled by the size of its gradient.
"""

import math
from collections.abc import Generator, Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from doudizhu.game.packed.batch import GameBatch
from doudizhu.models import ragged
from doudizhu.models.evaluator import Evaluator, Staged
from doudizhu.models.families.selfplay import Critic
from doudizhu.models.family import CardModel
from doudizhu.support.distributed import rank, rank_size, ranks
from doudizhu.support.jit import Ints
from doudizhu.support.parallel import map_ahead, worker_count
from doudizhu.support.sampling import Floats
from doudizhu.training.config import SelfPlaySettings
from doudizhu.training.learner import Learner, Method, StepLoss
from doudizhu.training.selfplay.decisions import (
    MAX_CANDIDATES,
    Sample,
    gradient_sizes,
    importance_samples,
)
from doudizhu.training.selfplay.rollout import Rollout, RolloutCollector

_LOSS_WEIGHTS = {"policy/entropy": 0, "loss/score": 0.25}  # 1 for the others
_BELIEF_SHARE = 0.25  # of the batch size
_FAST_TEMPERATURE = 1.5  # so that the fast policy also learns the order of the runners-up


class _PolicyBatch(NamedTuple):
    inputs: Staged
    candidates: Ints
    """Their indices among the options."""
    owners: Ints
    gains: Floats
    weights: Floats
    entropy_bonus: float


class _CriticBatch(NamedTuple):
    inputs: list[Tensor]
    returns: Floats
    weights: Floats


class _Batch(NamedTuple):
    policy: _PolicyBatch
    critic: _CriticBatch
    beliefs: list[Tensor]
    """Empty if the model has none."""


class SelfPlay(Method[_Batch]):
    def __init__(self, model: CardModel, critic: Critic, config: SelfPlaySettings) -> None:
        self.model = self._model = model
        groups = model.parameter_groups() | {"critic": critic.parameter_group()}
        self.groups = {
            name: groups[name] for name in (*model.policies(), "critic", *model.belief_groups)
        }
        self.source = "its own games"
        self._critic, self._config = critic, config
        self._compile_kernels()  # which must not count against `minutes`

    def batches(self, learner: Learner) -> Generator[_Batch, None, None]:
        config, evaluator, step = self._config, learner.evaluator, learner.steps
        rng = np.random.default_rng([config.seed, rank(), step])
        collector = RolloutCollector(self._model, self._critic, evaluator, config, step)
        while True:
            done = learner.share_done
            bonus = config.selfplay.first_entropy * (1 - done) + config.selfplay.last_entropy * done
            yield from self._batches_of(collector.collect(), evaluator, config, bonus, rng)

    def loss(self, evaluator: Evaluator, batch: _Batch) -> StepLoss:
        means = self._policy_terms(evaluator, batch.policy)
        means |= self._critic_terms(evaluator, batch.critic)
        means |= evaluator.forward(self._model.belief_losses, *batch.beliefs)
        losses = [mean * _LOSS_WEIGHTS.get(name, 1) for name, mean in means.items()]
        loss = torch.stack(losses).sum()
        return StepLoss(loss / ranks(), {name: mean.detach() for name, mean in means.items()})

    def _compile_kernels(self) -> None:
        least = dict.fromkeys(("batch_size", "selfplay.tables", "selfplay.horizon"), 1)
        config, evaluator = self._config.with_settings(least), Evaluator(self._model.device)
        rollout = RolloutCollector(self._model, self._critic, evaluator, config, 0).collect()
        list(self._batches_of(rollout, evaluator, config, 0.0, np.random.default_rng(0)))

    def _batches_of(
        self,
        rollout: Rollout,
        evaluator: Evaluator,
        config: SelfPlaySettings,
        bonus: float,
        rng: np.random.Generator,
    ) -> Iterator[_Batch]:
        games, decisions, returns = rollout
        win, later_win = decisions["value"][:, 0], returns[:, 0]
        doubt = np.abs(later_win - win) + np.sqrt(win * (1 - win)) / 4
        steps, size = config.selfplay.steps_per_round, rank_size(config.batch_size)
        samples = [
            importance_samples(priorities, steps, size, rng)
            for priorities in (gradient_sizes(decisions, bonus), doubt)
        ]

        def batch(plan: tuple[Sample, Sample, np.random.Generator]) -> _Batch:
            acted, (valued, weights), belief_rng = plan
            open_hands = evaluator.stage(*self._critic.inputs(games.take(valued).states))
            return _Batch(
                self._policy_batch(evaluator, rollout, acted, bonus),
                _CriticBatch(open_hands, returns[valued], weights),
                self._belief_batch(evaluator, games, size, belief_rng),
            )

        plans = zip(*samples, rng.spawn(steps), strict=True)
        if evaluator.device.type == "cpu":  # where more threads would only slow the networks
            return map(batch, plans)
        return map_ahead(batch, plans, worker_count(self._config.workers))

    def _policy_batch(
        self, evaluator: Evaluator, rollout: Rollout, sample: Sample, entropy_bonus: float
    ) -> _PolicyBatch:
        decisions, views = (
            rollout.decisions.take(sample.indices),
            rollout.games.views(sample.indices),
        )
        owners, columns = np.nonzero(np.arange(MAX_CANDIDATES) < decisions["count"][:, None])
        places, gains = decisions["places"][owners, columns], decisions["gains"][owners, columns]
        options, candidates = self._model.options_holding(views, places, owners)
        inputs = evaluator.stage_padded(*options.inputs)
        return _PolicyBatch(inputs, candidates, owners, gains, sample.weights, entropy_bonus)

    def _belief_batch(
        self, evaluator: Evaluator, games: GameBatch, batch_size: int, rng: np.random.Generator
    ) -> list[Tensor]:
        chosen = rng.integers(len(games), size=math.ceil(_BELIEF_SHARE * batch_size))
        return evaluator.stage(*self._model.belief_input(games.take(chosen).states))

    def _policy_terms(self, evaluator: Evaluator, batch: _PolicyBatch) -> dict[str, Tensor]:
        candidates, owners, gains, weights = map(evaluator.tensor, batch[1:5])
        inputs, views = [evaluator.fetch(tensor) for tensor in batch.inputs.tensors], len(weights)
        logits = evaluator.forward(self._model.option_logits, *inputs).index_select(0, candidates)
        log_chances = ragged.log_softmax(logits, owners, views)
        shares = log_chances.exp() * weights[owners] / views
        entropy = -(shares * log_chances).sum()
        terms = {
            "loss/policy": -(shares * gains).sum() - batch.entropy_bonus * entropy,
            "policy/entropy": entropy,
        }
        _, *followers = self._model.policies().items()
        for name, policy in followers:
            fast = evaluator.forward(policy, *inputs).index_select(0, candidates)
            taught, learned = (
                ragged.log_softmax(one / _FAST_TEMPERATURE, owners, views)
                for one in (logits.detach(), fast)
            )
            terms[f"loss/{name}"] = (taught.exp() * (taught - learned)).sum() / views
        return terms

    def _critic_terms(self, evaluator: Evaluator, batch: _CriticBatch) -> dict[str, Tensor]:
        cells, at_stake = map(evaluator.fetch, batch.inputs)
        win_logit, score = evaluator.forward(self._critic, cells, at_stake)
        true_win, true_score = evaluator.tensor(batch.returns).unbind(dim=1)
        weights = evaluator.tensor(batch.weights)
        return {
            "loss/win": nn.functional.binary_cross_entropy_with_logits(
                win_logit, true_win, weights
            ),
            "loss/score": (weights * ((score - true_score) / at_stake).square()).mean(),
        }
