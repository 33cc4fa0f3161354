"""How cards are spelled: the words for ranks, suits and jokers, and cutting a text into them."""

import functools
import itertools
import re
import string
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from doudizhu.errors import InvalidCardsError, Message

MAX_TEXT = 1_000
"""Characters in one group of cards. A whole deck written as `[10 H], ` takes under half."""


class Clue:
    """Bits for what a text shows of its notation. Plain integers, as `enum.Flag` is slow."""

    SUIT = 1 << 0
    SUIT_LETTER = 1 << 1
    NO_SUIT = 1 << 2
    JOKER_LETTER = 1 << 3
    JOKER_WORD = 1 << 4
    """`BJ` or `RJ`."""
    B_IS_BIG = 1 << 5
    B_IS_SMALL = 1 << 6
    NUMBER = 1 << 7
    """One of DouZero's numbers above 10."""
    NO_NUMBER = 1 << 8


class Token(NamedTuple):
    ranks: str
    """In the plain letters, but for `LETTER_B`."""
    clues: int = 0
    card: str = ""
    """Rank and suit, like `Th`, if it has a suit."""


LETTER_B = "b"
"""A `B` as it was typed, which is either joker."""

NUMBERS = dict(zip(map(str, [*range(3, 15), 17, 20, 30]), "3456789TJQKA2SB", strict=True))
"""DouZero's."""


def _meanings(**spellings: str) -> dict[str, str]:
    return {word: meaning for meaning, words in spellings.items() for word in words.split()}


_RANKS = {
    **dict(zip("23456789TJQKA二三四五六七八九十", "23456789TJQKA23456789T", strict=True)),
    **_meanings(T="10 0", J="勾 钩", Q="圈", K="老K", A="尖"),
}
_SUITS = _meanings(
    c="♣ ♧ 梅花 草花", d="♦ ♢ 方块 方塊 方片", h="♥ ♡ ❤ 红桃 紅桃 红心 紅心", s="♠ ♤ 黑桃"
)
_JOKER_NAMES = _meanings(
    S="小王 副王 小鬼 小猫 小怪 SMALLJOKER LITTLEJOKER BLACKJOKER (BWJ)",
    B="大王 正王 大鬼 大猫 大怪 BIGJOKER REDJOKER (CJ)",
    SB="王炸 双王 雙王 对王 對王 一对王 大小王 大小鬼 火箭 ROCKET",
)
_JOKERS = {
    **{name: Token(ranks) for name, ranks in _JOKER_NAMES.items()},
    "S": Token("S", Clue.JOKER_LETTER | Clue.B_IS_BIG),
    "X": Token("S", Clue.JOKER_LETTER | Clue.B_IS_BIG),
    "B": Token(LETTER_B, Clue.JOKER_LETTER),
    "D": Token("B", Clue.JOKER_LETTER),
    "R": Token("B", Clue.JOKER_LETTER | Clue.B_IS_SMALL),
    "BJ": Token("S", Clue.JOKER_WORD | Clue.B_IS_SMALL),
    "RJ": Token("B", Clue.JOKER_WORD | Clue.B_IS_SMALL),
}
_COUNTS = {
    **dict.fromkeys(("单", "单张"), 1),
    **dict.fromkeys(("对", "對", "对子", "一对", "一對"), 2),
    **{
        numeral + unit: count
        for count, numerals in enumerate(["一1", "两兩二2", "三3", "四4"], 1)
        for numeral in numerals
        for unit in "个個张張"
    },
}

_FULL_WIDTH = {chr(ord(plain) + 0xFEE0): plain.upper() for plain in string.printable[:94]}
_FOLDED = str.maketrans(
    _FULL_WIDTH
    | dict(zip(string.ascii_lowercase, string.ascii_uppercase, strict=True))
    | dict(zip("、､﹐﹑﹔﹕。【】", ",,,,;:.[]", strict=True))
    | dict.fromkeys("「」『』“”\N{LEFT SINGLE QUOTATION MARK}\N{RIGHT SINGLE QUOTATION MARK}", '"')
    | dict.fromkeys("\N{ZERO WIDTH SPACE}\N{ZERO WIDTH NO-BREAK SPACE}\N{WORD JOINER}", " ")
)


def fold(text: str) -> str:
    """In upper case and with ASCII punctuation. Each character keeps its place, for quoting."""
    return text.translate(_FOLDED)


def _any_of(words: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(words, key=len, reverse=True)))})"


# Neither - nor . stands between cards: 3-7 is a chain to some, and 3.0 a spreadsheet's 3.
_GAP = r"""\s,\[\](){}"'+带帶"""
_END = r"[.!]+[\s\])\"']*$"
# 十三 is a number, and 三带二 a kind of move.
_RANK = rf"(?:1\s*0|(?!十[二三四]|[三四][带帶][二两对](?![2-9TJQKA1])){_any_of(_RANKS)})"
_SYMBOL = rf"(?:{_any_of(_SUITS)}[\ufe0e\ufe0f]?)"  # with or without the mark of an emoji
_SUIT = rf"(?:{_SYMBOL}|[CDHS])"
_JOKER = "[SBXDR]"
# Among suit letters, a joker's letter stands in a word of its own or with the other joker's.
_LONE_JOKER = rf"(?:(?<![0-9A-Z])|(?<={_JOKER})(?<![0-9A-Z].)){_JOKER}(?={_JOKER}?(?![0-9A-Z]))"
_NAME = _any_of(_JOKER_NAMES).replace("JOKER", r"[\s_-]?JOKER")
_COUNTED = rf"{_any_of(_COUNTS)}\s*{_RANK}(?!{_RANK}(?![个個张張]))"  # 对33 may mean 33
_WORD = re.compile(rf"\((?:BWJ|CJ)\)|[^{_GAP}]+")
_BOTH_PARTS = re.compile(rf"({_SUIT}|{_any_of(_COUNTS)})?({_RANK}|X)({_SUIT})?")


def _suited(rank: str, suit: str) -> str:
    """A suit belongs to the rank that it touches, and only then to one a space away."""
    after = rf"{rank}\s+(?!{_JOKER}{{2}}){suit}(?!{rank})"
    before = rf"{suit}(?<!{_JOKER}{{2}})\s+{rank}(?!{suit})"
    return f"{rank}{suit}|{suit}{rank}|{after}|{before}"


class Grammar(Enum):
    PLAIN = auto()
    """S and D are jokers. A rank may have a suit that is a symbol or a word."""
    SUITED = auto()
    """Every rank has a suit, which may be a letter."""
    POKER = auto()
    """Likewise, but there are no jokers, and X is ten."""


@functools.cache
def _pattern(grammar: Grammar) -> re.Pattern[str]:
    card = {
        Grammar.PLAIN: rf"{_NAME}|{_COUNTED}|{_suited(_RANK, _SYMBOL)}|{_RANK}|{_JOKER}",
        Grammar.SUITED: rf"{_NAME}|[BR]J|{_suited(_RANK, _SUIT)}|{_LONE_JOKER}",
        Grammar.POKER: _suited(f"(?:{_RANK}|X)", _SUIT) + rf"|(?:{_RANK}|X)[\s,]+{_SUIT}",
    }[grammar]
    return re.compile(rf"({card})|[{_GAP}]|{_END}")


def cut(text: str, grammar: Grammar) -> tuple[list[Token], int]:
    """The tokens that `text` starts with, and the place at which they end."""
    matches = list(_matches(text, grammar))
    return [_token(match[1]) for match in matches if match[1]], matches[-1].end() if matches else 0


def _matches(text: str, grammar: Grammar) -> Iterator[re.Match[str]]:
    folded, pattern, end = fold(text), _pattern(grammar), 0
    while match := pattern.match(folded, end):
        end = match.end()
        yield match


def check_distinct(cards: list[str], text: str, grammar: Grammar) -> None:
    """Refuse a suited card that comes twice, in the spelling that `text` has for it."""
    if len(set(cards)) < len(cards):
        twice = typed = next(card for card in cards if cards.count(card) > 1)
        for match in _matches(text, grammar):
            if match[1] and _token(match[1]).card == twice:
                typed = " ".join(text[match.start() : match.end()].split())
        raise InvalidCardsError(Message("card_twice", card=typed))


@functools.lru_cache(maxsize=1 << 12)
def _token(spelling: str) -> Token:
    spelling = re.sub(r"[\s,_\ufe0e\ufe0f-]", "", spelling)
    if spelling in _JOKERS:
        return _JOKERS[spelling]
    before, rank, after = _BOTH_PARTS.findall(spelling)[0]
    rank = _RANKS.get(rank, "T")
    if not after and before in ("", *_COUNTS):
        return Token(rank * _COUNTS.get(before, 1), Clue.NO_SUIT)
    suit = before or after
    if suit in _SUITS:
        return Token(rank, Clue.SUIT, rank + _SUITS[suit])
    return Token(rank, Clue.SUIT | Clue.SUIT_LETTER, rank + suit.lower())


def words_of(text: str) -> list[str]:
    """Folded, and without what stands between them."""
    return _WORD.findall(fold(text).rstrip(".! "))


@functools.lru_cache(maxsize=1 << 12)
def one_token(word: str) -> Token | None:
    """What a word means if it is a single card, or the name of several, as a whole."""
    if len(word) > 1 and word != "10" and word in NUMBERS:
        return Token(NUMBERS[word], Clue.NUMBER)
    for grammar in (Grammar.SUITED, Grammar.PLAIN):
        tokens, end = cut(word, grammar)
        if len(tokens) == 1 and end == len(word):
            return tokens[0]
    return None


def check_length(text: str) -> None:
    if len(text) > MAX_TEXT:
        raise InvalidCardsError(Message("cards_too_long", count=len(text), most=MAX_TEXT))


def word_at(text: str, place: int) -> str:
    """What was typed from `place` to the next gap."""
    word = _WORD.match(fold(text), place)
    return text[place : word.end() if word else place + 1]


def split_outside_brackets(text: str, separators: str) -> list[str]:
    """Split at these ASCII characters in any of their widths, but keep `[3, 3]` whole.

    `、` counts as a comma only if there is no other separator: `3、3，5、5` has two parts.
    """
    marks = re.finditer(rf"[{separators}](?![^\[\]()]{{0,200}}[\])])", fold(text))
    places = [mark.start() for mark in marks]
    edges = [-1, *([place for place in places if text[place] != "、"] or places), len(text)]
    return [text[start + 1 : end] for start, end in itertools.pairwise(edges)]


def unwrap_list(text: str) -> str:
    """The items of a list of lists, or of a list of words. `[3, 3]` is one item, and stays."""
    folded = fold(text := text.strip())
    is_list = re.fullmatch(r"\[(?:[^\[\]]|\[[^\[\]]*\])*\]", folded)
    return text[1:-1] if is_list and re.search(r"[^\d\s,]", folded[1:-1]) else text
