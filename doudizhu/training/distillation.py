"""Distillation: a student of any family proposes moves, and a self-play policy rates them.

Recorded games show only the teacher's choice. Here the student also learns how much worse each of
its own moves is, and it learns mostly from the decisions in which the two disagree.
"""

from collections.abc import Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple, Self

import numpy as np
import torch

from doudizhu.game.packed.batch import LegalMoves
from doudizhu.game.view import ViewBatch
from doudizhu.models import ragged
from doudizhu.models.evaluator import Evaluator, Staged
from doudizhu.models.families.selfplay import SelfPlayModel
from doudizhu.models.family import CardModel, DrawnOptions
from doudizhu.models.memory import keep_freed_memory
from doudizhu.support.distributed import rank, rank_size, ranks
from doudizhu.support.jit import Ints, Rows
from doudizhu.support.parallel import splitting_kernels, worker_count
from doudizhu.support.sampling import Floats
from doudizhu.training.config import DistillationSettings
from doudizhu.training.learner import Learner, Method, StepLoss
from doudizhu.training.selfplay.decisions import draw_candidates, importance_samples
from doudizhu.training.selfplay.environments import Environments, environment_groups

_GAMES_PER_SAMPLE = 2
_MOST_REGRET = 10.0  # in logits; the teacher has not learned to tell worse moves apart


class _Decisions(NamedTuple):
    views: Rows
    priorities: Floats
    counts: Ints
    """Of each one's candidates, which lie end to end in the other fields."""
    places: Ints
    regrets: Floats

    @classmethod
    def joined(cls, parts: Iterable[Self]) -> Self:
        fields = zip(*parts, strict=True)
        # Without the dtype, numpy would drop the padding of the views.
        return cls(*(np.concatenate(arrays, dtype=arrays[0].dtype) for arrays in fields))


class _Batch(NamedTuple):
    inputs: Staged
    candidates: Ints
    """Their indices among the options."""
    owners: Ints
    regrets: Floats
    """How far each one's logit is below the best, by the teacher."""
    weights: Floats


class Distillation(Method[_Batch]):
    def __init__(
        self, model: CardModel, teacher: SelfPlayModel, config: DistillationSettings
    ) -> None:
        self.model = self._model = model
        self.groups = {name: model.parameter_groups()[name] for name in model.policies()}
        self.source = f"the policy of {config.teacher}"
        self._teacher, self._config = teacher, config
        keep_freed_memory()
        # Compiling the kernels must not count against `minutes`.
        next(self._batches(Evaluator(model.device), size=1, step=0))

    def batches(self, learner: Learner) -> Generator[_Batch, None, None]:
        return self._batches(learner.evaluator, rank_size(self._config.batch_size), learner.steps)

    def loss(self, evaluator: Evaluator, batch: _Batch) -> StepLoss:
        """The divergence both ways. One counts a mistake by its cost; the other finds new moves."""
        candidates, owners, regrets, weights = map(evaluator.tensor, batch[1:])
        views, terms = len(weights), {}
        taught = ragged.log_softmax(-regrets, owners, views)
        for name, policy in self._model.policies().items():
            logits = evaluator.forward_padded(policy, batch.inputs).index_select(0, candidates)
            learned = ragged.log_softmax(logits, owners, views)
            divergences = (learned.exp() - taught.exp()) * (learned - taught)
            terms[f"loss/{name}"] = (weights[owners] * divergences).sum() / views
        loss = torch.stack([*terms.values()]).sum() / ranks()
        return StepLoss(loss, {name: term.detach() for name, term in terms.items()})

    def _batches(self, evaluator: Evaluator, size: int, step: int) -> Generator[_Batch, None, None]:
        """Each samples `size` of the decisions of one turn in all games."""
        config, count = self._config, _GAMES_PER_SAMPLE * size
        rng, workers = (
            np.random.default_rng([config.seed, rank(), step]),
            worker_count(config.workers),
        )
        # A step ends fewer games than there are, so a resumed run goes on to new deals.
        _, groups = zip(
            *environment_groups(count, step * count, config, evaluator.is_gpu), strict=True
        )
        split = splitting_kernels(workers)
        with ThreadPoolExecutor(workers) as pool:
            while True:
                turns = pool.map(split(partial(self._play_turn, evaluator)), groups)
                yield split(self._batch)(_Decisions.joined(turns), evaluator, size, rng)

    def _play_turn(self, evaluator: Evaluator, games: Environments) -> _Decisions:
        """Make the move that both like best in each game."""
        views = games.batch.views()
        candidates = draw_candidates(self._model, views, evaluator, games.rng)
        places, owners, cards, logits = candidates
        regrets = self._regrets(views, candidates, evaluator)
        games.step(cards[ragged.argmax(logits - regrets, owners)])
        priorities = gradient_sizes(logits, regrets, owners)
        return _Decisions(views.rows, priorities, np.bincount(owners), places, regrets)

    def _batch(
        self, decisions: _Decisions, evaluator: Evaluator, size: int, rng: np.random.Generator
    ) -> _Batch:
        views, priorities, counts, places, regrets = decisions
        ((chosen, weights, _),) = importance_samples(priorities, 1, size, rng)
        kept, owners = ragged.entries_of(chosen, np.repeat(np.arange(len(views)), counts))
        options, among = self._model.options_holding(
            ViewBatch(views).take(chosen), places[kept], owners
        )
        inputs = evaluator.stage_padded(*options.inputs)
        return _Batch(inputs, among, owners, regrets[kept], weights)

    def _regrets(self, views: ViewBatch, candidates: DrawnOptions, evaluator: Evaluator) -> Floats:
        owners = candidates.owners
        moves = LegalMoves.made_of(views, candidates.cards, owners)
        logits = self._teacher.shortlist_logits(views, moves, evaluator)
        regrets: Floats = logits[ragged.argmax(logits, owners)][owners] - logits
        return regrets.clip(max=_MOST_REGRET)


def gradient_sizes(logits: Floats, regrets: Floats, owners: Ints) -> Floats:
    """Of each decision's loss, with respect to its logits."""
    learned, taught = (ragged.log_softmax_of_array(one, owners) for one in (logits, -regrets))
    chances, log_ratios = np.exp(learned), learned - taught
    excess = log_ratios - np.bincount(owners, chances * log_ratios)[owners]
    sizes: Floats = np.sqrt(np.bincount(owners, (chances * (excess + 1) - np.exp(taught)) ** 2))
    return sizes
