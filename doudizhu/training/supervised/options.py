"""Teaching recorded moves to the policy of any family, through its options.

Its other networks, such as a critic, stay as they are.
"""

from typing import NamedTuple

import numpy as np
import torch

from doudizhu.cards.shuffle import draw
from doudizhu.models import ragged
from doudizhu.models.evaluator import Evaluator, Staged
from doudizhu.models.family import CardModel
from doudizhu.support.distributed import rank_part
from doudizhu.support.jit import Ints
from doudizhu.training.config import TrainConfig
from doudizhu.training.learner import StepLoss
from doudizhu.training.supervised.imitation import Imitation, policy_sampler
from doudizhu.training.supervised.samples import Games


class _Batch(NamedTuple):
    inputs: Staged
    owners: Ints
    recorded: Ints
    """The options that were played. A move that the family does not offer teaches it nothing."""


class OptionImitation(Imitation[_Batch]):
    def __init__(
        self, model: CardModel, games: Games, config: TrainConfig, test_games: int
    ) -> None:
        self._model, self._sampler = model, policy_sampler(games, config)
        super().__init__(model, games, config, test_games)
        self.groups = {name: model.parameter_groups()[name] for name in model.policies()}
        self.batch_at(Evaluator(model.device), 0)  # compiling must not count against `minutes`

    def batch_at(self, evaluator: Evaluator, step: int) -> _Batch:
        key, part = draw(self._config.seed, step), rank_part(self._config.batch_size)
        turns = self._sampler.sample(key, part)
        inputs, owners, moves = self._model.options(turns.views)
        recorded = np.flatnonzero(moves(np.arange(len(owners))) == turns.moves["cards"][owners])
        return _Batch(evaluator.stage_padded(*inputs), owners, recorded)

    def loss(self, evaluator: Evaluator, batch: _Batch) -> StepLoss:
        owners, recorded = evaluator.tensor(batch.owners), evaluator.tensor(batch.recorded)
        views, errors = int(batch.owners[-1]) + 1, {}
        for name, policy in self._model.policies().items():
            logits = evaluator.forward_padded(policy, batch.inputs)
            errors[f"loss/{name}"] = -ragged.log_softmax(logits, owners, views)[recorded].sum()
        metrics = {name: one.detach() / max(len(recorded), 1) for name, one in errors.items()}
        return StepLoss(torch.stack([*errors.values()]).sum() / self._config.batch_size, metrics)
