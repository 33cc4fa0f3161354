"""The reader of bids, and of the other choices that are a yes or a no."""

import functools
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple, TypeAlias

from doudizhu.cards.spelling import fold
from doudizhu.errors import DoudizhuError, Message, excerpt
from doudizhu.notation.cards import as_text
from doudizhu.notation.moves import is_pass
from doudizhu.notation.seats import SEAT_COUNT

Choices: TypeAlias = str | Sequence[int | str]
"""One text, or a list with an item for each."""

_CALLS = "CALL", "ROB", "TRUE", "叫", "叫地主", "抢", "搶", "抢地主", "搶地主"
_NO_CALLS = "FALSE", "0分", "不叫", "不抢", "不搶", "不叫地主", "不抢地主", "不搶地主"
_BIDS = {
    **dict.fromkeys(_NO_CALLS, 0),
    **dict.fromkeys(_CALLS, 1),
    **{
        spelling: points
        for points, numerals in enumerate(["1一", "2二两", "3三"], 1)
        for numeral in numerals
        for spelling in (numeral, f"{numeral}分", f"叫{numeral}分")
    },
}
_ANSWERS = {
    **dict.fromkeys(["0", "NO", "N", "F", "不加倍", "不加", "否", *_NO_CALLS], False),
    **dict.fromkeys(["1", "YES", "Y", "T", "DOUBLE", "加倍", "是", "托管", *_CALLS], True),
}
_MAX_TEXT = 2_000
_SPEAKER = re.compile(r"[^\s,;|/:\[\"']{1,40}\s?:")
_WORD = re.compile(r"[^\s,;|/\[\](){}\"']+")
_NESTED = re.compile(r"[\[({].*[\[({]")


class Bids(NamedTuple):
    amounts: tuple[int, ...]
    """In the order spoken. 0 passes, and 1 also calls or robs."""
    show_robbing: bool
    """Whether they can only be of an auction by calling and robbing."""


def read_bids(written: Choices) -> Bids:
    """
    >>> read_bids("不叫；叫地主；抢地主；不抢"), read_bids("1,pass,3").amounts
    (Bids(amounts=(0, 1, 1, 0), show_robbing=True), (1, 0, 3))
    """
    return _bids_in(as_text(written)[:_MAX_TEXT])


@functools.lru_cache(maxsize=1 << 8)
def _bids_in(text: str) -> Bids:
    if _NESTED.search(text):  # pairs of a player and a bid would pass for twice as many bids
        raise DoudizhuError(Message("not_a_bid", text=excerpt(text)))
    words = _words(text)
    amounts = tuple(map(_amount, words))
    has_two_calls = max(amounts, default=0) == 1 < sum(amounts)
    return Bids(amounts, has_two_calls or any(word in _CALLS for word in words))


def _amount(word: str) -> int:
    if word.isdecimal():
        return int(word)
    if word not in _BIDS and not is_pass(word):
        raise DoudizhuError(Message("not_a_bid", text=excerpt(word.lower())))
    return _BIDS.get(word, 0)


def read_doubles(written: Choices) -> tuple[bool, ...]:
    """By player, as in `1,0,0` or `加倍 不加倍 不加倍`; or with their numbers, in any order."""
    text = as_text(written)[:_MAX_TEXT]
    speakers = [speaker.rstrip(": ") for speaker in _SPEAKER.findall(fold(text))]
    with suppress(DoudizhuError):
        answers = read_answers(text)
        if len(answers) in (0, SEAT_COUNT) and sorted(speakers) in ([], ["0", "1", "2"]):
            by_player = sorted(zip(speakers or "012", answers, strict=False))
            return tuple(answer for _, answer in by_player)
    raise DoudizhuError(Message("not_doubles", text=excerpt(text)))


def read_answers(written: Choices) -> tuple[bool, ...]:
    """
    >>> read_answers("y, 不加倍"), read_answers([1, None]), read_answers("010")
    ((True, False), (True, False), (False, True, False))
    """
    words = _words(written[:_MAX_TEXT]) if isinstance(written, str) else map(str, written)
    return tuple(map(read_answer, words))


@functools.lru_cache(maxsize=1 << 6)
def read_answer(text: str) -> bool:
    word = fold(text).strip().removesuffix(".0")
    if word.startswith("NO ") and word[3:] in _ANSWERS:  # no double
        return False
    if word not in _ANSWERS and not is_pass(word):
        raise DoudizhuError(Message("not_yes_or_no", text=excerpt(text)))
    return _ANSWERS.get(word, False)


def _words(text: str) -> list[str]:
    """Without the speakers, as in `0:1;1:pass`. Digits alone need nothing between them."""
    folded = fold(text).strip().rstrip(".")
    if folded.isdecimal():
        return list(folded)
    return [word.removesuffix(".0") for word in _WORD.findall(_SPEAKER.sub(" ", folded))]
