"""Replays of RLCard Showdown."""

from typing import Any

from pydantic import BaseModel, Field, TypeAdapter

from doudizhu.errors import DoudizhuError, Message
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.records.faults import BadGameError, Cause
from doudizhu.records.formats.validation import validate
from doudizhu.records.typed.game import read_typed_game
from doudizhu.records.unchecked import UncheckedGame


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


def read_replay(document: dict[str, Any]) -> UncheckedGame:
    """A replay does not say which of the landlord's cards were public."""
    replay = validate(_REPLAY, document, "replay")
    players = sorted(replay.players, key=lambda player: player.index)
    landlords = [player.index for player in players if player.role == "landlord"]
    if [player.index for player in players] != [*range(NUM_SEATS)] or len(landlords) != 1:
        raise BadGameError(Cause.UNREADABLE, Message("replay_players"))
    moves = ";".join(f"{turn.player}:{turn.move}" for turn in replay.turns)
    names = [player.agent.name for player in players]
    try:
        return read_typed_game(replay.hands, moves, landlord=landlords[0], players=names)
    except DoudizhuError as error:
        raise BadGameError.of_typed_game(error) from None
