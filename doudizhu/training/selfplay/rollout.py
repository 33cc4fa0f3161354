"""Collecting rollouts of self-play.

The environments come in groups. While the networks evaluate one group, threads step the others and
build their inputs, which is most of the work once the networks are on a GPU.
"""

from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from doudizhu.cards.shuffle import draw
from doudizhu.features.open_hands import open_hands_input
from doudizhu.game.packed.batch import copy_states, views_of
from doudizhu.game.packed.engine import LANDLORD, STATE
from doudizhu.game.scoring import points_at_stake
from doudizhu.models import ragged
from doudizhu.models.evaluator import Evaluator
from doudizhu.models.families.selfplay import Critic
from doudizhu.models.family import CardModel
from doudizhu.support.distributed import rank, rank_part
from doudizhu.support.jit import Ints, Rows
from doudizhu.support.sampling import Floats
from doudizhu.training.config import TrainConfig
from doudizhu.training.learner import Learner
from doudizhu.training.selfplay.decisions import DECISION, lambda_returns
from doudizhu.training.selfplay.environments import Environments
from doudizhu.training.selfplay.policy import StagedOptions, log_probabilities, staged_options

_GROUP_SIZE = 2048


class Rollout(NamedTuple):
    """One entry for each decision. The next rollout writes over the arrays."""

    states: Rows
    decisions: Rows
    returns: Floats


class _Observation(NamedTuple):
    """What the networks need of a group's games."""

    options: StagedOptions
    gumbel_noise: Floats
    """Added to the log-probabilities, it makes their argmax a sample."""
    open_hands: list[Tensor]


class _Group(NamedTuple):
    """Only one thread works on a group at a time."""

    places: slice
    environments: Environments
    model: CardModel
    evaluator: Evaluator

    def observe(self) -> _Observation:
        states = self.environments.states
        options = staged_options(self.evaluator, self.model, views_of(states))
        noise = self.environments.rng.gumbel(size=len(options.owners))
        return _Observation(options, noise, self.evaluator.stage(*open_hands_input(states)))

    def step(self, moves: Ints, states: Rows, decisions: Rows) -> _Observation:
        """Make the moves, keeping the `states` that they were made in."""
        copy_states(self.environments.states, np.arange(len(moves)), states)
        decisions["is_landlord"] = states["visible"]["seat"] == LANDLORD
        decisions["at_stake"] = points_at_stake(states["visible"]["bombs"])
        decisions["final_score"] = self.environments.step(moves)
        return self.observe()


class RolloutCollector:
    """Plays this rank's environments. The games do not depend on the number of threads."""

    def __init__(
        self,
        model: CardModel,
        critic: Critic,
        learner: Learner,
        config: TrainConfig,
        pool: Executor,
    ) -> None:
        settings = config.selfplay
        self._model, self._critic, self._evaluator = model, critic, learner.evaluator
        self._pool, self._gae_lambda = pool, settings.gae_lambda
        count = max(len(rank_part(settings.tables)), 1)
        self._states = np.zeros((settings.horizon, count), STATE)
        self._decisions = np.zeros((settings.horizon, count), DECISION)
        # A rollout ends fewer games than it has decisions, so a resumed run goes on to new deals.
        first_deal = learner.steps * settings.horizon * settings.tables
        self._groups = []
        for start in range(0, count, _GROUP_SIZE):
            stop, seed = min(start + _GROUP_SIZE, count), draw(draw(config.seed, rank()), start)
            environments = Environments(stop - start, seed, first_deal, settings.auction_share)
            self._groups.append(_Group(slice(start, stop), environments, model, self._evaluator))
        self._observations = [pool.submit(group.observe) for group in self._groups]

    @torch.no_grad()
    def collect(self) -> Rollout:
        for states, decisions in zip(self._states, self._decisions, strict=True):
            for number, group in enumerate(self._groups):
                theirs = decisions[group.places]
                moves = self._decide(self._observations[number].result(), theirs)
                self._observations[number] = self._pool.submit(
                    group.step, moves, states[group.places], theirs
                )
        last_values = torch.cat([self._values(last.result()) for last in self._observations])
        returns = lambda_returns(self._decisions, last_values.cpu().numpy(), self._gae_lambda)
        return Rollout(self._states.ravel(), self._decisions.ravel(), returns.reshape(-1, 2))

    def _decide(self, observation: _Observation, decisions: Rows) -> Ints:
        """Sample a move for each game, and store the networks' outputs in `decisions`."""
        options, values = observation.options, self._values(observation)
        on_device = log_probabilities(self._evaluator, self._model, options)
        log_chances = on_device.nan_to_num().cpu().numpy()
        chosen = ragged.argmax(log_chances + observation.gumbel_noise, options.owners)
        decisions["choice"] = chosen - options.starts
        decisions["log_probability"] = log_chances[chosen]
        decisions["entropy"] = np.bincount(options.owners, -np.exp(log_chances) * log_chances)
        decisions["value"] = values.cpu().numpy()
        return options.moves(chosen)

    def _values(self, observation: _Observation) -> Tensor:
        return self._evaluator.forward(self._critic.values, *observation.open_hands)
