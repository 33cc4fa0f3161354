"""From a name to an agent or a bidder.

Whatever needs torch is imported late, because that takes seconds and the bots don't need it.
"""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from doudizhu.agents.bots.baselines import GreedyAgent, RandomAgent
from doudizhu.agents.bots.logic_bidder import LogicBidder
from doudizhu.agents.bots.rule_bot import RuleBot
from doudizhu.agents.protocol import Agent, Bidder, Team
from doudizhu.errors import DoudizhuError, excerpt
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.interop.botzone.agent import BotzoneAgent
from doudizhu.interop.douzero.agents import DouZeroAgent, RLCardAgent, checkpoint_files
from doudizhu.support.files import user_path

if TYPE_CHECKING:
    from doudizhu.agents.search.agent import SearchAgent
    from doudizhu.models.families.selfplay import SelfPlayModel
    from doudizhu.models.weights import Model

WEIGHTS_FILE = "weights.safetensors"
"""The model that a run's folder stands for."""
BUNDLED = ("random", "greedy", "rules", "deeprocket", "selfplay", "search")
"""From the weakest up."""
DEFAULT_SEARCH_EFFORT = 32
MAX_SEARCH_EFFORT = 10_000

_BOTS: dict[str, Callable[[], Agent]] = {
    "random": RandomAgent,
    "greedy": GreedyAgent,
    "rules": RuleBot,
    "rlcard": RLCardAgent,
}
_SHIPPED = {
    name: Path(__file__).parents[1] / "weights" / f"{name}.safetensors"
    for name in ("deeprocket", "selfplay", "bidnet")
}
RESERVED_NAMES = (*_BOTS, *_SHIPPED, "search", "logic", "auto")
_BOTZONE, _DOUZERO = "botzone:", "douzero:"


def load_agent(spec: str | os.PathLike[str], *, device: str = "cpu") -> Agent:
    """An agent by name, a run's folder, a weights file, or `A+B+C` with one for each seat.

    Networks run on `device`: auto, cpu, cuda, cuda:N or mps.
    """
    if device not in ("auto", "cpu"):
        from doudizhu.models.device import pick_device

        pick_device(device)  # refuse a missing GPU even to an agent that would not use it
    names = seat_names(os.fspath(spec))
    agents = {name: _load_one(name, device) for name in dict.fromkeys(names)}
    return agents[names[0]] if len(agents) == 1 else Team([agents[name] for name in names])


def load_bidder(spec: str | os.PathLike[str], *, device: str = "cpu") -> Bidder:
    """`logic`, `bidnet`, or the folder or weights of a run with method=bidding."""
    if spec == "logic":
        return LogicBidder()
    if spec not in _SHIPPED and not os.path.exists(user_path(spec)):  # noqa: PTH110
        raise DoudizhuError(
            f"unknown bidder {excerpt(spec, 120)}; choose from logic, bidnet,"
            " a run's folder or a weights file"
        )
    from doudizhu.agents.network_bidder import NetworkBidder
    from doudizhu.models.families.bidding import BidNetwork

    model = load_model(os.fspath(spec), device)
    if not isinstance(model, BidNetwork):
        raise DoudizhuError(f"{spec} plays cards, and is no bidding network")
    return NetworkBidder(model)


def bidder_for(agent: Agent, spec: str) -> Bidder:
    """With `auto`, an outside program bids for itself, a bot by logic, and others by `bidnet`."""
    if spec != "auto":
        return load_bidder(spec)
    if isinstance(agent, Bidder):
        return agent
    return load_bidder("logic" if type(agent) in _BOTS.values() else "bidnet")


def load_search(spec: str, effort: int, *, device: str = "cpu") -> "SearchAgent":
    """From `search[:win|score][:EFFORT][:WEIGHTS]`. `effort` is for a spec that names none."""
    from doudizhu.agents.search.agent import SearchAgent

    if not _is_search(spec):
        raise DoudizhuError(f"{excerpt(spec)} does not search; write search, or search:WEIGHTS")
    options, weights = _split_search(spec)
    objective = "score" if "score" in options else "win"
    effort = next((int(option) for option in options if option.isdecimal()), effort)
    if not 1 <= effort <= MAX_SEARCH_EFFORT:
        raise DoudizhuError(f"the search effort must be 1 to {MAX_SEARCH_EFFORT:,}, not {effort}")
    if weights and weights not in _SHIPPED and not os.path.exists(user_path(weights)):  # noqa: PTH110
        raise DoudizhuError(
            f"cannot read {excerpt(spec, 120)}; write search[:win|score][:EFFORT][:WEIGHTS]"
        )
    return SearchAgent(load_selfplay(weights or "selfplay", device), objective, effort)


def load_selfplay(name: str, device: str = "cpu") -> "SelfPlayModel":
    """For those who need a critic or a guesser, which no other model has."""
    from doudizhu.models.families.selfplay import SelfPlayModel

    model = load_model(name, device)
    if not isinstance(model, SelfPlayModel):
        raise DoudizhuError(f"this needs the weights of a self-play run, and {name} is none")
    return model


def load_model(name: str, device: str = "cpu") -> "Model":
    """The networks of a shipped name, a run's folder or a weights file."""
    path = weights_path(name)

    from doudizhu.models.device import pick_device
    from doudizhu.models.weights import load_weights

    return load_weights(path)[0].to(pick_device(device))


def seat_names(spec: str) -> tuple[str, ...]:
    """The agent's name for each seat."""
    is_one = "+" not in spec or spec.startswith(_BOTZONE)  # a command may hold a +, as in c++
    if is_one or os.path.exists(spec):  # noqa: PTH110 - Path.exists raises on long names
        return (spec,) * NUM_SEATS
    names = tuple(spec.split("+"))
    if len(names) != NUM_SEATS:
        raise DoudizhuError(f"{excerpt(spec)} must name three agents: landlord+down+up")
    return names


def rules_for(specs: Iterable[str], preset: str = "standard") -> str:
    """The preset that these agents play under: a Botzone program knows only its own."""
    names = (name for spec in specs for name in seat_names(spec))
    return "botzone" if any(name.startswith(_BOTZONE) for name in names) else preset


def absolute_spec(spec: str) -> str:
    """The same agent, from any working directory."""
    names = list(map(_absolute_name, seat_names(spec)))
    return names[0] if len(set(names)) == 1 else "+".join(names)


def weights_path(name: str) -> Path:
    if name in _BOTS or name == "logic":
        raise DoudizhuError(f"{name} is a bot and has no weights")
    if _is_search(name):
        raise DoudizhuError("search has no weights of its own; it plays with those of selfplay")
    path = _SHIPPED.get(name) or user_path(name)
    if name and os.path.isdir(path):  # noqa: PTH112
        if not (path / WEIGHTS_FILE).is_file():
            raise DoudizhuError(f"the folder {name} holds no {WEIGHTS_FILE}")
        return path / WEIGHTS_FILE
    if not os.path.isfile(path):  # noqa: PTH113
        raise DoudizhuError(
            f"unknown agent {excerpt(name, 120)}; choose from {', '.join(BUNDLED)},"
            " a run's folder, a weights file, rlcard, douzero:DIR or botzone:COMMAND"
        )
    return path


def weights_files(spec: str) -> list[Path]:
    """All that an agent or a bidder loads."""
    return [path for name in dict.fromkeys(seat_names(spec)) for path in _weights_files(name)]


def _weights_files(name: str) -> list[Path]:
    if name in _BOTS or name == "logic" or name.startswith(_BOTZONE):
        return []
    if name.startswith(_DOUZERO):
        return checkpoint_files(user_path(name.removeprefix(_DOUZERO)))
    if _is_search(name):
        name = _split_search(name)[1] or "selfplay"
    return [weights_path("bidnet" if name == "auto" else name)]


def _load_one(name: str, device: str) -> Agent:
    if name in _BOTS:
        return _BOTS[name]()
    if _is_search(name):
        return load_search(name, DEFAULT_SEARCH_EFFORT, device=device)
    if name.startswith(_BOTZONE):
        return BotzoneAgent(name.removeprefix(_BOTZONE))
    if name.startswith(_DOUZERO):
        return DouZeroAgent(user_path(name.removeprefix(_DOUZERO)), device)
    model = load_model(name, device)

    from doudizhu.agents.trained import agent_of

    return agent_of(model)


def _is_search(name: str) -> bool:
    return name.partition(":")[0] == "search"


def _split_search(spec: str) -> tuple[list[str], str]:
    """The options, and the weights: all that is left, since a Windows path holds a colon too."""
    options, rest = [], spec.split(":")[1:]
    if rest and rest[0] in ("win", "score"):
        options.append(rest.pop(0))
    if rest and rest[0].isdecimal() and len(rest[0]) < 20:
        options.append(rest.pop(0))
    return options, ":".join(rest)


def _absolute_name(name: str) -> str:
    if name in RESERVED_NAMES or name.startswith(_BOTZONE):
        return name
    if _is_search(name):
        options, weights = _split_search(name)
        return ":".join(["search", *options, _absolute_name(weights)]) if weights else name
    prefix = _DOUZERO if name.startswith(_DOUZERO) else ""
    return prefix + str(user_path(name.removeprefix(prefix)).absolute())
