"""Replays of RLCard Showdown."""

from typing import Any

from pydantic import BaseModel, Field, TypeAdapter

from doudizhu.errors import DoudizhuError, Message
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.game.seat import Seat, seat_of
from doudizhu.notation.cards import UNTOLD
from doudizhu.records.fields import Fields
from doudizhu.records.formats.schema import validate


class _Agent(BaseModel):
    name: str | None = None


class _Player(BaseModel):
    index: int
    role: str
    agent: _Agent = Field(default_factory=_Agent, alias="agentInfo")


class _Turn(BaseModel):
    player: int = Field(alias="playerIdx")
    move: Any


class _Replay(BaseModel):
    hands: list[str] = Field(alias="initHands")
    players: list[_Player] = Field(alias="playerInfo")
    turns: list[_Turn] = Field(alias="moveHistory")


_REPLAY = TypeAdapter(_Replay)


def read_replay(document: dict[str, Any]) -> Fields:
    """A replay does not say which of the landlord's cards were public."""
    replay = validate(_REPLAY, document, "replay")
    players = sorted(replay.players, key=lambda player: player.index)
    landlords = [player.index for player in players if player.role == "landlord"]
    if [player.index for player in players] != [*range(NUM_SEATS)] or len(landlords) != 1:
        raise DoudizhuError(Message("replay_players"))
    names = [player.agent.name or "" for player in players]
    moves = [(Seat(seat_of(turn.player, landlords[0])).role, turn.move) for turn in replay.turns]
    known = names if any(names) else ()
    return Fields(replay.hands, moves, landlords=(landlords[0],), players=known, notation=UNTOLD)
