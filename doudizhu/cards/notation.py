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
    word_at,
    words_of,
)
from doudizhu.errors import InvalidCardsError, Message, excerpt

Written: TypeAlias = str | Sequence[int | str]
"""Cards as a text, or as a list like `[3, 3, 17]` or `["S3", "BJ"]`."""

# Five or more of these letters, with two jokers at most, cannot be cards with suits.
_SURELY_PLAIN = re.compile(r"(?=.{5})[2-9TJQKA]*(?:[SBXDR][2-9TJQKA]*){0,2}")
_PLAIN_JOKERS = str.maketrans("BXDR", LETTER_B + "SBB")
_NUMBER_LIST = re.compile(r"\s*\[[\d\s,.-]*\d[\s,]*\][\s.]*")
_SOME_JOKER = re.compile("王|鬼|JOKER|🃏")


class _Reading(NamedTuple):
    ranks: str
    clues: int
    suited: int = 0
    """How many of the cards have a suit."""
    rival: "_Reading | None" = None
    """Another notation's reading of the same text. This one is then the plain reading."""


def clues_in(texts: Iterable[Written]) -> int:
    """What the texts show of their notation. One that is no cards shows nothing."""
    return functools.reduce(operator.or_, map(_clues, map(as_text, texts)), 0)


def as_text(written: Written) -> str:
    return written if isinstance(written, str) else str(list(written))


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


def _clues(text: str) -> int:
    try:
        reading = _scan(text)
    except InvalidCardsError:
        return 0
    if not reading.rival:
        return reading.clues
    # RLCard's letters rise, so its R is hardly ever followed by a J.
    return Clue.JOKER_WORD | Clue.B_IS_SMALL if "RJ" in fold(text) else 0


@functools.lru_cache(maxsize=1 << 14)
def _scan(text: str) -> _Reading:
    check_length(text)
    if _SURELY_PLAIN.fullmatch(text):
        jokers = [one_token(letter) for letter in "SBXDR" if letter in text]
        clues = Clue.NO_SUIT | Clue.NO_NUMBER
        for joker in filter(None, jokers):
            clues |= joker.clues
        return _Reading(text.translate(_PLAIN_JOKERS), clues)
    words = words_of(text)
    if _NUMBER_LIST.fullmatch(fold(text)):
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
        raise InvalidCardsError(_fault_in(text, words))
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
    raise InvalidCardsError(_fault_in_numbers(text, words))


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
    if may_be_plain and text.strip() == _sorted(readings[0]):
        return readings[0]
    raise _ambiguous(text, *readings)


def _with_b_read(ranks: str, clues: int, text: str) -> str:
    if LETTER_B not in ranks:
        return ranks
    if clues & Clue.B_IS_SMALL and clues & Clue.B_IS_BIG:
        raise InvalidCardsError(Message("ambiguous_b", text=excerpt(text.strip())))
    return ranks.replace(LETTER_B, "S" if clues & Clue.B_IS_SMALL else "B")


def _sorted(ranks: str) -> str:
    return "".join(sorted(ranks, key=DOUDIZHU_ORDER.letters.index))


def _ambiguous(text: str, *readings: str) -> InvalidCardsError:
    def named(ranks: str) -> str:
        plain = _sorted(ranks).rstrip("SB")
        if "S" in ranks and "B" in ranks:
            plain = Message("cards_and_jokers", cards=plain) if plain else Message("both_jokers")
        elif "S" in ranks:
            plain = Message("cards_and_small", cards=plain) if plain else Message("small_joker")
        elif "B" in ranks:
            plain = Message("cards_and_big", cards=plain) if plain else Message("big_joker")
        return plain

    one, other = readings
    return InvalidCardsError(
        Message(
            "ambiguous_cards",
            text=excerpt(text.strip()),
            one=named(one),
            other=named(other),
            one_spelling=" ".join(_sorted(one)),
            other_spelling=" ".join(_sorted(other)),
        )
    )


def _fault_in(text: str, words: list[str]) -> Message:
    """Blames the place that the better of the two grammars cannot get past."""
    if len(words) > 1 and "".join(words).isdecimal():
        return _fault_in_numbers(text, words)
    plain_end, suited_end = cut(text, Grammar.PLAIN)[1], cut(text, Grammar.SUITED)[1]
    place, quoted = max(plain_end, suited_end), excerpt(text.strip())
    word = word_at(text, place)
    if joker := _SOME_JOKER.search(fold(text), max(place - 1, 0), place + len("JOKER")):
        return Message("which_joker", joker=excerpt(text[slice(*joker.span())]))
    if suited_end > plain_end and cut(word, Grammar.PLAIN)[0]:
        return Message("suit_missing", card=excerpt(word), text=quoted)
    return Message(
        "not_a_card", letter=excerpt(text[place]), text=quoted, ranks=DOUDIZHU_ORDER.letters
    )


def _fault_in_numbers(text: str, words: list[str]) -> Message:
    number = next(word for word in words if word not in NUMBERS)
    return Message("not_a_card_number", number=excerpt(number), text=excerpt(text.strip()))
