"""The fields of a game in our JSON Lines, versions 1 and 2."""

import dataclasses
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, create_model

from doudizhu.game.rules import Rules
from doudizhu.records.formats.validation import validate


class GameFields(BaseModel):
    hands: list[str]
    public: str
    moves: list[str]
    bids: list[int] = Field(default_factory=list)
    agents: list[str] = Field(default_factory=list)
    doubles: list[bool] = Field(default_factory=list)
    ratings: list[float | int | None] = Field(default_factory=list)
    id: str = ""
    time: str = ""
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
    return validate(_GAME, game, "game")


def parse_rules(rules: object) -> Rules:
    if isinstance(rules, str):
        return Rules.preset(rules)
    return Rules(**vars(validate(_RULES, rules, "rules")))
