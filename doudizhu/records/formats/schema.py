"""The fields of a game in our JSON Lines, version 1."""

import dataclasses
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, create_model

from doudizhu.errors import DoudizhuError, Message
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.game.rules import Rules
from doudizhu.records.formats.validation import validate


class GameFields(BaseModel):
    hands: list[str]
    public: str
    moves: list[str]
    bids: list[int] = Field(default_factory=list)
    agents: list[str] = Field(default_factory=list)
    rules: Any = "standard"
    """A preset's name, or an object: see `parse_rules`."""


_RULE_FIELDS: dict[str, Any] = {
    field.name: (field.type, field.default) for field in dataclasses.fields(Rules)
}
_RULES = TypeAdapter(
    create_model("RuleFields", __config__=ConfigDict(extra="forbid"), **_RULE_FIELDS)
)
_VERSION, _GAME = TypeAdapter(int), TypeAdapter(GameFields)


def parse_version(game: dict[str, Any]) -> int:
    """Read before the other fields, which a later version may change."""
    return validate(_VERSION, game["version"], "version")


def parse_fields(game: dict[str, Any]) -> GameFields:
    fields = validate(_GAME, game, "game")
    if len(fields.agents) not in (0, NUM_SEATS):
        raise DoudizhuError(Message("agent_count"))
    return fields


def parse_rules(rules: object) -> Rules:
    if isinstance(rules, str):
        return Rules.preset(rules)
    return Rules(**vars(validate(_RULES, rules, "rules")))
