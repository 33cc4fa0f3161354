"""Self-play by an all-actions policy gradient, with one policy in all three seats.

The critic sees all hands. In self-play the true deal is a free and exact sample of the hidden
cards, so the critic can value each likely move there, and not only the move that was made. The
policy follows those values, and the critic learns what the policy's best moves lead to.

Most decisions are obvious or come when the game is already decided, and their gradient is next to
nothing. So each network learns from a fraction of a rollout, sampled by the size of its gradient.
"""

import math
from collections.abc import Callable, Generator, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from doudizhu.game.packed.batch import GameBatch
from doudizhu.models import ragged
from doudizhu.models.evaluator import Evaluator, Staged
from doudizhu.models.families.selfplay import Critic
from doudizhu.models.family import CardModel
from doudizhu.models.memory import keep_freed_memory
from doudizhu.support.distributed import rank, rank_size, ranks
from doudizhu.support.jit import Ints
from doudizhu.support.parallel import splitting_kernels, worker_count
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
    draw_weights: Floats
    entropy_bonus: float


class _CriticBatch(NamedTuple):
    inputs: Staged
    returns: Floats
    weights: Floats


class _Batch(NamedTuple):
    policy: _PolicyBatch
    critic: _CriticBatch
    beliefs: list[Tensor]
    """Empty if the model has none."""


def _joined(parts: Iterator[Any]) -> Iterator[_Batch]:
    return map(_Batch, parts, parts, parts)


class SelfPlay(Method[_Batch]):
    def __init__(self, model: CardModel, critic: Critic, config: SelfPlaySettings) -> None:
        self.model = self._model = model
        groups = model.parameter_groups() | {"critic": critic.parameter_group()}
        self.groups = {
            name: groups[name] for name in (*model.policies(), "critic", *model.belief_groups)
        }
        self.source = "its own games"
        self._critic, self._config = critic, config
        keep_freed_memory()
        self._compile_kernels()  # which must not count against `minutes`

    def batches(self, learner: Learner) -> Generator[_Batch, None, None]:
        config, evaluator, step = self._config, learner.evaluator, learner.steps
        rng = np.random.default_rng([config.seed, rank(), step])
        collector = RolloutCollector(self._model, self._critic, evaluator, config, step)

        def builders(rollout: Rollout) -> Iterator[Callable[[], Any]]:
            done = learner.share_done
            bonus = config.selfplay.first_entropy * (1 - done) + config.selfplay.last_entropy * done
            return self._builders(rollout, evaluator, config, bonus, rng)

        if not evaluator.is_gpu:  # whose cores are never idle, so nothing need overlap
            split = splitting_kernels(worker_count(config.workers))
            while True:
                yield from _joined(split(build)() for build in builders(collector.collect()))
        # The price of the overlap is that a batch is learned one round after its games were played.
        rollout = collector.collect()
        while True:
            rollout, parts = collector.collect_beside(builders(rollout))
            yield from _joined(iter(parts))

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
        for build in self._builders(rollout, evaluator, config, 0.0, np.random.default_rng(0)):
            build()

    def _builders(
        self,
        rollout: Rollout,
        evaluator: Evaluator,
        config: SelfPlaySettings,
        bonus: float,
        rng: np.random.Generator,
    ) -> Iterator[Callable[[], Any]]:
        """For each part of each batch of a round, a function that any thread may call to get it.

        Whole batches would be too few to keep the workers busy to the end of a round.
        """
        games, decisions, returns = rollout
        win, later_win = decisions["value"][:, 0], returns[:, 0]
        doubt = np.abs(later_win - win) + np.sqrt(win * (1 - win)) / 4
        steps, size = config.selfplay.steps_per_round, rank_size(config.batch_size)
        samples = [
            importance_samples(priorities, steps, size, rng)
            for priorities in (gradient_sizes(decisions, bonus), doubt)
        ]
        for acted, judged, belief_rng in zip(*samples, rng.spawn(steps), strict=True):
            yield partial(self._policy_batch, evaluator, rollout, acted, bonus)
            yield partial(self._critic_batch, evaluator, rollout, judged)
            yield partial(self._belief_batch, evaluator, games, size, belief_rng)

    def _critic_batch(self, evaluator: Evaluator, rollout: Rollout, sample: Sample) -> _CriticBatch:
        open_hands = self._critic.inputs(rollout.games.take(sample.indices).states)
        returns = rollout.returns[sample.indices]
        return _CriticBatch(evaluator.stage_padded(*open_hands), returns, sample.weights)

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
        return _PolicyBatch(inputs, candidates, owners, gains, *sample[1:], entropy_bonus)

    def _belief_batch(
        self, evaluator: Evaluator, games: GameBatch, batch_size: int, rng: np.random.Generator
    ) -> list[Tensor]:
        chosen = rng.integers(len(games), size=math.ceil(_BELIEF_SHARE * batch_size))
        return evaluator.stage(*self._model.belief_input(games.take(chosen).states))

    def _policy_terms(self, evaluator: Evaluator, batch: _PolicyBatch) -> dict[str, Tensor]:
        candidates, owners, gains, weights, draw_weights = map(evaluator.tensor, batch[1:6])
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
            divergences = taught.exp() * (taught - learned)
            terms[f"loss/{name}"] = (draw_weights[owners] * divergences).sum() / views
        return terms

    def _critic_terms(self, evaluator: Evaluator, batch: _CriticBatch) -> dict[str, Tensor]:
        cells, at_stake = map(evaluator.fetch, batch.inputs.tensors)
        padded = *evaluator.forward(self._critic, cells, at_stake), at_stake
        win_logit, score, at_stake = (one[: batch.inputs.rows] for one in padded)
        true_win, true_score = evaluator.tensor(batch.returns).unbind(dim=1)
        weights = evaluator.tensor(batch.weights)
        return {
            "loss/win": nn.functional.binary_cross_entropy_with_logits(
                win_logit, true_win, weights
            ),
            "loss/score": (weights * ((score - true_score) / at_stake).square()).mean(),
        }
