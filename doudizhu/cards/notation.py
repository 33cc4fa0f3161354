"""From cards in any notation to the plain letters 3456789TJQKA2SB.

Some spellings mean different cards in different notations: `B`, `5D`, `BJ`, `20`. So all the
texts of one input are first searched for clues, and each is then read by the clues of all.

>>> clues = clues_in(["R3344", "B55"])
>>> read_ranks("B55", clues), read_ranks("B55", clues_in(["B55"]))
('S55', 'B55')
"""

import functools
import operator
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeAlias

from doudizhu.cards.faults import fault_in, fault_in_numbers, two_readings
from doudizhu.cards.order import DOUDIZHU_ORDER
from doudizhu.cards.spelling import (
    LETTER_B,
    NUMBERS,
    Clue,
    Grammar,
    Token,
    check_distinct,
    check_length,
    cut,
    fold,
    one_token,
    split_outside_brackets,
    unwrap_list,
    words_of,
)
from doudizhu.errors import InvalidCardsError, Message, excerpt

Written: TypeAlias = str | Sequence[int | str]
"""Cards as a text, or as a list like `[3, 3, 17]` or `["S3", "BJ"]`."""

OWN_SPELLING = re.compile(r"[2-9TJQKA]{2,52}S?B?")
"""Alone, such a text needs no reading: it is in the plain letters already."""

# Five or more of these letters, with two jokers at most, cannot be cards with suits.
_SURELY_PLAIN = re.compile(r"(?=.{5})[2-9TJQKA]*(?:[SBXDR][2-9TJQKA]*){0,2}")
_PLAIN_JOKERS = str.maketrans("BXDR", LETTER_B + "SBB")
_NUMBER_LIST = re.compile(r"\s*\[[\d\s,.-]*\d[\s,]*\][\s.]*")


class _Reading(NamedTuple):
    ranks: str
    clues: int
    suited: int = 0
    """How many of the cards have a suit."""
    rival: "_Reading | None" = None
    """Another notation's reading of the same text. This one is then the plain reading."""


def clues_in(texts: Iterable[Written]) -> int:
    """What the texts show of their notation. One that is no cards shows nothing."""
    found = {_clues(text if isinstance(text, str) else as_text(text)) for text in texts}
    return functools.reduce(operator.or_, found, 0)


def as_text(written: Written) -> str:
    return written if isinstance(written, str) else f"[{', '.join(map(str, written))}]"


def read_ranks(text: str, clues: int, fits: Callable[[str], bool] | None = None) -> str:
    """The ranks in the order in which they were typed, however many there are of each.

    Where the clues leave two readings, the one that `fits` is taken, if just one does.
    """
    reading = _scan(text)
    if reading.rival:
        return _choose(text, reading, reading.rival, clues, fits)
    return _with_b_read(reading.ranks, clues, text)


def split_groups(text: str, most: int) -> list[str]:
    """Several hands in one text. Commas part hands, unless that makes more than `most`."""
    text = unwrap_list(text).rstrip(";；,，。.")
    for separators in (";|/\n,", ";|/\n"):
        groups = split_outside_brackets(text, separators)
        if len(groups) <= most and (len(groups) > 1 or "," in separators):
            return groups
    return groups if len(groups) > 1 else split_outside_brackets(text, ",")


@functools.lru_cache(maxsize=1 << 14)
def _clues(text: str) -> int:
    try:
        reading = _scan(text)
    except InvalidCardsError:
        return 0
    if not reading.rival:
        return reading.clues
    # RLCard's letters rise, so its R is hardly ever followed by a J.
    return Clue.JOKER_WORD | Clue.B_IS_SMALL if "RJ" in fold(text) else 0


@functools.lru_cache(maxsize=1 << 8)  # a text is scanned for clues, and soon again for ranks
def _scan(text: str) -> _Reading:
    check_length(text)
    if _SURELY_PLAIN.fullmatch(text):
        jokers = [one_token(letter) for letter in "SBXDR" if letter in text]
        clues = Clue.NO_SUIT | Clue.NO_NUMBER
        for joker in filter(None, jokers):
            clues |= joker.clues
        return _Reading(text.translate(_PLAIN_JOKERS), clues)
    words = words_of(text)
    if words and words[-1].isdecimal() and _NUMBER_LIST.fullmatch(fold(text)):
        return _numbers(text, words)
    tokens = list(map(one_token, words))
    is_spaced = len(words) > 1 and None not in tokens  # each word is a card
    if is_spaced and "S" not in words and "D" not in words:
        by_word = _reading(text, words, filter(None, tokens))
        may_be_jokers = by_word.suited == 1 and by_word.clues & Clue.JOKER_LETTER  # 9S B
        if not _is_mixed(by_word) and not may_be_jokers:
            return by_word
    return _compare_grammars(text, words, is_spaced)


def _compare_grammars(text: str, words: list[str], is_spaced: bool) -> _Reading:
    plain, suited = (
        _reading(text, words, tokens) if end == len(text) else None
        for tokens, end in (cut(text, Grammar.PLAIN), cut(text, Grammar.SUITED))
    )
    if suited and (not plain or plain.suited or suited.suited > 1):
        return suited
    by_word = _word_by_word(text, words)
    if not plain:
        if by_word and not _is_mixed(by_word):
            return by_word
        raise InvalidCardsError(fault_in(text, words))
    if by_word and by_word.suited == 1 and not is_spaced:  # 33 4S
        by_word = None
    rival = suited or by_word
    return plain._replace(rival=rival) if rival and rival.ranks != plain.ranks else plain


def _word_by_word(text: str, words: list[str]) -> _Reading | None:
    tokens: list[Token] = []
    for word in words:
        token = one_token(word)
        found, end = ([token], len(word)) if token else cut(word, Grammar.PLAIN)
        if end < len(word):
            return None
        tokens += found
    return _reading(text, words, tokens)


def _reading(text: str, words: list[str], tokens: Iterable[Token]) -> _Reading:
    ranks, clues, cards = zip(Token(""), *tokens, strict=True)
    suited = list(filter(None, cards))
    check_distinct(suited, text, Grammar.SUITED)
    shown = 0 if NUMBERS.keys() >= set(words) else Clue.NO_NUMBER
    return _Reading("".join(ranks), functools.reduce(operator.or_, set(clues), shown), len(suited))


def _numbers(text: str, words: list[str]) -> _Reading:
    with suppress(KeyError):
        return _Reading("".join(map(NUMBERS.__getitem__, words)), Clue.NUMBER)
    if set(words) <= {*"23456789", "10"}:
        return _Reading("".join(words).replace("10", "T"), Clue.NO_SUIT | Clue.NO_NUMBER)
    raise InvalidCardsError(fault_in_numbers(text, words))


def _is_mixed(reading: _Reading) -> bool:
    """Whether it takes two notations at once, as `4S 5` and `K 17` do."""
    clues = reading.clues
    return bool(
        (clues & Clue.SUIT_LETTER and clues & Clue.NO_SUIT)
        or (clues & Clue.NUMBER and clues & Clue.NO_NUMBER)
    )


def _choose(
    text: str, plain: _Reading, rival: _Reading, clues: int, fits: Callable[[str], bool] | None
) -> str:
    if rival.clues & Clue.NUMBER:
        for_rival, for_plain = Clue.NUMBER, Clue.NO_NUMBER
    elif rival.suited:
        for_rival, for_plain = Clue.SUIT, Clue.NO_SUIT | Clue.JOKER_LETTER
    else:
        for_rival, for_plain = Clue.SUIT | Clue.JOKER_WORD, Clue.JOKER_LETTER
    readings = [_with_b_read(reading.ranks, clues, text) for reading in (plain, rival)]
    if not _is_mixed(rival) and bool(clues & for_rival) != bool(clues & for_plain):
        return readings[bool(clues & for_rival)]
    # In 3 S the S stands apart, and 3S is how a three and the small joker are printed.
    may_be_plain = not _is_mixed(rival) and not clues & for_rival
    if may_be_plain and {"S", "D"} & set(words_of(text)):
        return readings[0]
    if fits and len(fitting := list(filter(fits, readings))) == 1:
        return fitting[0]
    if may_be_plain and text.strip() == DOUDIZHU_ORDER.sort(readings[0]):
        return readings[0]
    raise two_readings(text, *readings)


def _with_b_read(ranks: str, clues: int, text: str) -> str:
    if LETTER_B not in ranks:
        return ranks
    if clues & Clue.B_IS_SMALL and clues & Clue.B_IS_BIG:
        raise InvalidCardsError(Message("ambiguous_b", text=excerpt(text.strip())))
    return ranks.replace(LETTER_B, "S" if clues & Clue.B_IS_SMALL else "B")
