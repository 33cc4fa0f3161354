"""`doudizhu export`: an agent and a bidder become one checked file."""

from pathlib import Path

from doudizhu.agents.network import NetworkBidder
from doudizhu.agents.protocol import ByPoints
from doudizhu.export.check import Agreement, check_file
from doudizhu.export.graph import onnx_bytes
from doudizhu.export.player import WholePlayer
from doudizhu.export.sources import bid_network, seated_models
from doudizhu.game.rules import POINTS, ROB, Rules
from doudizhu.interop.onnx import contract
from doudizhu.interop.onnx.agent import PlayerFile
from doudizhu.roster.loading import agent_of
from doudizhu.roster.specs import AgentSpec, BidderSpec
from doudizhu.support.files import write_bytes


def export(spec: AgentSpec, bidder: BidderSpec, preset: str, out: Path) -> dict[str, Agreement]:
    """Writes nothing unless the file agrees with the agent, and returns how well it does."""
    rules, agent = Rules.preset(preset), agent_of(spec)
    seats, network = seated_models(spec, agent), bid_network(bidder)
    facts = {
        "rules": preset,
        "auctions": f"{POINTS} {ROB}" if network.robs else POINTS,
        "temperatures": " ".join(f"{seat.temperature:g}" for seat in seats),
    }
    content = onnx_bytes(WholePlayer(seats, network, preset), facts)
    contract.check_size(len(content), "the exported player")
    own_bidder = NetworkBidder(network) if network.robs else ByPoints(NetworkBidder(network))
    agreement = check_file(PlayerFile(content, "the graph"), agent, own_bidder, rules)
    write_bytes(out, content)
    return agreement
