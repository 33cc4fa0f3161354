"""Checking parsed JSON with pydantic, and wording what it refuses."""

from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from doudizhu.errors import DoudizhuError, Message, excerpt

Value = TypeVar("Value")

_TYPE_NAMES = {
    "string_type": Message("type_string"),
    "int_type": Message("type_integer"),
    "float_type": Message("type_number"),
    "bool_type": Message("type_boolean"),
    "list_type": Message("type_list"),
}
_OBJECT = Message("type_object")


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
