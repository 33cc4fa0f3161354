"""Dou Dizhu without the auction, as a PettingZoo AEC environment."""

import math
import secrets
from operator import attrgetter
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from gymnasium.spaces import Discrete
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from doudizhu.cards.shuffle import MAX_SEED, check_seed
from doudizhu.errors import DoudizhuError, IllegalMoveError, excerpt
from doudizhu.features.policy import CONTEXT, POLICY_SHAPE, PolicyInput, encode_policy_input
from doudizhu.game.deal import Stream, shuffled_deals
from doudizhu.game.hand import Hand
from doudizhu.game.move import all_moves
from doudizhu.game.packed.actions import NUM_ACTIONS
from doudizhu.game.packed.batch import GameBatch
from doudizhu.game.packed.combinations import MAX_MOVES, MOVE, legal_moves
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.game.rules import Rules
from doudizhu.game.scoring import seat_scores
from doudizhu.game.seat import Seat
from doudizhu.game.view import View, ViewBatch
from doudizhu.support.jit import Ints, Rows, kernel

_PLANE_CELLS = math.prod(POLICY_SHAPE)
_OBSERVATION_SIZE = _PLANE_CELLS + CONTEXT.size


class DoudizhuEnv(AECEnv):  # type: ignore[misc]
    """Action `i` plays `moves[i]`. A waiting seat observes what it saw at its latest turn."""

    metadata: ClassVar = {"name": "doudizhu_v0", "render_modes": ["ansi", "human"]}

    def __init__(self, rules: Rules, render_mode: str | None) -> None:
        super().__init__()
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise DoudizhuError(f"unknown render_mode {excerpt(render_mode)}; use ansi or human")
        self.render_mode = render_mode
        self.moves = all_moves(rules)
        self.possible_agents = ["landlord_0", "peasant_1", "peasant_2"]
        self.action_spaces = {agent: MoveSpace(len(self.moves)) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (_OBSERVATION_SIZE,), np.int8),
                action_mask=spaces.Box(0, 1, (len(self.moves),), np.int8),
            )
            for agent in self.possible_agents
        }
        self._cards = np.array([move.cards.packed for move in self.moves], np.int64)
        self._numbers = np.argsort(self._cards)
        self._ascending_cards = self._cards[self._numbers]
        self._rules, self._seed, self._index = rules, secrets.randbelow(MAX_SEED), 0
        self._views: dict[int, ViewBatch] = {}
        """Each seat's at its latest turn."""

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        """Without a seed, deal the next game of the last one."""
        self._seed, self._index = (self._seed, self._index + 1) if seed is None else (seed, 0)
        check_seed(self._seed)
        deals = shuffled_deals(Stream.PLAY, int(self._seed), range(self._index, self._index + 1))
        self._game, self._score = GameBatch.dealt(deals, self._rules), 0
        self._keep_view(turn=0)
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[Seat.LANDLORD]
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}

    def observe(self, agent: str) -> dict[str, Any]:
        seat = self.possible_agents.index(agent)
        cells, mask = np.zeros(_OBSERVATION_SIZE, np.int8), np.zeros(len(self.moves), np.int8)
        if seat <= self._turn:
            planes, context = cells[:_PLANE_CELLS], cells[None, _PLANE_CELLS:]
            inputs = planes.view(np.uint8).reshape(1, *POLICY_SHAPE), context.view(np.uint8)
            unused_mask = np.empty((1, NUM_ACTIONS), np.uint8)
            encode_policy_input(self._views[seat], PolicyInput(*inputs, unused_mask))
        if seat == self._seat and not self._score:
            _mark_moves(self._views[seat].rows, self._ascending_cards, self._numbers, mask)
        return {"observation": cells, "action_mask": mask}

    def step(self, action: int | None) -> None:
        if self._score:
            self._was_dead_step(action)
            return
        if action is None or not 0 <= action < len(self.moves):
            raise IllegalMoveError(f"actions run from 0 to {len(self.moves) - 1}, not {action}")
        self._score = int(self._game.step(self._cards[action : action + 1])[0])
        self._keep_view(self._turn + 1)
        self.agent_selection = self.possible_agents[self._seat]
        if self._score:
            self.rewards = dict(zip(self.agents, seat_scores(self._score), strict=True))
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        hands, moves = self._game.states["hands"][0].tolist(), View(self._game.visible[0]).moves
        lines = [f"{seat.label}: {Hand(hands[seat])}" for seat in Seat]
        text = "\n".join([*lines, f"moves: {' '.join(map(str, moves))}"])
        if self.render_mode == "human":
            print(text)
        return text if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release, but PettingZoo requires this of whatever renders."""

    def _keep_view(self, turn: int) -> None:
        self._turn, self._seat = turn, turn % NUM_SEATS
        self._views[self._seat] = self._game.views()


class MoveSpace(Discrete):  # type: ignore[misc]
    """Draws as `Discrete` does, which takes longer over a mask this long than a turn takes."""

    def sample(self, mask: Any = None, *others: Any, **options: Any) -> Any:
        is_plain = isinstance(mask, np.ndarray) and not (others or options)
        if is_plain and (mask.dtype, mask.shape) == (np.int8, (self.n,)):
            (legal,) = (mask != 0).nonzero()
            if set(mask[legal].tolist()) == {1}:
                return legal[self.np_random.integers(len(legal))]
        return super().sample(mask, *others, **options)


class OrderEnforced(OrderEnforcingWrapper):  # type: ignore[misc]
    """Before the first reset these attributes are missing, so the base class refuses them."""

    agents = property(attrgetter("env.agents"))
    agent_selection = property(attrgetter("env.agent_selection"))

    def last(self, observe: bool = True) -> Any:
        return self.env.last(observe) if self._has_reset else super().last(observe)

    def __str__(self) -> str:
        return str(self.env)


@kernel
def _mark_moves(views: Rows, all_cards: Ints, numbers: Ints, mask: Rows) -> None:
    """`all_cards` ascend, each with its number. For one game, numpy would take most of the turn."""
    moves, view = np.empty(MAX_MOVES, MOVE), views[0]
    for move in range(legal_moves(view.hand, view.to_beat, view.kicker_flags, moves)):
        mask[numbers[np.searchsorted(all_cards, moves[move].cards)]] = 1
