"""Typed access to JSON that someone else wrote."""

from typing import Any, TypeVar

from doudizhu.errors import DoudizhuError

Value = TypeVar("Value")

_TYPE_NAMES = {str: "string", int: "integer", bool: "boolean", list: "list", dict: "object"}


def expect(value: object, kind: type[Value], name: str) -> Value:
    if type(value) is not kind:
        raise DoudizhuError(f"'{name}' is missing or is no {_TYPE_NAMES[kind]}")
    return value


def expect_list(value: object, kind: type[Value], name: str) -> list[Value]:
    items: list[Any] = expect(value, list, name)
    if any(type(item) is not kind for item in items):
        raise DoudizhuError(f"'{name}' must be a list of {_TYPE_NAMES[kind]}s")
    return items
