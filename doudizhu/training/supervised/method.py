"""Teaching recorded moves to the paper's two networks."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from doudizhu.models.evaluator import Evaluator
from doudizhu.models.families.deeprocket import DeepRocket
from doudizhu.training.config import TrainConfig
from doudizhu.training.learner import StepLoss
from doudizhu.training.supervised.batches import Batch, Batches
from doudizhu.training.supervised.imitation import Imitation
from doudizhu.training.supervised.samples import Games


class Supervised(Imitation[Batch]):
    def __init__(
        self, model: DeepRocket, games: Games, config: TrainConfig, test_games: int
    ) -> None:
        self._batches = Batches(games, config, Evaluator(model.device))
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
