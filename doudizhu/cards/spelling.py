"""The tokenizer for cards: the words for ranks, suits and jokers, and cutting a text into them.

A token's meaning is a few characters: ranks from 3456789TJQKA2, each followed by its suit's symbol
if it has one, and `s` or `b` for the small or the big joker. A joker whose spelling differs between
notations is one of `JOKER_MARKS`, for `doudizhu.notation` to resolve.
"""

import functools
import re
import string
from collections.abc import Iterable
from enum import IntEnum, auto

from doudizhu.errors import InvalidCardsError, Message
from doudizhu.support.memo import remembered

MAX_TEXT = 1_000
"""Characters in one group of cards. A whole deck written as `[10 H], ` takes under half."""

RANKS = "3456789TJQKA2SB"
SUITS = "♣♦♥♠"
JOKER_MARKS = dict(zip(["S", "B", "X", "D", "R", "SJ", "BJ", "RJ"], "SBXDRxyz", strict=True))
JOKER_NAMES = {"S": "小王", "B": "大王"}
"""These mean the same in every notation."""


def _meanings(words_by_meaning: dict[str, str]) -> dict[str, str]:
    return {word: meaning for meaning, words in words_by_meaning.items() for word in words.split()}


_RANK_WORDS = {
    **dict(zip("23456789TJQKA二三四五六七八九十", "23456789TJQKA23456789T", strict=True)),
    **_meanings({"T": "10 0", "J": "勾 钩", "Q": "圈", "K": "老K", "A": "尖"}),
}
_SUIT_WORDS = _meanings(
    {
        "♣": "♣ ♧ 梅花 草花",
        "♦": "♦ ♢ 方块 方塊 方片",
        "♥": "♥ ♡ ❤ 红桃 紅桃 红心 紅心",
        "♠": "♠ ♤ 黑桃",
    }
)
_JOKER_WORDS = _meanings(
    {
        "s": "小王 副王 小鬼 小猫 小怪 SMALLJOKER LITTLEJOKER BLACKJOKER (BWJ)",
        "b": "大王 正王 大鬼 大猫 大怪 BIGJOKER REDJOKER (CJ)",
        "sb": "王炸 双王 雙王 对王 對王 一对王 大小王 大小鬼 火箭 ROCKET",
    }
)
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
    return text.upper() if text.isascii() else text.translate(_FOLDED)


def any_of(words: Iterable[str]) -> str:
    """A regular expression that tries the longest first."""
    return f"(?:{'|'.join(map(re.escape, sorted(words, key=len, reverse=True)))})"


# Neither - nor . stands between cards: 3-7 is a chain to some, and 3.0 a spreadsheet's 3.
GAP = r"""\s,\[\](){}"'+带帶"""
_BEFORE_WINGS = rf"-(?<={any_of(rank * 3 for rank in RANKS)}-)"  # OpenSpiel's 333444-56
_SKIPPED = rf"""(?:[\s,\[\]){{}}"'+带帶]|\((?!BWJ\)|CJ\))|{_BEFORE_WINGS}|[.!]+[\s\])"']*$)*+"""
_WORD = re.compile(rf"\((?:BWJ|CJ)\)|[^{GAP}]+")

# 十三 is a number, and no two cards.
_RANK = r"(?:[2-9TJQKA0二三四五六七八九勾钩圈尖]|1\s*0|老K|十(?![二三四]))"
_EMOJI = "[\ufe0e\ufe0f]?"
_SYMBOL = rf"(?:{any_of(_SUIT_WORDS)}{_EMOJI})"
_SUIT = rf"(?:[CDHS]|{_SYMBOL})"
_NAME = any_of(_JOKER_WORDS).replace("JOKER", r"[\s_-]?JOKER")
NAMED_JOKER = rf"(?:🃏{_EMOJI}\s*)?{_NAME}(?:🃏{_EMOJI})?"
_COUNTED = rf"{any_of(_COUNTS)}\s*{_RANK}(?!{_RANK}(?![个個张張]))"  # 对33 may mean 33
_CHAIN = rf"(?<![0-9A-Z])(?!2){_RANK}\s*[到至]\s*(?!2){_RANK}(?![0-9A-Z])"
_BARE_LETTERS = "[2-9TJQKASBXDR]++$"
_LETTER = "[SBXDR]"
# Among suit letters, a joker's letter stands in a word of its own or with the other joker's.
_LONE_LETTER = rf"(?:(?<![0-9A-Z])|(?<={_LETTER})(?<![0-9A-Z].)){_LETTER}(?={_LETTER}?(?![0-9A-Z]))"
_SUIT_AFTER = rf"(?<![0-9A-Z]){_RANK}[CDHS](?![0-9A-Z])"
_JOKER_WORD = r"[SBR]J(?=[SBR]J|(?![0-9A-Z]))|(?<=[SBR]J)[SBR]J"
_PARTS = re.compile(rf"({_SUIT}|{any_of(_COUNTS)})?({_RANK}|X)(?:({_SUIT})|[到至]({_RANK}))?")
_SUIT_OF = _SUIT_WORDS | dict(zip("CDHS", SUITS, strict=True))


def _suited(rank: str, suit: str, spaced_suit: str) -> str:
    """A suit belongs to the rank that it touches, and only then to one a space away."""
    after, before = rf"{rank}\s+{spaced_suit}(?!{rank})", rf"{spaced_suit}\s+{rank}(?!{suit})"
    return f"{rank}{suit}|{suit}{rank}|{after}|{before}"


class Grammar(IntEnum):
    """Where one card ends and the next starts depends on what the letters S and D are."""

    JOKER_LETTERS = auto()
    """They are jokers. A rank may have a suit that is a symbol or a word."""
    SUIT_LETTERS = auto()
    """They are suits, and every rank has a suit. `BJ` and `RJ` are RLCard's jokers."""
    JOKER_WORDS = auto()
    """The jokers are two of `SJ`, `BJ` and `RJ`, so no suit's letter stands before a rank."""
    POKER = auto()
    """Every rank has a suit, there are no jokers, and X is ten."""


@functools.cache
def _pattern(grammar: Grammar) -> re.Pattern[str]:
    """Its groups are letters that mean themselves, another token, and all from what is no card."""
    ranks = f"{_COUNTED}|{_CHAIN}|{_suited(_RANK, _SYMBOL, _SYMBOL)}"
    poker_rank = f"(?:{_RANK}|X)"
    token = {
        Grammar.JOKER_LETTERS: f"{ranks}|{_RANK}|{NAMED_JOKER}|{_LETTER}",
        Grammar.SUIT_LETTERS: (
            f"{_suited(_RANK, _SUIT, _SYMBOL)}|{NAMED_JOKER}|[BR]J|{_LONE_LETTER}"
        ),
        Grammar.JOKER_WORDS: (f"{ranks}|{_SUIT_AFTER}|{_RANK}|{NAMED_JOKER}|{_JOKER_WORD}"),
        Grammar.POKER: rf"{_suited(poker_rank, _SUIT, _SUIT)}|{poker_rank}[\s,]+{_SUIT}",
    }[grammar]
    bare = _BARE_LETTERS if grammar == Grammar.JOKER_LETTERS else "(?!)"
    return re.compile(rf"{_SKIPPED}(?:({bare})|({token})|(.+))", re.DOTALL)


def tokenize(folded: str, grammar: Grammar) -> list[str] | None:
    """The meaning of each token, or None if some part of the text is no card."""
    tokens = _pattern(grammar).findall(folded)
    if tokens and tokens[-1][2]:
        return None
    meaning = _MEANINGS[grammar]
    return [bare or meaning(token) for bare, token, _ in tokens]


def spans(text: str, grammar: Grammar) -> tuple[list[tuple[str, str]], int]:
    """For a refusal: the first tokens, as typed and as meant, and the place of what is no card."""
    folded, tokens = fold(text), list[tuple[str, str]]()
    for match in _pattern(grammar).finditer(folded):
        if match[3]:
            return tokens, match.start(3)
        typed = text[slice(*match.span(match.lastindex or 0))]
        tokens.append((typed, match[1] or _MEANINGS[grammar](match[2])))
    return tokens, len(text)


def _meaning(jokers: dict[str, str], token: str) -> str:
    token = re.sub(r"[\s,_🃏\ufe0e\ufe0f-]", "", token)
    if token in jokers:
        return jokers[token]
    before, word, after, last = _PARTS.findall(token)[0]
    rank = _RANK_WORDS.get(word, "T")
    if last:
        low, high = sorted(map(RANKS.index, (rank, _RANK_WORDS[last])))
        return RANKS[low : high + 1]
    if suit := _SUIT_OF.get(before or after):
        return rank + suit
    return rank * _COUNTS.get(before, 1)


_LETTER_MARKS = {letter: JOKER_MARKS[letter] for letter in "SBXDR"}
_MEANINGS = {
    grammar: remembered(functools.partial(_meaning, jokers))
    for grammar, jokers in {
        Grammar.JOKER_LETTERS: _JOKER_WORDS | _LETTER_MARKS,
        Grammar.SUIT_LETTERS: _JOKER_WORDS | _LETTER_MARKS | {"BJ": "s", "RJ": "b"},
        Grammar.JOKER_WORDS: _JOKER_WORDS | JOKER_MARKS,
        Grammar.POKER: {},
    }.items()
}


def check_distinct(tokens: Iterable[tuple[str, str]]) -> None:
    """Refuse a card with a suit that comes twice. `tokens` are as `spans` gives them."""
    seen = set()
    for typed, card in tokens:
        if card in seen and card[-1] in SUITS:
            raise InvalidCardsError(Message("card_twice", card=" ".join(typed.split())))
        seen.add(card)


def check_length(text: str) -> None:
    if len(text) > MAX_TEXT:
        raise InvalidCardsError(Message("cards_too_long", count=len(text), most=MAX_TEXT))


def words_of(text: str) -> list[str]:
    """Folded, and without what stands between them."""
    return _WORD.findall(fold(text).rstrip(".! "))


def word_at(text: str, place: int) -> str:
    """What was typed from `place` to the next gap."""
    word = _WORD.match(fold(text), place)
    return text[place : word.end() if word else place + 1]
