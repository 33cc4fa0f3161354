"""From a parsed name to an agent, a bidder or a model.

Whatever needs torch is imported late, because that takes seconds and the bots do not need it.
"""

import logging
import os
from typing import TYPE_CHECKING, Any

from doudizhu.agents.bots.logic_bidder import LogicBidder
from doudizhu.agents.protocol import Agent, Bidder, ByPoints, RobBidder, Team, rob_bidder
from doudizhu.errors import DoudizhuError, excerpt, printable
from doudizhu.game.seat import Seat
from doudizhu.interop.douzero.agents import DouZeroAgent
from doudizhu.interop.onnx.agent import OnnxAgent, PlayerFile
from doudizhu.roster.levels import FULL_POLICY, FULL_SEARCH, HANDICAPS
from doudizhu.roster.specs import (
    BIDDING_BOTS,
    BOTS,
    AgentSpec,
    AutoBidder,
    BidderSpec,
    Bot,
    Botzone,
    DouZero,
    Level,
    Mimic,
    Network,
    Onnx,
    Python,
    Search,
    Source,
    Weights,
    parse_bidder,
)
from doudizhu.roster.user_players import own_bidder, user_agent, user_bidder
from doudizhu.support.files import user_path
from doudizhu.user_code.names import PREFIX, CodeName

if TYPE_CHECKING:
    from doudizhu.agents.search.agent import SearchAgent
    from doudizhu.models.families.selfplay import SelfPlayModel
    from doudizhu.models.family import CardModel, Model

DEFAULT_SEARCH_EFFORT = 64
MAX_SEARCH_EFFORT = 10_000


def load_agent(spec: str | os.PathLike[str], *, device: str = "cpu") -> Agent:
    """An agent by name, a run's folder, a weights file, or `A+B+C` with one for each seat.

    Networks run on `device`: auto, cpu, cuda, cuda:N or mps. A `python:` name imports code, and a
    `botzone:` name runs a program, so pass no string that you do not trust.
    """
    if not isinstance(spec, str) and PREFIX in os.fspath(spec):  # a path is never code
        spec = user_path(spec).absolute()
    return agent_of(AgentSpec.parse(os.fspath(spec)), device)


def load_bidder(spec: str | os.PathLike[str], *, device: str = "cpu") -> RobBidder:
    """`logic`, `bidnet`, `always`, `never`, a `python:` or `onnx:` name, or a bidding run."""
    source = parse_bidder(spec) if isinstance(spec, str) else Weights(os.fspath(spec))
    return rob_bidder(_named_bidder(source, device))


def agent_of(spec: AgentSpec, device: str = "cpu") -> Agent:
    if device not in ("auto", "cpu"):
        from doudizhu.models.device import pick_device

        pick_device(device)  # refuse a missing GPU even to an agent that would not use it
    agents = {
        source: _load(source, [seat for seat in Seat if spec.seats[seat] == source], device)
        for source in spec.sources
    }
    return (
        Team([agents[source] for source in spec.seats])
        if len(agents) > 1
        else agents[spec.seats[0]]
    )


def bidder_of(bidder: BidderSpec, spec: AgentSpec, agent: Agent) -> Bidder:
    """With `auto`, an agent that can bid does so itself, a bot by logic, and others by `bidnet`."""
    if not isinstance(bidder, AutoBidder):
        return _named_bidder(bidder, "cpu")
    if own := own_bidder(agent):
        return own
    if len(spec.sources) > 1 or not isinstance(spec.seats[0], Bot):
        return _network_bidder(Weights("bidnet"), "cpu")
    return LogicBidder()


def load_search(search: Search, usual_effort: int, device: str = "cpu") -> "SearchAgent":
    from doudizhu.agents.search.agent import SearchAgent

    effort = usual_effort if search.effort is None else search.effort
    if not 1 <= effort <= MAX_SEARCH_EFFORT:
        raise DoudizhuError(f"the search effort must be 1 to {MAX_SEARCH_EFFORT:,}, not {effort}")
    if not search.weights.exists:
        raise DoudizhuError(
            f"cannot read {excerpt(search, 120)}; write search[:win|score][:EFFORT][:WEIGHTS]"
        )
    return SearchAgent(load_selfplay(search.weights, device), search.objective or "win", effort)


def load_selfplay(weights: Weights, device: str = "cpu") -> "SelfPlayModel":
    """For those who need a critic or a belief network, which no other model has."""
    from doudizhu.models.families.selfplay import SelfPlayModel

    model, _ = load_model(weights, device)
    if not isinstance(model, SelfPlayModel):
        raise DoudizhuError(f"this needs the weights of a self-play run, and {weights} is none")
    return model


def load_model(
    weights: Weights, device: str = "cpu", code: CodeName | None = None
) -> tuple["Model", dict[str, Any]]:
    """The model, and its notes on how it was trained."""
    path = weights.path()

    from doudizhu.models.device import pick_device
    from doudizhu.models.weights import load_weights

    model, notes = load_weights(path, code)
    return model.to(pick_device(device)), notes


def learned_ratings(mimic: Mimic) -> tuple[float, ...]:
    """The knots of its network; none if it learned no ratings."""
    return _card_model(mimic.network, [], "cpu").ratings


def _load(source: Source, seats: list[Seat], device: str) -> Agent:
    match source:
        case Bot(name):
            return BOTS[name]()
        case Search():
            return load_search(source, DEFAULT_SEARCH_EFFORT, device)
        case Level(network, name):
            return _level(name, network, seats, device)
        case Mimic(network, rating):
            model = _card_model(network, seats, device)

            from doudizhu.agents.mimic import MimicAgent

            return MimicAgent(model, rating)
        case Botzone(command):
            from doudizhu.interop.botzone.agent import BotzoneAgent  # pydantic is slow to import

            return BotzoneAgent(command)
        case Python(code, None):
            return user_agent(code, code.build())
        case Onnx(file):
            return OnnxAgent(PlayerFile.open(user_path(file)))
        case DouZero(folder):
            return DouZeroAgent(user_path(folder), device)
    assert isinstance(source, Weights | Python)
    return _level(FULL_POLICY, source, seats, device)


def _level(name: str, network: Network, seats: list[Seat], device: str) -> Agent:
    if name == FULL_SEARCH:
        if isinstance(network, Python):
            raise DoudizhuError(f"{name} searches, which needs the weights of a self-play run")
        return load_search(Search(given_weights=network), DEFAULT_SEARCH_EFFORT, device)
    model = _card_model(network, seats, device)

    from doudizhu.agents.casual import CasualAgent
    from doudizhu.agents.network import NetworkAgent

    return NetworkAgent(model) if name == FULL_POLICY else CasualAgent(model, *HANDICAPS[name])


def _card_model(network: Network, seats: list[Seat], device: str) -> "CardModel":
    weights, code = (
        (network.weights, network.code) if isinstance(network, Python) else (network, None)
    )
    if weights is None:
        raise DoudizhuError(f"{network} names no weights; write {network}:WEIGHTS")
    model, notes = load_model(weights, device, code)

    from doudizhu.models.family import CardModel

    if not isinstance(model, CardModel):
        raise DoudizhuError("a bidding network plays no cards; name it as the bidder")
    role = notes.get("role")
    others = [seat.role for seat in seats if seat.role != role]
    if others and role in [seat.role for seat in Seat]:
        logging.getLogger("doudizhu").warning(
            f"Warning: {printable(weights)} was trained with role={role}, but is seated as"
            f" {' and '.join(others)}. A+B+C names one agent for each of landlord, down and up."
        )
    return model


def _named_bidder(source: BidderSpec, device: str) -> Bidder:
    if isinstance(source, Bot):
        return BIDDING_BOTS[source.name]()
    if isinstance(source, Python):
        return user_bidder(source.code, source.code.build())
    if isinstance(source, Onnx):
        return OnnxAgent(PlayerFile.open(user_path(source.file))).bidder
    return _network_bidder(Weights(str(source)), device)


def _network_bidder(weights: Weights, device: str) -> Bidder:
    if not weights.exists:
        raise DoudizhuError(
            f"unknown bidder {excerpt(weights, 120)}; choose from logic, bidnet, bidnet-cards,"
            " always, never, a run's folder, a weights file, onnx:FILE or python:FILE.py:NAME"
        )
    from doudizhu.agents.network import NetworkBidder
    from doudizhu.models.family import BidModel

    model, _ = load_model(weights, device)
    if not isinstance(model, BidModel):
        raise DoudizhuError(f"{weights} plays cards, and is no bidding network")
    return NetworkBidder(model) if model.robs else ByPoints(NetworkBidder(model))
