"""Teaching recorded moves to the policy of any family, through its options.

Its other networks, such as a critic, stay as they are.
"""

from typing import NamedTuple

import numpy as np

from doudizhu.cards.shuffle import draw
from doudizhu.models.evaluator import Evaluator
from doudizhu.models.family import CardModel
from doudizhu.support.distributed import rank_part
from doudizhu.support.jit import Ints
from doudizhu.training.config import TrainConfig
from doudizhu.training.learner import StepLoss
from doudizhu.training.selfplay.policy import StagedOptions, log_probabilities, staged_options
from doudizhu.training.supervised.imitation import Imitation, policy_sampler
from doudizhu.training.supervised.samples import Games


class _Batch(NamedTuple):
    options: StagedOptions
    recorded: Ints
    """The options that were played. A move that the family does not offer teaches it nothing."""


class OptionImitation(Imitation[_Batch]):
    def __init__(
        self, model: CardModel, games: Games, config: TrainConfig, test_games: int
    ) -> None:
        self._model, self._sampler = model, policy_sampler(games, config)
        super().__init__(model, games, config, test_games)
        self.groups = {"policy": model.parameter_groups()["policy"]}
        self.batch_at(Evaluator(model.device), 0)  # compiling must not count against `minutes`

    def batch_at(self, evaluator: Evaluator, step: int) -> _Batch:
        key, part = draw(self._config.seed, step), rank_part(self._config.batch_size)
        turns = self._sampler.sample(key, part)
        options = staged_options(evaluator, self._model, turns.views)
        cards = options.moves(np.arange(len(options.owners)))
        return _Batch(options, np.flatnonzero(cards == turns.moves["cards"][options.owners]))

    def loss(self, evaluator: Evaluator, batch: _Batch) -> StepLoss:
        log_chances = log_probabilities(evaluator, self._model, batch.options)
        errors = -log_chances[evaluator.tensor(batch.recorded)]
        metrics = {"loss/policy": errors.detach().sum() / max(len(batch.recorded), 1)}
        return StepLoss(errors.sum() / self._config.batch_size, metrics)
