"""Refusals as codes with fields, worded by the catalogue of a language: `en/` or `zh/`."""

import functools
import re
import tomllib
from collections.abc import Callable
from enum import Enum
from importlib import resources
from typing import Self


class InLetters:
    """A value whose `str` spells cards in the letters 3456789TJQKA2SB, which `translate` names."""

    __slots__ = ()


class Letters(str, InLetters):
    """Cards that need not make a hand."""


class Message(str):
    """An English sentence that keeps its code and fields, and so can be worded in any language.

    A field may be a Message itself, cards `InLetters`, or a member of an enum that `term` can word.

    >>> Message("public_count", count=2)
    'there are three public cards, not 2'
    """

    code: str
    fields: dict[str, object]

    def __new__(cls, code: str, /, **fields: object) -> Self:
        message = super().__new__(cls, _filled(code, fields, "en", _plain))
        message.code, message.fields = code, fields
        return message

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, object]]:
        return (self.code,), self.fields


def translate(text: str, language: str) -> str:
    """As a page shows it, with names for tens and jokers. Text without a code stays as it is.

    >>> translate(Message("public_missing", cards=Letters("3TS")), "zh")
    '底牌 3 10 小王 地主既没有出过，也不可能还在手里'
    """
    if not isinstance(text, Message):
        return text
    return _filled(text.code, text.fields, language, _for_players)


def term(member: Enum, language: str = "en") -> str:
    """The code of `Seat.UP` is `seat_up`."""
    return catalogue(language)[f"{type(member).__name__}_{member.name}".lower()]


def _filled(
    code: str, fields: dict[str, object], language: str, word: Callable[[object, str], object]
) -> str:
    return catalogue(language)[code].format_map(
        {name: word(value, language) for name, value in fields.items()}
    )


def _plain(value: object, language: str) -> object:
    return term(value, language) if isinstance(value, Enum) else value


def _for_players(value: object, language: str) -> object:
    if isinstance(value, InLetters):
        return _named_cards(str(value), language)
    return translate(value, language) if isinstance(value, Message) else _plain(value, language)


def _named_cards(letters: str, language: str) -> str:
    """Few players know T, S and B, and in Chinese SB is an insult."""
    words = catalogue(language)
    if letters == "pass":
        return words["category_pass"]
    names = {"T": "10", "S": words["rank_small_joker"], "B": words["rank_big_joker"]}
    if names.keys().isdisjoint(letters):
        return letters

    def named(run: re.Match[str]) -> str:
        first, *rest = (names.get(card, card) for card in run[0])
        return first + "".join(f" + {name}" if " " in name else f" {name}" for name in rest)

    return re.sub(r"\w+", named, letters)


@functools.cache
def catalogue(language: str) -> dict[str, str]:
    """For each code, a template for `str.format`. Every language has the same codes and fields."""
    topics = resources.files(__package__).joinpath(language).iterdir()
    texts = (topic.read_text("utf-8") for topic in topics if topic.name.endswith(".toml"))
    return tomllib.loads("\n".join(texts))
