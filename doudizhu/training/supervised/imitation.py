"""Learning recorded moves, for any family: the turns to learn, the loss, and the held-out test."""

import itertools
from abc import abstractmethod
from collections.abc import Generator
from functools import partial
from typing import NamedTuple

import numpy as np
import torch

from doudizhu.accuracy.measure import accuracy_on_games
from doudizhu.accuracy.report import held_out_summary, held_out_table, percent
from doudizhu.accuracy.tally import Accuracy
from doudizhu.agents.network import NetworkAgent
from doudizhu.cards.shuffle import draw
from doudizhu.datasets.sampler import TurnSampler
from doudizhu.datasets.samples import ALL_SEATS, Games, Selection
from doudizhu.errors import DoudizhuError
from doudizhu.game.packed.batch import HAS_CHOICE, forced_moves
from doudizhu.game.seat import Seat
from doudizhu.models import ragged
from doudizhu.models.evaluator import Evaluator, Staged
from doudizhu.models.family import CardModel, Model
from doudizhu.support.distributed import rank_part
from doudizhu.support.jit import Ints
from doudizhu.support.parallel import map_ahead, worker_count
from doudizhu.support.progress import PlainConsole
from doudizhu.training.config import SupervisedSettings
from doudizhu.training.learner import HELD_OUT_LOSS, Batch, Learner, Method, StepLoss

_PREFETCH_THREADS = 4
_TEST_GAMES_PER_CHECK_GAME = 10
_LEAST_CHECK_GAMES = 20
_GAMES_COUNTED = 500  # to estimate the size of an epoch


class Imitation(Method[Batch]):
    def __init__(
        self, model: CardModel, games: Games, config: SupervisedSettings, test_games: int
    ) -> None:
        learned, held_out = games.split()
        self.model, self._config = model, config
        self._game_count = len(learned) + len(held_out)
        self.source = f"{'the chosen turns of ' * bool(config.players)}{self._game_count:,} games"
        self.epoch_size = self._count_choices(games, learned)
        least = 1 if config.test_games else _LEAST_CHECK_GAMES
        checked = held_out[: max(test_games // _TEST_GAMES_PER_CHECK_GAME, least)]
        self._tested, self._checked = games.take(held_out[:test_games]), games.take(checked)

    @abstractmethod
    def batch_at(self, evaluator: Evaluator, step: int) -> Batch:
        """This rank's part. It depends on the seed and the step alone: resuming needs no state."""

    def batches(self, learner: Learner) -> Generator[Batch, None, None]:
        """For a GPU, threads build batches ahead. On a CPU they would only slow the network."""
        build, steps = partial(self.batch_at, learner.evaluator), itertools.count(learner.steps)
        if learner.evaluator.device.type == "cpu":
            return (build(step) for step in steps)
        return map_ahead(build, steps, min(worker_count(self._config.workers), _PREFETCH_THREADS))

    def measure(self) -> tuple[dict[str, float], list[str]]:
        accuracy = self._accuracy(self.model, self._checked)
        if (loss := accuracy.mean("loss")) is None:
            return {}, []
        summary = held_out_summary(accuracy)
        scalars = {
            f"held_out_{column}/{role}": share
            for role, shares in summary.items()
            for column, share in shares.items()
            if share is not None
        }
        policy, kickers = (percent(accuracy.mean(name)) for name in ("action", "kickers"))
        phrases = [f"held-out loss {loss:.3f}", f"policy {policy}", f"kickers {kickers}"]
        return scalars | {HELD_OUT_LOSS: loss}, phrases

    def report(self, best: Model) -> dict[str, object]:
        accuracy, out = self._accuracy(best, self._tested), PlainConsole()
        out.print(f"\nAccuracy on {len(self._tested):,} held-out games", style="bold")
        out.print(held_out_table(accuracy))
        return {
            "games": self._game_count,
            "held_out_games_tested": len(self._tested),
            "accuracy": held_out_summary(accuracy),
            HELD_OUT_LOSS: accuracy.mean("loss"),
        }

    def _accuracy(self, model: Model, games: Games) -> Accuracy:
        assert isinstance(model, CardModel)
        selection, workers = selection_of(self._config), self._config.workers
        return accuracy_on_games(NetworkAgent(model), games, selection, workers)

    def _count_choices(self, games: Games, indices: Ints) -> int:
        """The selected turns with a choice in these games. Of many games, an estimate."""
        some = games.take(indices[:: len(indices) // _GAMES_COUNTED + 1])
        views = some.decisions(selection_of(self._config)).views
        choices = int(np.count_nonzero(forced_moves(views) == HAS_CHOICE))
        return choices and choices * len(indices) // len(some)


def selection_of(config: SupervisedSettings, *, skip_held_out: bool = False) -> Selection:
    seat = ALL_SEATS if config.role == "all" else int(Seat.parse(config.role))
    return Selection(seat, config.winners_only, skip_held_out)


def policy_sampler(games: Games, config: SupervisedSettings) -> TurnSampler:
    """Of the turns that a policy learns. Raises DoudizhuError if there are none."""
    sampler = TurnSampler(games, selection_of(config, skip_held_out=True), with_kickers=False)
    if sampler.is_empty:
        names = "role", "winners_only", "player", "min_rating", "max_rating"
        settings = [f"{name}={value}" for name in names if (value := getattr(config, name))]
        raise DoudizhuError(
            f"nothing to learn from: of {len(games):,} game(s), none outside the held-out tenth"
            f" has a choice to make with {', '.join(settings)}"
        )
    return sampler


class _OptionBatch(NamedTuple):
    inputs: Staged
    owners: Ints
    recorded: Ints
    """The options that were played. A move that the family does not offer teaches it nothing."""


class OptionImitation(Imitation[_OptionBatch]):
    """For the policy of any family. Its other networks, such as a critic, stay as they are."""

    def __init__(
        self, model: CardModel, games: Games, config: SupervisedSettings, test_games: int
    ) -> None:
        self._model, self._sampler = model, policy_sampler(games, config)
        super().__init__(model, games, config, test_games)
        self.groups = {name: model.parameter_groups()[name] for name in model.policies()}
        self.batch_at(Evaluator(model.device), 0)  # compiling must not count against `minutes`

    def batch_at(self, evaluator: Evaluator, step: int) -> _OptionBatch:
        key, part = draw(self._config.seed, step), rank_part(self._config.batch_size)
        turns = self._sampler.sample(key, part)
        inputs, owners, moves = self._model.options(turns.views)
        recorded = np.flatnonzero(moves(np.arange(len(owners))) == turns.moves["cards"][owners])
        return _OptionBatch(evaluator.stage_padded(*inputs), owners, recorded)

    def loss(self, evaluator: Evaluator, batch: _OptionBatch) -> StepLoss:
        owners, recorded = evaluator.tensor(batch.owners), evaluator.tensor(batch.recorded)
        views, errors = int(batch.owners[-1]) + 1, {}
        for name, policy in self._model.policies().items():
            logits = evaluator.forward_padded(policy, batch.inputs)
            errors[f"loss/{name}"] = -ragged.log_softmax(logits, owners, views)[recorded].sum()
        metrics = {name: one.detach() / max(len(recorded), 1) for name, one in errors.items()}
        return StepLoss(torch.stack([*errors.values()]).sum() / self._config.batch_size, metrics)
