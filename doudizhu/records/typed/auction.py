"""Bids and doubles as logs have them: numbers, or the words that players say."""

import functools
import re
from dataclasses import replace

from doudizhu.cards.spelling import fold
from doudizhu.errors import DoudizhuError, Message, excerpt
from doudizhu.game.auction import MAX_BID
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.game.rules import POINTS, ROB, Rules
from doudizhu.records.typed.details import has_no_value, text_of

_PASSES = "0", "0分", "P", "PASS", "不叫", "不抢", "不搶", "不要", "过", "過"
_CALLS = "CALL", "ROB", "叫", "叫地主", "抢", "搶", "抢地主", "搶地主"
_BIDS = {
    **dict.fromkeys(_PASSES, 0),
    **dict.fromkeys(_CALLS, 1),
    **{
        spelling: points
        for points, numerals in enumerate(["1一", "2二两", "3三"], 1)
        for numeral in numerals
        for spelling in (numeral, f"{numeral}分", f"叫{numeral}分")
    },
}
_DOUBLES = {
    **dict.fromkeys(["0", "FALSE", "NO", "N", "PASS", "不加倍", "不加", "否"], False),
    **dict.fromkeys(["1", "TRUE", "YES", "Y", "DOUBLE", "加倍", "是"], True),
}
_SPEAKER = re.compile(r"[^\s,;|/:]{1,40}\s?:")
_WORD = re.compile(r"\d(?!分)|[^\s,;|/\[\](){}\"'.]+")


def read_bids(cell: object, rules: Rules) -> tuple[tuple[int, ...], Rules]:
    """The bids in the order spoken, and the rules with the kind of auction that they show.

    >>> read_bids("不叫；叫地主；抢地主；不抢", Rules())[0]
    (0, 1, 1, 0)
    """
    return _bids_in(text_of(cell), rules)


def read_doubles(cell: object) -> tuple[bool, ...]:
    return _doubles_in(text_of(cell))


@functools.lru_cache(maxsize=1 << 8)
def _bids_in(text: str, rules: Rules) -> tuple[tuple[int, ...], Rules]:
    words = _words(text)
    try:
        bids = [_BIDS[word] for word in words]
    except KeyError as error:
        raise DoudizhuError(Message("not_a_bid", text=excerpt(error.args[0]))) from None
    if rules.auction != POINTS:
        return tuple(bids), rules
    if any(word in _CALLS for word in words) or (set(bids) <= {0, 1} and sum(bids) > 1):
        return tuple(bids), replace(rules, auction=ROB)
    while MAX_BID in bids and not bids[-1]:  # those who had no turn left, logged as passing
        bids.pop()
    return tuple(bids), rules


@functools.lru_cache(maxsize=1 << 8)
def _doubles_in(text: str) -> tuple[bool, ...]:
    words = _words(text)
    if len(words) not in (0, NUM_SEATS) or not _DOUBLES.keys() >= set(words):
        raise DoudizhuError(Message("not_doubles", text=excerpt(text)))
    speakers = [speaker.rstrip(": ") for speaker in _SPEAKER.findall(fold(text))]
    if speakers and sorted(speakers) != ["0", "1", "2"]:
        raise DoudizhuError(Message("not_doubles", text=excerpt(text)))
    by_player = sorted(zip(speakers or "012", words, strict=False))
    return tuple(_DOUBLES[word] for _, word in by_player)


def _words(text: str) -> list[str]:
    """Without the speakers, as in `0:1;1:pass`."""
    return [] if has_no_value(text) else _WORD.findall(_SPEAKER.sub(" ", fold(text)))
