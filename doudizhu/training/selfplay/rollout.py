"""Collecting rollouts of self-play. Each group of environments has a thread of its own."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from doudizhu.agents.bots.rule_bot import RuleBot
from doudizhu.game.packed.batch import GameBatch
from doudizhu.game.packed.combinations import MAX_MOVES, MOVE, legal_moves
from doudizhu.game.packed.engine import LANDLORD, STATE
from doudizhu.models import ragged
from doudizhu.models.evaluator import Evaluator
from doudizhu.models.families.selfplay import Critic
from doudizhu.models.family import CardModel, DrawnOptions
from doudizhu.support.distributed import rank_size
from doudizhu.support.jit import Ints, Rows, kernel
from doudizhu.support.parallel import splitting_kernels, worker_count
from doudizhu.support.sampling import Floats
from doudizhu.training.config import SelfPlaySettings
from doudizhu.training.selfplay.decisions import DECISION, draw_candidates, lambda_returns
from doudizhu.training.selfplay.environments import (
    BY_RULES,
    NOISY,
    Environments,
    environment_groups,
)

Result = TypeVar("Result")

_TEMPERATURE = 0.5  # of play; the policy's own chances are kept soft, so that more moves learn
_NOISY_TEMPERATURE, _NOISY_SHARE = 2.0, 0.1  # the share of a noisy seat's moves that are random


class Rollout(NamedTuple):
    """One entry for each decision. The next `collect` writes over the games."""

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
        self._states, self._spare = np.empty((2, settings.horizon, count), STATE)
        # A rollout ends fewer games than it has decisions, so a resumed run goes on to new deals.
        first_deal = step * settings.horizon * settings.tables
        self._groups = environment_groups(count, first_deal, config, evaluator.is_gpu)

    def collect(self) -> Rollout:
        return self._collect([])[0]

    def collect_beside(self, jobs: Iterable[Callable[[], Result]]) -> tuple[Rollout, list[Result]]:
        """The same workers do `jobs` meanwhile, and those may read the last rollout."""
        self._states, self._spare = self._spare, self._states
        return self._collect(jobs)

    def _collect(self, jobs: Iterable[Callable[[], Result]]) -> tuple[Rollout, list[Result]]:
        decisions = np.zeros(self._states.shape, DECISION)
        # Handing out the parts of a kernel takes the GIL, so it pays only where workers are idle.
        split = splitting_kernels(self._workers if len(self._groups) < self._workers else 1)
        with ThreadPoolExecutor(self._workers) as pool:
            played = pool.map(split(partial(self._roll_out, decisions)), self._groups)
            done = [pool.submit(split(job)) for job in jobs]  # last, since they split best
            list(played)
        returns = lambda_returns(decisions, self._settings.gae_lambda).reshape(-1, 2)
        rollout = Rollout(GameBatch(self._states.ravel()), decisions.ravel(), returns)
        return rollout, [future.result() for future in done]

    def _roll_out(self, all_decisions: Rows, group: tuple[slice, Environments]) -> None:
        places, games = group
        for states, decisions in zip(self._states, all_decisions, strict=True):
            GameBatch(states[places]).reset(np.arange(len(games.batch)), games.batch)
            self._step(games, decisions[places])

    def _step(self, games: Environments, decisions: Rows) -> None:
        """Value each game's candidates in its true deal, note them in `decisions`, and move."""
        batch, rng, styles = games.batch, games.rng, games.styles
        drawn = draw_candidates(self._model, batch.views(), self._evaluator, rng)
        inputs, scores = self._critic.inputs_after(batch.states, drawn.owners, drawn.cards)
        values = self._evaluator.infer(self._critic.values, inputs)
        _note(batch.states, drawn, values, scores, self._settings.score_weight, decisions)
        luck = rng.gumbel(size=len(scores)), rng.random(len(styles))
        moves, by_rules = _choose(batch.states, styles, drawn, values, *luck, decisions)
        ruled = RuleBot().act_batch(batch.views(by_rules), rng)
        decisions["goes_on"][by_rules] = moves[by_rules] == ruled
        moves[by_rules] = ruled
        decisions["goes_on"] &= games.step(moves) == 0


@kernel
def _note(
    states: Rows,
    drawn: DrawnOptions,
    values: Floats,
    scores: Ints,
    score_weight: float,
    decisions: Rows,
) -> None:
    """The candidates' `values` become exact where they have `scores`, which end the game."""
    start = 0
    for game, decision in enumerate(decisions):
        stop, best = ragged.end_of(drawn.owners, start), start
        side = 1 if states[game].visible.seat == LANDLORD else -1
        decision.count, decision.logits[:] = stop - start, -np.inf
        for column, one in enumerate(range(start, stop)):
            if scores[one]:
                values[one, 0], values[one, 1] = scores[one] > 0, scores[one]
            gain = 2 * (1 - score_weight) * values[one, 0] + score_weight / 2 * values[one, 1]
            decision.places[column], decision.gains[column] = drawn.places[one], side * gain
            decision.logits[column] = drawn.logits[one]
            best = one if drawn.logits[one] > drawn.logits[best] else best
        decision.value[0], decision.value[1] = values[best, 0], values[best, 1]
        start = stop


@kernel
def _choose(
    states: Rows,
    styles: Ints,
    drawn: DrawnOptions,
    values: Floats,
    noise: Floats,
    lots: Floats,
    decisions: Rows,
) -> tuple[Ints, Ints]:
    """Each game's move, and the games in which the bot `rules` is to move instead."""
    for one, game in enumerate(drawn.owners):
        temperature = _NOISY_TEMPERATURE if styles[game] == NOISY else _TEMPERATURE
        noise[one] = drawn.logits[one] + temperature * noise[one]
    moves, legal = np.empty(len(states), np.int64), np.empty(MAX_MOVES, MOVE)
    for game, made in enumerate(ragged.argmax(noise, drawn.owners)):
        view, decision, moves[game] = states[game].visible, decisions[game], drawn.cards[made]
        if styles[game] == NOISY and lots[game] < _NOISY_SHARE:
            count = legal_moves(view.hand, view.to_beat, view.kicker_flags, legal)
            moves[game] = legal[int(lots[game] / _NOISY_SHARE * count)].cards
        decision.made[0], decision.made[1] = values[made, 0], values[made, 1]
        decision.goes_on = moves[game] == drawn.cards[made]
    return moves, np.flatnonzero(styles == BY_RULES)
