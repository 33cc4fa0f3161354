"""Refusals as codes with fields, worded by the catalogue of a language: `en.toml` or `zh.toml`."""

import functools
import tomllib
from importlib import resources
from typing import Self

LANGUAGES = ("en", "zh")


class Message(str):
    """An English sentence that keeps its code and fields, and so can be worded in any language.

    A field may be a Message itself.

    >>> Message("public_count", count=2)
    'there are three public cards, not 2'
    """

    code: str
    fields: dict[str, object]

    def __new__(cls, code: str, /, **fields: object) -> Self:
        message = super().__new__(cls, catalogue("en")[code].format_map(fields))
        message.code, message.fields = code, fields
        return message

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, object]]:
        return (self.code,), self.fields


def translate(text: str, language: str) -> str:
    """Text without a code, such as a user's cards, is the same in every language."""
    if not isinstance(text, Message):
        return text
    fields = {
        name: translate(value, language) if isinstance(value, str) else value
        for name, value in text.fields.items()
    }
    return catalogue(language)[text.code].format_map(fields)


@functools.cache
def catalogue(language: str) -> dict[str, str]:
    """For each code, a template for `str.format`."""
    return tomllib.loads(
        resources.files(__package__).joinpath(f"{language}.toml").read_text("utf-8")
    )
