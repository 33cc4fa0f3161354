"""A deep-learning Dou Dizhu agent. The names in `__all__` are the public API."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from doudizhu.agents.protocol import Agent, Bidder, RobBidder
    from doudizhu.arena.duplicate import duplicate_match
    from doudizhu.arena.result import MatchResult
    from doudizhu.datasets.dataset import PlanesDataset
    from doudizhu.environment import VectorEnv, decode_action, encode_views
    from doudizhu.errors import DoudizhuError, IllegalMoveError, InvalidCardsError, InvalidMoveError
    from doudizhu.game.auction import Auction, Doubling, RobAuction
    from doudizhu.game.deal import Deal
    from doudizhu.game.hand import Hand
    from doudizhu.game.move import Move
    from doudizhu.game.packed.actions import Category
    from doudizhu.game.rules import Rules
    from doudizhu.game.seat import Seat
    from doudizhu.game.state import Game, State
    from doudizhu.game.view import View, ViewBatch
    from doudizhu.records.faults import Fault
    from doudizhu.records.reader import read_records
    from doudizhu.records.record import Record
    from doudizhu.records.writer import write_records
    from doudizhu.roster.loading import load_agent, load_bidder
    from doudizhu.roster.planes_agent import PlanesAgent

__all__ = [
    "Agent",
    "Auction",
    "Bidder",
    "Category",
    "Deal",
    "Doubling",
    "DoudizhuError",
    "Fault",
    "Game",
    "Hand",
    "IllegalMoveError",
    "InvalidCardsError",
    "InvalidMoveError",
    "MatchResult",
    "Move",
    "PlanesAgent",
    "PlanesDataset",
    "Record",
    "RobAuction",
    "RobBidder",
    "Rules",
    "Seat",
    "State",
    "VectorEnv",
    "View",
    "ViewBatch",
    "decode_action",
    "duplicate_match",
    "encode_views",
    "load_agent",
    "load_bidder",
    "read_records",
    "write_records",
]

# Loaded on first use, so that importing the package does not load numba.
_NAMES_BY_MODULE = {
    "agents.protocol": ("Agent", "Bidder", "RobBidder"),
    "arena.duplicate": ("duplicate_match",),
    "arena.result": ("MatchResult",),
    "environment": ("VectorEnv", "decode_action", "encode_views"),
    "errors": ("DoudizhuError", "IllegalMoveError", "InvalidCardsError", "InvalidMoveError"),
    "game.packed.actions": ("Category",),
    "game.auction": ("Auction", "Doubling", "RobAuction"),
    "game.deal": ("Deal",),
    "game.hand": ("Hand",),
    "game.move": ("Move",),
    "game.rules": ("Rules",),
    "game.seat": ("Seat",),
    "game.state": ("Game", "State"),
    "game.view": ("View", "ViewBatch"),
    "records.faults": ("Fault",),
    "records.reader": ("read_records",),
    "records.record": ("Record",),
    "records.writer": ("write_records",),
    "roster.loading": ("load_agent", "load_bidder"),
    "roster.planes_agent": ("PlanesAgent",),
    "datasets.dataset": ("PlanesDataset",),
}


def __getattr__(name: str) -> object:
    for module, names in _NAMES_BY_MODULE.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
