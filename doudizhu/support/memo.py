"""Remembering what a function gives for short texts."""

from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")

_MOST_TEXTS = 1 << 15


class _Memo(dict[str, Result]):
    def __init__(self, function: Callable[[str], Result], longest: int) -> None:
        self._function, self._longest = function, longest

    def __missing__(self, text: str) -> Result:
        result = self._function(text)
        if len(text) <= self._longest:
            if len(self) >= _MOST_TEXTS:
                self.clear()
            self[text] = result
        return result


def remembered(function: Callable[[str], Result], longest: int = 16) -> Callable[[str], Result]:
    """Moves recur and hands do not. An `lru_cache` would keep both, and texts of any size."""
    return _Memo(function, longest).__getitem__
