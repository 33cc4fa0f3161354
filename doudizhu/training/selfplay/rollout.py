"""Playing rounds of self-play.

The tables come in groups. While the networks judge one group, threads move the others on and draw
their inputs, which is most of the work once the networks are on a GPU.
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
from doudizhu.models.families.selfplay import Critic
from doudizhu.support.distributed import my_part, rank
from doudizhu.support.jit import Ints, Rows
from doudizhu.support.sampling import Floats
from doudizhu.training.config import TrainConfig
from doudizhu.training.learner import Learner
from doudizhu.training.selfplay.actors import (
    Actor,
    StagedOptions,
    log_probabilities,
    staged_options,
)
from doudizhu.training.selfplay.decisions import DECISION, lambda_returns
from doudizhu.training.selfplay.environments import Tables

_GROUP_TABLES = 2048


class Round(NamedTuple):
    """One entry for each decision. The next round writes over the arrays."""

    states: Rows
    decisions: Rows
    returns: Floats


class _Sight(NamedTuple):
    """What the networks need of a group's tables."""

    options: StagedOptions
    noise: Floats
    """Added to the log-probabilities, it makes their argmax a sample."""
    open_hands: list[Tensor]


class _Group:
    """Only one thread works on a group at a time."""

    def __init__(self, places: slice, tables: Tables, actor: Actor, learner: Learner) -> None:
        self.places = places
        self._tables, self._actor, self._learner = tables, actor, learner

    def look(self) -> _Sight:
        options = staged_options(self._learner, self._actor, views_of(self._tables.states))
        noise = self._tables.rng.gumbel(size=len(options.owners))
        return _Sight(options, noise, self._learner.stage(*open_hands_input(self._tables.states)))

    def play(self, moves: Ints, states: Rows, decisions: Rows) -> _Sight:
        """Make the moves, keeping the `states` that they were made in, and look again."""
        copy_states(self._tables.states, np.arange(len(moves)), states)
        decisions["is_landlord"] = states["visible"]["seat"] == LANDLORD
        decisions["at_stake"] = points_at_stake(states["visible"]["bombs"])
        decisions["final_score"] = self._tables.play(moves)
        return self.look()


class Rounds:
    """This rank's tables. The games do not depend on the number of threads."""

    def __init__(
        self, actor: Actor, critic: Critic, learner: Learner, config: TrainConfig, pool: Executor
    ) -> None:
        settings = config.selfplay
        self._actor, self._critic, self._learner, self._pool = actor, critic, learner, pool
        self._trace = settings.trace
        count = max(len(my_part(settings.tables)), 1)
        self._states = np.zeros((settings.horizon, count), STATE)
        self._decisions = np.zeros((settings.horizon, count), DECISION)
        # A round ends fewer games than it has decisions, so a resumed run goes on to new deals.
        first_deal = learner.steps * settings.horizon * settings.tables
        self._groups = []
        for start in range(0, count, _GROUP_TABLES):
            stop, seed = min(start + _GROUP_TABLES, count), draw(draw(config.seed, rank()), start)
            tables = Tables(stop - start, seed, first_deal, settings.auction_share)
            self._groups.append(_Group(slice(start, stop), tables, actor, learner))
        self._sights = [pool.submit(group.look) for group in self._groups]

    @torch.no_grad()
    def play(self) -> Round:
        for states, decisions in zip(self._states, self._decisions, strict=True):
            for number, group in enumerate(self._groups):
                theirs = decisions[group.places]
                moves = self._decide(self._sights[number].result(), theirs)
                self._sights[number] = self._pool.submit(
                    group.play, moves, states[group.places], theirs
                )
        last_values = torch.cat([self._values(sight.result()) for sight in self._sights])
        returns = lambda_returns(self._decisions, last_values.cpu().numpy(), self._trace)
        return Round(self._states.ravel(), self._decisions.ravel(), returns.reshape(-1, 2))

    def _decide(self, sight: _Sight, decisions: Rows) -> Ints:
        """Sample a move for each table, and write down what the networks thought."""
        owners, values = sight.options.owners, self._values(sight)
        opinions = log_probabilities(self._learner, self._actor, sight.options)
        log_chances = opinions.nan_to_num().cpu().numpy()
        chosen = ragged.argmax(log_chances + sight.noise, owners)
        decisions["choice"] = chosen - sight.options.starts
        decisions["log_probability"] = log_chances[chosen]
        decisions["entropy"] = np.bincount(owners, -np.exp(log_chances) * log_chances)
        decisions["value"] = values.cpu().numpy()
        return sight.options.moves(chosen)

    def _values(self, sight: _Sight) -> Tensor:
        win_logit, score = self._learner.forward(self._critic, *sight.open_hands)
        return torch.stack([win_logit.sigmoid(), score], dim=1)
