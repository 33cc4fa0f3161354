"""Learning the moves of recorded games."""

from collections.abc import Callable, Generator

import torch
from rich.console import Console
from torch import Tensor, nn

from doudizhu.models.evaluator import Evaluator
from doudizhu.models.families.deeprocket import DeepRocket
from doudizhu.models.family import Model
from doudizhu.support.jit import Rows
from doudizhu.training.config import TrainConfig
from doudizhu.training.learner import Learner, StepLoss
from doudizhu.training.method import Method
from doudizhu.training.supervised.accuracy import Accuracy, measure_accuracy, percent
from doudizhu.training.supervised.batches import Batch, Batches, selection_of

_TEST_GAMES_PER_CHECK_GAME = 10


class Supervised(Method[Batch]):
    def __init__(
        self, model: DeepRocket, games: Rows, config: TrainConfig, test_games: int
    ) -> None:
        self.model = self._model = model
        self.groups = model.parameter_groups()
        self.source = f"{len(games):,} games"
        self._batches = Batches(games, config, Evaluator(model.device))
        first = self._batches.at(0)  # compiling the kernels must not count against `minutes`
        model.kicker.requires_grad_(first.kicker is not None)
        self._games, self._config, self._test_games = games, config, test_games
        self._logits: dict[str, Callable[..., Tensor]] = {
            "policy": model.action_logits,
            "kicker": model.kicker_logits,
        }

    def batches(self, learner: Learner) -> Generator[Batch, None, None]:
        return self._batches.starting_at(learner.steps)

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

    def measure(self) -> tuple[dict[str, float], list[str]]:
        accuracy = self._accuracy(
            self._model, max(self._test_games // _TEST_GAMES_PER_CHECK_GAME, 1)
        )
        scalars = {
            f"held_out_{column}/{role}": share
            for role, shares in accuracy.summary().items()
            for column, share in shares.items()
            if share is not None
        }
        policy, kicker = (accuracy.share(f"{name}_with_choice") for name in ("policy", "kicker"))
        return scalars, [f"policy {percent(policy)}", f"kickers {percent(kicker)}"]

    def report(self, best: Model) -> dict[str, object]:
        assert isinstance(best, DeepRocket)
        accuracy = self._accuracy(best, self._test_games)
        out = Console(highlight=False)
        out.print(f"\nAccuracy on {accuracy.games:,} held-out games", style="bold")
        out.print(accuracy.table())
        return {
            "games": len(self._games),
            "held_out_games_tested": accuracy.games,
            "accuracy": accuracy.summary(),
        }

    def _accuracy(self, model: DeepRocket, limit: int) -> Accuracy:
        return measure_accuracy(
            model, self._games, selection_of(self._config), limit, self._config.workers
        )
