"""Remembering what a function gives for short texts."""

from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")

_MOST_TEXTS = 1 << 15
_LONGEST_TEXT = 16


class _Memo(dict[str, Result]):
    def __init__(self, function: Callable[[str], Result]) -> None:
        self._function = function

    def __missing__(self, text: str) -> Result:
        result = self._function(text)
        if len(text) <= _LONGEST_TEXT:
            if len(self) >= _MOST_TEXTS:
                self.clear()
            self[text] = result
        return result


def remembered(function: Callable[[str], Result]) -> Callable[[str], Result]:
    """Moves recur and hands do not. An `lru_cache` would keep both, and texts of any size."""
    return _Memo(function).__getitem__
