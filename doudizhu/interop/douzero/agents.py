"""DouZero's agents in our arena, and our agents in DouZero's engine."""

import os
import pickle
import random
import threading
from pathlib import Path
from typing import Any

import numpy as np

from doudizhu.agents.protocol import Agent
from doudizhu.errors import DoudizhuError
from doudizhu.game.view import View, ViewBatch
from doudizhu.interop.douzero.infoset import POSITIONS, hand_of, infoset_of, numbers_of, view_of
from doudizhu.interop.extras import import_extra
from doudizhu.support.jit import Ints
from doudizhu.user_code.failures import with_rng

MAX_CHECKPOINT_BYTES = 256 << 20
_GLOBAL_GENERATOR = threading.Lock()


class RLCardAgent(Agent):
    """The rule agent of DouZero's published tables."""

    def __init__(self) -> None:
        agent = import_extra("douzero.evaluation.rlcard_agent", "douzero").RLCardAgent
        self._by_seat = [agent(position) for position in POSITIONS]

    def act_batch(self, views: ViewBatch, rng: np.random.Generator) -> Ints:
        # It draws from Python's global generator, which is borrowed and put back.
        with _GLOBAL_GENERATOR:
            before = random.getstate()
            try:
                return np.array([self._choose(view) for view in views], np.int64)
            finally:
                random.setstate(before)

    def _choose(self, view: View) -> int:
        random.seed(view.fingerprint)
        return hand_of(self._by_seat[view.seat].act(infoset_of(view))).packed


class DouZeroAgent(Agent):
    """Plays the networks in a folder of landlord.ckpt, landlord_down.ckpt and landlord_up.ckpt."""

    deals_per_batch = 50

    def __init__(self, folder: Path, device: str) -> None:
        from doudizhu.models.device import pick_device
        from doudizhu.models.evaluator import Evaluator

        self._evaluator = Evaluator(pick_device(device))
        self._observe = import_extra("douzero.env.env", "douzero").get_obs
        self._by_seat = [
            _load_network(path).to(self._evaluator.device) for path in checkpoint_files(folder)
        ]

    def act_batch(self, views: ViewBatch, rng: np.random.Generator) -> Ints:
        return np.array([self._choose(view) for view in views], np.int64)

    def _choose(self, view: View) -> int:
        infoset, network, best = infoset_of(view), self._by_seat[view.seat], 0
        if len(infoset.legal_actions) > 1:
            observation = self._observe(infoset)
            inputs = [observation[name].astype(np.float32) for name in ("z_batch", "x_batch")]
            values = self._evaluator.infer(lambda z, x: network(z, x, True)["values"], inputs)
            best = int(values.argmax())
        return hand_of(infoset.legal_actions[best]).packed


def checkpoint_files(folder: Path) -> list[Path]:
    return [folder / f"{position}.ckpt" for position in POSITIONS]


def _load_network(path: Path) -> Any:
    import torch

    position = path.stem
    if not path.is_file():
        raise DoudizhuError(f"{path.parent} holds no {path.name}")
    if path.stat().st_size > MAX_CHECKPOINT_BYTES:
        raise DoudizhuError(f"{path} is larger than {MAX_CHECKPOINT_BYTES >> 20} MiB")
    # DouZero imports GitPython, which otherwise fails on a machine without git.
    os.environ.setdefault("GIT_PYTHON_REFRESH", "quiet")
    with torch.random.fork_rng(devices=[]):
        network = import_extra("douzero.dmc.models", "douzero").model_dict[position]()
    try:
        saved = torch.load(path, map_location="cpu", weights_only=True)
        network.load_state_dict({name: saved[name] for name in network.state_dict()})
    except (pickle.UnpicklingError, EOFError, RuntimeError, LookupError, TypeError, ValueError):
        raise DoudizhuError(f"{path} is not the plain weights of DouZero's {position}") from None
    return network.eval()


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
