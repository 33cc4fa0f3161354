"""Checking parsed JSON with pydantic, and the schema of our own JSON Lines in every version.

pydantic is slow to import, so readers import this module only once they meet JSON.
"""

import dataclasses
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, create_model

from doudizhu.errors import DoudizhuError, Message, excerpt
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.game.rules import Rules
from doudizhu.notation.cards import UNTOLD
from doudizhu.records.fields import Fields

_FIRST_VERSIONS = {"doubles": 2, "ratings": 2, "id": 2, "time": 2, "auto": 3}
"""Before its first version a key meant nothing, and could hold anything."""
Value = TypeVar("Value")

_TYPE_NAMES = {
    "string_type": Message("type_string"),
    "int_type": Message("type_integer"),
    "float_type": Message("type_number"),
    "bool_type": Message("type_boolean"),
    "list_type": Message("type_list"),
}
_OBJECT = Message("type_object")


class _Game(BaseModel):
    hands: list[str]
    public: str
    moves: list[str]
    bids: list[int] = Field(default_factory=list)
    agents: list[str] = Field(default_factory=list)
    doubles: list[bool] = Field(default_factory=list)
    ratings: list[float | int | None] = Field(default_factory=list)
    auto: list[bool] = Field(default_factory=list)
    id: str = ""
    time: str = ""
    rules: Any = None
    """A preset's name, or an object: see `_parse_rules`."""


_RULE_FIELDS: dict[str, Any] = {
    field.name: (field.type, field.default) for field in dataclasses.fields(Rules)
}
_RULES = TypeAdapter(
    create_model("RuleFields", __config__=ConfigDict(extra="forbid"), **_RULE_FIELDS)
)
_VERSION, _GAME = TypeAdapter(int), TypeAdapter(_Game)


def read_versioned(game: dict[str, Any], newest: int) -> Fields:
    """The version is read before the other fields, which a later one may change."""
    version = validate(_VERSION, game["version"], "version")
    if not 1 <= version <= newest:
        raise DoudizhuError(Message("record_version", version=excerpt(version), supported=newest))
    known = {name: value for name, value in game.items() if _FIRST_VERSIONS.get(name, 1) <= version}
    fields = validate(_GAME, known, "game")
    if len(fields.hands) != NUM_SEATS:
        raise DoudizhuError(Message("hand_count", count=len(fields.hands)))
    rules = _parse_rules(fields.rules) if "rules" in game else None
    return Fields(
        fields.hands,
        fields.moves,
        fields.public,
        players=fields.agents,
        ratings=fields.ratings,
        bids=fields.bids,
        doubles=fields.doubles,
        auto=fields.auto,
        id=fields.id,
        time=fields.time,
        rules=rules,
        auction=rules.auction if rules else None,
        notation=UNTOLD,
    )


def _parse_rules(rules: object) -> Rules:
    if isinstance(rules, str):
        return Rules.preset(rules)
    return Rules(**vars(validate(_RULES, rules, "rules")))


def validate(schema: TypeAdapter[Value], value: object, name: str) -> Value:
    """Nothing is converted, so `true` and `"1"` are no integers.

    Raises DoudizhuError, which names the first wrong field, or `name` if `value` itself is wrong.
    """
    try:
        return schema.validate_python(value, strict=True)
    except ValidationError as error:
        raise DoudizhuError(_reason(error, name)) from None


def _reason(error: ValidationError, name: str) -> Message:
    first = error.errors(include_url=False, include_input=False)[0]
    path = (name, *(part for part in first["loc"] if part != "float"))  # a union's member
    field = next(part for part in reversed(path) if isinstance(part, str))
    if first["type"] == "missing":
        return Message("field_missing", field=field)
    if first["type"] == "extra_forbidden":  # only the rules refuse unknown keys
        return Message("unknown_rule", name=excerpt(field))
    kind = _TYPE_NAMES.get(first["type"], _OBJECT)
    if isinstance(path[-1], int):
        return Message("field_item_type", field=field, type=kind)
    return Message("field_type", field=field, type=kind)
