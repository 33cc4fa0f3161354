"""Our agents in DouZero's engine."""

from typing import Any

import numpy as np

from doudizhu.agents.protocol import Agent
from doudizhu.interop.douzero.infoset import numbers_of, view_of
from doudizhu.user_code.failures import with_rng


class DouZeroPlayer:
    """Has DouZero's `act(infoset)`. It keeps no state, so one serves every seat and game."""

    def __init__(self, agent: Agent) -> None:
        self._agent = agent
        self._rng = np.random.default_rng(0)

    def act(self, infoset: Any) -> list[int]:
        legal: list[list[int]] = infoset.legal_actions
        if len(legal) == 1:
            return legal[0]
        move = numbers_of(with_rng(self._agent.act, self._rng)(view_of(infoset)).cards)
        # DouZero misranks a few planes, and so refuses some true answers to them. Then pass.
        return move if move in legal else legal[-1]
