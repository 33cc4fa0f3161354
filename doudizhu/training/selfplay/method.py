"""Self-play by PPO (Schulman et al., 2017), with one policy in all three seats.

The critic sees all hands and values the game for the landlord, so the turns of all seats form one
trajectory; a peasant's advantage is the landlord's, negated.

Most decisions are obvious or come when the game is already decided, and their gradient is next to
nothing. So each network learns from a fraction of a round, drawn by the size of its gradient.
"""

import math
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from doudizhu.features.open_hands import open_hands_input
from doudizhu.game.packed.batch import copy_states, views_of
from doudizhu.models import ragged
from doudizhu.models.families.deeprocket import DeepRocket
from doudizhu.models.families.selfplay import Critic, SelfPlayModel
from doudizhu.support.distributed import my_part, rank, ranks
from doudizhu.support.jit import Ints, Rows
from doudizhu.support.parallel import map_ahead, worker_count
from doudizhu.support.sampling import Floats
from doudizhu.training.config import TrainConfig
from doudizhu.training.learner import Learner
from doudizhu.training.method import Lesson, Method
from doudizhu.training.selfplay.actors import (
    ActionActor,
    MoveActor,
    StagedOptions,
    log_probabilities,
    staged_options,
)
from doudizhu.training.selfplay.belief_loss import guessing_loss, line_ups
from doudizhu.training.selfplay.decisions import Draw, draw_batches
from doudizhu.training.selfplay.environments import Tables
from doudizhu.training.selfplay.rollout import Round, Rounds

_CLIP = 0.2
_NEGATIVE_CLIP = 3.0  # bounds the push against a move that has become much likelier
_GUESSER_SHARE = 0.25  # of the batch size


class _Batch(NamedTuple):
    """The decisions that each network learns from in one step, and their inputs."""

    acted: Draw
    options: StagedOptions
    valued: Draw
    open_hands: list[Tensor]
    line_ups: list[Tensor]


class SelfPlay(Method):
    def __init__(
        self, model: SelfPlayModel | DeepRocket, critic: Critic, config: TrainConfig
    ) -> None:
        self.model = model
        self.networks = {"policy": model.policy, "critic": critic}
        if isinstance(model, SelfPlayModel):
            self.networks["guesser"] = model.guesser
        self.source = "its own games"
        self._actor = MoveActor(model) if isinstance(model, SelfPlayModel) else ActionActor(model)
        self._critic, self._config = critic, config
        self._compile_kernels()  # which must not count against `minutes`

    def lessons(self, learner: Learner) -> Generator[Lesson, None, None]:
        # On a CPU, more threads would only slow the networks.
        threads = 1 if learner.device.type == "cpu" else worker_count(self._config.workers)
        rng = np.random.default_rng([self._config.seed, rank(), learner.steps])
        with ThreadPoolExecutor(threads) as pool:
            rounds = Rounds(self._actor, self._critic, learner, self._config, pool)
            while True:
                yield from self._learn_round(learner, rounds.play(), threads, rng)

    def _compile_kernels(self) -> None:
        tables = Tables(1, self._config.seed, 0, auction_share=1.0)
        open_hands_input(_states_at(tables.states, np.arange(1)))
        if "guesser" in self.networks:
            line_ups(tables.states, tables.rng)
        options = self._actor.options(views_of(tables.states))
        tables.play(options.moves(ragged.argmax(np.zeros(len(options.owners)), options.owners)))

    def _learn_round(
        self, learner: Learner, played: Round, threads: int, rng: np.random.Generator
    ) -> Generator[Lesson, None, None]:
        settings, done = self._config.selfplay, learner.share_done
        bonus = settings.first_entropy * (1 - done) + settings.last_entropy * done
        states, decisions, returns = played
        win_gain, score_gain = (returns - decisions["value"]).T
        gain = (1 - settings.score_weight) * 2 * win_gain + settings.score_weight * score_gain / 2
        advantages = np.where(decisions["is_landlord"], gain, -gain) / (gain.std() + 1e-8)

        doubt = 1 - np.exp(decisions["log_probability"])
        policy_pull = np.abs(advantages) * doubt + bonus * decisions["entropy"]
        critic_pull = np.hypot(win_gain, score_gain / decisions["at_stake"] / 2)
        steps, size = settings.steps_per_round, max(len(my_part(self._config.batch_size)), 1)
        draws = [draw_batches(pull, steps, size, rng) for pull in (policy_pull, critic_pull)]
        plans = zip(*draws, rng.spawn(steps), strict=True)

        def prepare(plan: tuple[Draw, Draw, np.random.Generator]) -> _Batch:
            return self._batch(learner, states, *plan)

        for batch in map(prepare, plans) if threads == 1 else map_ahead(prepare, plans, threads):
            acted, valued = batch.acted.indices, batch.valued.indices
            policy = self._policy_terms(learner, batch, decisions.take(acted), advantages[acted])
            critic = self._critic_terms(learner, batch, returns[valued])
            means = _means(learner, policy, batch.acted) | _means(learner, critic, batch.valued)
            loss = means["loss/policy"] - bonus * means["policy/entropy"]
            loss = loss + means["loss/win"] + means["loss/score"] / 4
            if "guesser" in self.networks:
                logits = learner.forward(self.networks["guesser"], *batch.line_ups)
                means["loss/guess"] = guessing_loss(logits)
                loss = loss + means["loss/guess"]
            yield Lesson(loss / ranks(), {name: mean.detach() for name, mean in means.items()})

    def _batch(
        self, learner: Learner, states: Rows, acted: Draw, valued: Draw, rng: np.random.Generator
    ) -> _Batch:
        options = staged_options(learner, self._actor, views_of(states, acted.indices))
        open_hands = learner.stage(*open_hands_input(_states_at(states, valued.indices)))
        if "guesser" not in self.networks:
            return _Batch(acted, options, valued, open_hands, [])
        guessed = rng.integers(len(states), size=math.ceil(_GUESSER_SHARE * len(acted.indices)))
        guesses = learner.stage(*line_ups(_states_at(states, guessed), rng))
        return _Batch(acted, options, valued, open_hands, guesses)

    def _policy_terms(
        self, learner: Learner, batch: _Batch, decisions: Rows, advantages: Floats
    ) -> dict[str, Tensor]:
        log_chances = log_probabilities(learner, self._actor, batch.options)
        chosen = learner.tensor(batch.options.starts + decisions["choice"])
        log_ratio = log_chances[chosen] - learner.tensor(decisions["log_probability"])
        ratio, advantage = log_ratio.exp(), learner.tensor(advantages)
        gain = torch.min(
            ratio.clamp(max=_NEGATIVE_CLIP) * advantage,
            ratio.clamp(1 - _CLIP, 1 + _CLIP) * advantage,
        )
        surprises = -log_chances.exp() * log_chances
        return {
            "policy/entropy": torch.zeros_like(gain).index_add(
                0, learner.tensor(batch.options.owners), surprises
            ),
            "policy/kl": ratio - 1 - log_ratio,
            "loss/policy": -gain,
        }

    def _critic_terms(self, learner: Learner, batch: _Batch, returns: Floats) -> dict[str, Tensor]:
        cells, at_stake = map(learner.fetch, batch.open_hands)
        win_logit, score = learner.forward(self._critic, cells, at_stake)
        true_win, true_score = learner.tensor(returns).unbind(dim=1)
        return {
            "loss/win": nn.functional.binary_cross_entropy_with_logits(
                win_logit, true_win, reduction="none"
            ),
            "loss/score": ((score - true_score) / at_stake).square(),
        }


def _states_at(states: Rows, indices: Ints) -> Rows:
    copies = np.empty(len(indices), states.dtype)
    copy_states(states, indices, copies)
    return copies


def _means(learner: Learner, terms: dict[str, Tensor], drawn: Draw) -> dict[str, Tensor]:
    weights = learner.tensor(drawn.weights)
    return {name: (term * weights).mean() for name, term in terms.items()}
