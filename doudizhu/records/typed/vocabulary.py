"""Cutting a text into words at a kernel's speed, by a trie that learns each word when it is met."""

import re
import threading
from collections.abc import Callable

import numpy as np

from doudizhu.support.jit import Bits, Ints, Rows, kernel

_MAX_STATES = 1 << 11  # a deck in one notation takes about 150
_MAX_WORD_BYTES = 24
_IS_ALPHANUMERIC = np.array([bytes([byte]).isalnum() for byte in range(256)])
_PIECE = re.compile(r"[0-9A-Za-z]+|.", re.DOTALL)


class Vocabulary:
    """`meaning_of` gives a number for a word, or 0 if it is none. It is asked once for each word.

    The longest word is taken at each place. No word ends inside a run of ASCII letters and digits.
    """

    def __init__(self, meaning_of: Callable[[str], int]) -> None:
        self._meaning_of = meaning_of
        self._next_state = np.zeros((_MAX_STATES, 256), np.int16)
        self._meanings = np.zeros(_MAX_STATES, np.int64)
        self._states, self._lock = 1, threading.Lock()

    def read(self, text: str) -> Ints | None:
        """The meaning of each word, or None if some part of the text is no word."""
        data = text.encode(errors="replace")
        codes, words = np.frombuffer(data, np.uint8), np.empty(len(data), np.int64)
        while (count := _read(codes, self._next_state, self._meanings, words)) < 0:
            if not self._learn(data[~count:][:_MAX_WORD_BYTES].decode(errors="ignore")):
                return None
        return words[:count]

    def _learn(self, text: str) -> bool:
        """The longest word that `text` starts with. False if there is no new one."""
        starts = [text[: piece.end()] for piece in _PIECE.finditer(text)]
        word = next(filter(self._meaning_of, reversed(starts)), "")
        with self._lock:
            if not word or self._states + _MAX_WORD_BYTES > _MAX_STATES:
                return False
            state = 0
            for byte in word.encode():
                if not self._next_state[state, byte]:
                    self._next_state[state, byte] = self._states
                    self._states += 1
                state = self._next_state[state, byte]
            is_new = not self._meanings[state]
            self._meanings[state] = self._meaning_of(word)
        return is_new


@kernel
def _read(text: Bits, next_state: Rows, meanings: Ints, words: Ints) -> int:
    """Returns the number of words, or `~place` of the first that is unknown."""
    count = start = 0
    while start < len(text):
        state, end = 0, start
        for place in range(start + 1, len(text) + 1):
            state = next_state[state, text[place - 1]]
            if not state:
                break
            runs_on = place < len(text) and _IS_ALPHANUMERIC[text[place]]
            if meanings[state] and not (runs_on and _IS_ALPHANUMERIC[text[place - 1]]):
                words[count], end = meanings[state], place
        if end == start:
            return ~start
        count, start = count + 1, end
    return count
