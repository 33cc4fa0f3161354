"""Cutting a text at its separators, without cutting into brackets or quotes."""

import functools
import re

from doudizhu.cards.spelling import fold

_INNER = r"[\[(][^\[\]()]*+[\])]"
_BRACKETED = rf"[\[(](?:[^\[\]()]|{_INNER})*+[\])]"
_QUOTED = r""""[^"]*+"|'[^']*+'"""
_LIST = re.compile(rf"\[(?:[^\[\]()]|{_BRACKETED})*+\]")
_NUMBERS = re.compile(r"[\d\s,]+")


@functools.cache
def _separator(characters: str) -> re.Pattern[str]:
    return re.compile(rf"{_BRACKETED}|{_QUOTED}|([{characters}])")


def split_at(text: str, separators: str) -> list[str]:
    """Split at these ASCII characters in any of their widths.

    `、` counts as a comma only if there is no other separator: `3、3，5、5` has two parts.
    """
    places = [mark.start() for mark in _separator(separators).finditer(fold(text)) if mark[1]]
    places = [place for place in places if text[place] != "、"] or places
    edges = zip([-1, *places], [*places, len(text)], strict=True)
    return [text[start + 1 : end].strip() for start, end in edges]


def list_items(text: str) -> list[str] | None:
    """The items of a text like `[[3, 3], "pass"]`, without their quotes. None if it is no list."""
    if not text.startswith(("[", "【", "{")):
        return None
    text = text.replace("{", "[").replace("}", "]")  # as PostgreSQL writes arrays
    if not _LIST.fullmatch(fold(text)):
        return None
    inner = re.sub(r"'\s+'", "','", text[1:-1]).strip().removesuffix(",")  # NumPy writes no commas
    return [item.strip("'\"") for item in split_at(inner, ",")] if inner else []


def is_list_of_numbers(text: str) -> bool:
    return text.startswith("[") and bool(_NUMBERS.fullmatch(text, 1, len(text) - 1))


def split_hands(text: str, most: int) -> list[str]:
    """Several hands in one text. Commas part hands, unless that makes more than `most`.

    >>> split_hands("33,44，55", 3), split_hands("3,3；4,4;", 3)
    (['33', '44', '55'], ['3,3', '4,4'])
    """
    text = text.strip().rstrip(";；,，。.")
    if not is_list_of_numbers(text) and (items := list_items(text)):
        return items
    for separators in (";|/\n,", ";|/\n"):
        hands = split_at(text, separators)
        if len(hands) <= most and (len(hands) > 1 or "," in separators):
            return hands
    return hands if len(hands) > 1 else split_at(text, ",")
