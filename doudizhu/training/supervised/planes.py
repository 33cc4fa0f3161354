"""Teaching recorded moves to the paper's two networks, from planes that are built in place."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from doudizhu.cards.shuffle import draw
from doudizhu.datasets.sampler import BLOCK, TurnSampler
from doudizhu.datasets.samples import Decisions, Games
from doudizhu.features.policy import POLICY_INPUT_SHAPES, PolicyInput, encode_policy_input
from doudizhu.features.ratings import rating_input
from doudizhu.models.evaluator import Evaluator
from doudizhu.models.families.deeprocket import DeepRocket
from doudizhu.support.distributed import rank_part
from doudizhu.support.jit import Rows
from doudizhu.support.sampling import Floats
from doudizhu.training.config import SupervisedSettings
from doudizhu.training.learner import StepLoss
from doudizhu.training.supervised.imitation import Imitation, policy_sampler, selection_of

_UNRATED_ONE_IN = 6


class Samples(NamedTuple):
    inputs: list[Tensor]
    labels: Tensor


class Batch(NamedTuple):
    policy: Samples
    kicker: Samples | None
    """None if the games have no kickers at all, or a rule chooses them."""


class Batches:
    """Each step's batch, a function of the seed and the step alone: resuming needs no state."""

    def __init__(
        self,
        games: Games,
        config: SupervisedSettings,
        evaluator: Evaluator,
        knots: tuple[float, ...] = (),
    ) -> None:
        self._config, self._evaluator, self._knots = config, evaluator, knots
        self._policy = policy_sampler(games, config)
        selection = selection_of(config, skip_held_out=True)
        self._kicker = TurnSampler(games, selection, with_kickers=True)

    def at(self, step: int) -> Batch:
        """This rank's part of it."""
        key, part = draw(self._config.seed, step), rank_part(self._config.batch_size)
        policy = self._policy_samples(draw(key, 0), part)
        if self._kicker.is_empty or self._config.model.kickers == "rule":
            return Batch(policy, None)
        places = range(self._config.kicker_batch_size)
        turns = self._kicker.sample(draw(key, 1), places)
        inputs, outputs, owners = turns.kicker_samples()
        arrays = *inputs, *rating_input(_shown_ratings(turns, key)[owners], self._knots), outputs
        part = rank_part(len(places))
        return Batch(policy, self._samples(*(array[part.start : part.stop] for array in arrays)))

    def _policy_samples(self, key: int, places: range) -> Samples:
        """A block at a time, so that its games, views and planes stay in the CPU's cache."""
        inputs = [self._evaluator.stage_bytes(len(places), *shape) for shape in POLICY_INPUT_SHAPES]
        arrays, actions = [tensor.numpy() for tensor in inputs], np.empty(len(places), np.int64)
        ratings = np.empty(len(places))
        for first in range(0, len(places), BLOCK):
            block = slice(first, first + BLOCK)
            turns, ours = (
                self._policy.sample(key, places[block]),
                [array[block] for array in arrays],
            )
            for array in ours:
                array.fill(0)
            encode_policy_input(turns.views, PolicyInput(*ours))
            actions[block], ratings[block] = turns.actions, _shown_ratings(turns, key)
        *rating, labels = self._evaluator.stage(*rating_input(ratings, self._knots), actions)
        return Samples(inputs + rating, labels)

    def _samples(self, *arrays: Rows) -> Samples:
        *inputs, labels = self._evaluator.stage(*arrays)
        return Samples(inputs, labels)


def _shown_ratings(turns: Decisions, key: int) -> Floats:
    """Some are hidden, so that an unknown rating comes to mean all the players together."""
    return np.where(
        turns.games % _UNRATED_ONE_IN == key % _UNRATED_ONE_IN, np.nan, turns.views.ratings
    )


class Supervised(Imitation[Batch]):
    def __init__(
        self, model: DeepRocket, games: Games, config: SupervisedSettings, test_games: int
    ) -> None:
        self._batches = Batches(games, config, Evaluator(model.device), model.ratings)
        super().__init__(model, games, config, test_games)
        self.groups = model.parameter_groups()
        first = self._batches.at(0)  # compiling the kernels must not count against `minutes`
        model.kicker.requires_grad_(first.kicker is not None)
        self._logits: dict[str, Callable[..., Tensor]] = {
            "policy": model.action_logits,
            "kicker": model.kicker_logits,
        }

    def batch_at(self, evaluator: Evaluator, step: int) -> Batch:
        return self._batches.at(step)

    def loss(self, evaluator: Evaluator, batch: Batch) -> StepLoss:
        losses, metrics = [], {}
        for name, samples, size in (
            ("policy", batch.policy, self._config.batch_size),
            ("kicker", batch.kicker, self._config.kicker_batch_size),
        ):
            if samples is not None:
                logits = evaluator.forward(self._logits[name], *samples.inputs)
                labels = evaluator.fetch(samples.labels)
                errors = nn.functional.cross_entropy(logits, labels, reduction="none")
                losses.append(errors.sum() / size)
                metrics[f"loss/{name}"] = errors.detach().mean()
                metrics[f"accuracy/{name}"] = (logits.argmax(dim=1) == labels).float().mean()
        return StepLoss(torch.stack(losses).sum(), metrics)
