"""Refusals as codes with fields, worded by the catalogue of a language: `en/` or `zh/`."""

import functools
import tomllib
from enum import Enum
from importlib import resources
from typing import Self


class Message(str):
    """An English sentence that keeps its code and fields, and so can be worded in any language.

    A field may be a Message itself, or a member of an enum that `term` can word.

    >>> Message("public_count", count=2)
    'there are three public cards, not 2'
    """

    code: str
    fields: dict[str, object]

    def __new__(cls, code: str, /, **fields: object) -> Self:
        message = super().__new__(cls, _worded(code, fields, "en"))
        message.code, message.fields = code, fields
        return message

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, object]]:
        return (self.code,), self.fields


def translate(text: str, language: str) -> str:
    """Text without a code, such as a user's cards, is the same in every language."""
    return _worded(text.code, text.fields, language) if isinstance(text, Message) else text


def term(member: Enum, language: str = "en") -> str:
    """The code of `Seat.UP` is `seat_up`."""
    return catalogue(language)[f"{type(member).__name__}_{member.name}".lower()]


def _worded(code: str, fields: dict[str, object], language: str) -> str:
    def word(value: object) -> object:
        if isinstance(value, Message):
            return translate(value, language)
        return term(value, language) if isinstance(value, Enum) else value

    return catalogue(language)[code].format_map(
        {name: word(value) for name, value in fields.items()}
    )


@functools.cache
def catalogue(language: str) -> dict[str, str]:
    """For each code, a template for `str.format`. Every language has the same codes and fields."""
    topics = resources.files(__package__).joinpath(language).iterdir()
    texts = (topic.read_text("utf-8") for topic in topics if topic.name.endswith(".toml"))
    return tomllib.loads("\n".join(texts))
