"""Dou Dizhu without the auction, as a PettingZoo AEC environment."""

import math
import secrets
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from doudizhu.cards.shuffle import MAX_SEED
from doudizhu.errors import DoudizhuError, IllegalMoveError, excerpt
from doudizhu.features.policy import CONTEXT, POLICY_SHAPE, policy_input
from doudizhu.game.move import all_moves
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.game.rules import Rules
from doudizhu.game.seat import Seat
from doudizhu.game.state import Game, State
from doudizhu.game.view import ViewBatch

_OBSERVATION_SIZE = math.prod(POLICY_SHAPE) + CONTEXT.size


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
        self.action_spaces = {
            agent: spaces.Discrete(len(self.moves)) for agent in self.possible_agents
        }
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (_OBSERVATION_SIZE,), np.int8),
                action_mask=spaces.Box(0, 1, (len(self.moves),), np.int8),
            )
            for agent in self.possible_agents
        }
        self._numbers = {move: number for number, move in enumerate(self.moves)}
        self._game, self._seed, self._index = Game(rules), secrets.randbelow(MAX_SEED), 0

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        """Without a seed, deal the next game of the last one."""
        self._seed, self._index = (self._seed, self._index + 1) if seed is None else (seed, 0)
        self._state = self._game.deal(self._seed, self._index)
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[Seat.LANDLORD]
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}

    def observe(self, agent: str) -> dict[str, Any]:
        state, seat = self._state, self.possible_agents.index(agent)
        cells, mask = np.zeros(_OBSERVATION_SIZE, np.int8), np.zeros(len(self.moves), np.int8)
        if (turn := len(state.moves) - (state.seat - seat) % NUM_SEATS) >= 0:
            view = State(state.deal, state.moves[:turn], state.rules).view()
            planes, context, _ = policy_input(ViewBatch.of(view))
            cells[:] = np.append(planes, context)
            if seat == state.seat:
                mask[[self._numbers[move] for move in view.legal_moves()]] = 1
        return {"observation": cells, "action_mask": mask}

    def step(self, action: int | None) -> None:
        if self._state.is_over:
            self._was_dead_step(action)
            return
        if action is None or not 0 <= action < len(self.moves):
            raise IllegalMoveError(f"actions run from 0 to {len(self.moves) - 1}, not {action}")
        self._state = self._state.play(self.moves[action])
        self.agent_selection = self.possible_agents[self._state.seat]
        if self._state.is_over:
            self.rewards = dict(zip(self.agents, self._state.scores(), strict=True))
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        hands = (f"{seat.label}: {self._state.hands[seat]}" for seat in Seat)
        text = "\n".join([*hands, f"moves: {' '.join(map(str, self._state.moves))}"])
        if self.render_mode == "human":
            print(text)
        return text if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release, but PettingZoo requires this of whatever renders."""
