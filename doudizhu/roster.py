"""From a name to an agent."""

import os
from collections.abc import Callable
from pathlib import Path

from doudizhu.agents.baselines import GreedyAgent, RandomAgent
from doudizhu.agents.protocol import Agent, Team
from doudizhu.agents.rule_bot import RuleBot
from doudizhu.errors import DoudizhuError, excerpt
from doudizhu.files import user_path
from doudizhu.game.engine import NUM_SEATS

WEIGHTS_FILE = "weights.safetensors"
"""The model that a run's folder stands for."""

_BOTS: dict[str, Callable[[], Agent]] = {
    "random": RandomAgent,
    "greedy": GreedyAgent,
    "rules": RuleBot,
}
_SHIPPED = {
    name: Path(__file__).parent / "weights" / f"{name}.safetensors"
    for name in ("deeprocket", "selfplay")
}
BUNDLED = (*_BOTS, *_SHIPPED)


def load_agent(spec: str | os.PathLike[str], *, device: str = "cpu") -> Agent:
    """A bundled agent by name, a run's folder, a weights file, or `A+B+C` with one for each seat.

    Networks run on `device`: auto, cpu, cuda, cuda:N or mps.
    """
    if device not in ("auto", "cpu"):
        from doudizhu.models.device import pick_device

        pick_device(device)  # refuse a missing GPU even to an agent that would not use it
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


def absolute_spec(spec: str) -> str:
    """The same agent, from any working directory."""
    names = [
        name if name in BUNDLED else str(user_path(name).absolute()) for name in seat_names(spec)
    ]
    return names[0] if len(set(names)) == 1 else "+".join(names)


def weights_path(name: str) -> Path:
    """The weights file of a network agent."""
    if name in _BOTS:
        raise DoudizhuError(f"{name} is a bot and has no weights")
    path = _SHIPPED.get(name) or user_path(name)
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
    from doudizhu.agents.trained import agent_of
    from doudizhu.models.device import pick_device
    from doudizhu.models.weights import load_weights

    model, _ = load_weights(path)
    return agent_of(model.to(pick_device(device)))
