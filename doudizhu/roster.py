"""From a name to an agent."""

import os
from collections.abc import Callable
from pathlib import Path

from doudizhu.agents.baselines import GreedyAgent, RandomAgent
from doudizhu.agents.protocol import Agent, Team
from doudizhu.agents.rule_bot import RuleBot
from doudizhu.errors import DoudizhuError, excerpt
from doudizhu.game.engine import NUM_SEATS

WEIGHTS_FILE = "weights.safetensors"
"""The model that a run's folder stands for."""

_BOTS: dict[str, Callable[[], Agent]] = {
    "random": RandomAgent,
    "greedy": GreedyAgent,
    "rules": RuleBot,
}
_SHIPPED = {"deeprocket": Path(__file__).parent / "weights" / "deeprocket.safetensors"}
BUNDLED = (*_BOTS, *_SHIPPED)


def load_agent(spec: str | os.PathLike[str], *, device: str = "cpu") -> Agent:
    """A bundled agent by name, a run's folder, a weights file, or `A+B+C` with one for each seat.

    Networks run on `device`: auto, cpu, cuda, cuda:N or mps.
    """
    names = seat_names(os.fspath(spec))
    agents = {name: _load_one(name, device) for name in dict.fromkeys(names)}
    return agents[names[0]] if len(agents) == 1 else Team([agents[name] for name in names])


def seat_names(spec: str) -> tuple[str, ...]:
    """The agent's name for each seat."""
    if "+" not in spec or os.path.exists(spec):  # noqa: PTH110 - Path.exists raises on long names
        return (spec,) * NUM_SEATS
    names = tuple(spec.split("+"))
    if len(names) != NUM_SEATS:
        raise DoudizhuError(f"{excerpt(spec)} must name three agents: landlord+down+up")
    return names


def weights_path(name: str) -> Path:
    """The weights file of a network agent."""
    if name in _BOTS:
        raise DoudizhuError(f"{name} is a bot and has no weights")
    path = _SHIPPED.get(name) or Path(name).expanduser()
    if name and os.path.isdir(path):  # noqa: PTH112
        if not (path / WEIGHTS_FILE).is_file():
            raise DoudizhuError(f"the folder {name} holds no {WEIGHTS_FILE}")
        return path / WEIGHTS_FILE
    if not os.path.isfile(path):  # noqa: PTH113
        raise DoudizhuError(
            f"unknown agent {excerpt(name, 120)}; choose from {', '.join(BUNDLED)},"
            " a run's folder or a weights file"
        )
    return path


def _load_one(name: str, device: str) -> Agent:
    if name in _BOTS:
        return _BOTS[name]()
    path = weights_path(name)

    # Imported here because torch takes seconds to load, and the bots don't need it.
    from doudizhu.agents.network import NetworkAgent
    from doudizhu.models.device import pick_device
    from doudizhu.models.weights import load_weights

    model, _ = load_weights(path)
    return NetworkAgent(model.to(pick_device(device)))
