"""Collecting rollouts of self-play. Each group of environments has a thread of its own."""

from typing import NamedTuple

import numpy as np

from doudizhu.agents.bots.rule_bot import RuleBot
from doudizhu.cards.shuffle import draw
from doudizhu.game.packed.batch import GameBatch, LegalMoves
from doudizhu.game.packed.engine import LANDLORD, STATE
from doudizhu.models import ragged
from doudizhu.models.evaluator import Evaluator
from doudizhu.models.families.selfplay import Critic
from doudizhu.models.family import CardModel
from doudizhu.roster.loading import load_bidder
from doudizhu.support.distributed import rank, rank_size
from doudizhu.support.jit import Ints, Rows
from doudizhu.support.parallel import map_ahead, worker_count
from doudizhu.support.sampling import Floats
from doudizhu.training.config import SelfPlaySettings
from doudizhu.training.selfplay.decisions import (
    DECISION,
    any_options,
    draw_candidates,
    lambda_returns,
)
from doudizhu.training.selfplay.environments import BY_RULES, NOISY, Environments

_GROUPS, _LEAST_GROUP = 8, 256
_TEMPERATURE = 0.5  # of play; the policy's own chances are kept soft, so that more moves learn
_NOISY_TEMPERATURE, _NOISY_SHARE = 2.0, 0.1  # the share of a noisy seat's moves that are random


class Rollout(NamedTuple):
    """One entry for each decision. The next rollout writes over the arrays."""

    games: GameBatch
    decisions: Rows
    returns: Floats


class RolloutCollector:
    """Plays this rank's environments. The games do not depend on the number of threads."""

    def __init__(
        self,
        model: CardModel,
        critic: Critic,
        evaluator: Evaluator,
        config: SelfPlaySettings,
        step: int,
    ) -> None:
        self._model, self._critic, self._evaluator = model, critic, evaluator
        self._settings = settings = config.selfplay
        self._workers = worker_count(config.workers)
        count = rank_size(settings.tables)
        self._states = np.zeros((settings.horizon, count), STATE)
        self._decisions = np.zeros((settings.horizon, count), DECISION)
        # A rollout ends fewer games than it has decisions, so a resumed run goes on to new deals.
        first_deal = step * settings.horizon * settings.tables
        bidder = load_bidder("bidnet")
        self._groups, size = [], max(count // _GROUPS, _LEAST_GROUP)
        for start in range(0, count, size):
            stop, seed = min(start + size, count), draw(draw(config.seed, rank()), start)
            games = Environments(stop - start, seed, first_deal, bidder, settings.auction_share)
            self._groups.append((slice(start, stop), games))

    def collect(self) -> Rollout:
        list(map_ahead(self._roll_out, self._groups, self._workers))
        returns = lambda_returns(self._decisions, self._settings.gae_lambda)
        return Rollout(
            GameBatch(self._states.ravel()), self._decisions.ravel(), returns.reshape(-1, 2)
        )

    def _roll_out(self, group: tuple[slice, Environments]) -> None:
        places, games = group
        for states, decisions in zip(self._states, self._decisions, strict=True):
            GameBatch(states[places]).reset(np.arange(len(games.batch)), games.batch)
            self._step(games, decisions[places])

    def _step(self, games: Environments, decisions: Rows) -> None:
        """Value each game's candidates in its true deal, note them in `decisions`, and move."""
        batch, rng = games.batch, games.rng
        places, owners, cards, logits = draw_candidates(
            self._model, batch.views(), self._evaluator, rng
        )
        values = self._values_after(batch.take(owners), cards)
        weight = self._settings.score_weight
        gains = values @ np.array([2 * (1 - weight), weight / 2], np.float32)
        is_landlord = batch.visible["seat"][owners] == LANDLORD
        best = ragged.argmax(logits, owners)

        columns = np.arange(len(owners)) - ragged.starts(owners)[owners]
        decisions["count"], decisions["logits"] = np.bincount(owners), -np.inf
        decisions["places"][owners, columns] = places
        decisions["logits"][owners, columns] = logits
        decisions["gains"][owners, columns] = np.where(is_landlord, gains, -gains)
        decisions["value"] = values[best]

        temperatures = np.where(games.styles == NOISY, _NOISY_TEMPERATURE, _TEMPERATURE)[owners]
        made = ragged.argmax(logits + temperatures * rng.gumbel(size=len(owners)), owners)
        moves, decisions["made"] = cards[made], values[made]
        _make_odd_moves(games, moves)
        decisions["goes_on"] = (games.step(moves) == 0) & (moves == cards[made])

    def _values_after(self, games: GameBatch, moves: Ints) -> Floats:
        scores = games.step_to_choice(moves)
        values = self._evaluator.infer(self._critic.values, self._critic.inputs(games.states))
        outcomes = np.stack([scores > 0, scores], axis=1, dtype=np.float32)
        return np.where(scores[:, None] == 0, values, outcomes)


def _make_odd_moves(games: Environments, moves: Ints) -> None:
    styles, rng = games.styles, games.rng
    (by_rules,) = np.nonzero(styles == BY_RULES)
    moves[by_rules] = RuleBot().act_batch(games.batch.views(by_rules), rng)
    (at_random,) = np.nonzero((styles == NOISY) & (rng.random(len(moves)) < _NOISY_SHARE))
    legal = LegalMoves.of(games.batch.views(at_random))
    moves[at_random] = legal.moves[any_options(legal.games, rng)]
