"""What one text of cards can mean, under each grammar and with what the user has told us."""

import functools
import re
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from typing import Any, NamedTuple, Self, TypeAlias

from doudizhu.cards.spelling import (
    GAP,
    JOKER_MARKS,
    JOKER_NAMES,
    MAX_TEXT,
    NAMED_JOKER,
    RANKS,
    SUITS,
    Grammar,
    any_of,
    check_distinct,
    check_length,
    fold,
    spans,
    tokenize,
    word_at,
    words_of,
)
from doudizhu.errors import (
    DoudizhuError,
    InLetters,
    InvalidCardsError,
    Letters,
    Message,
    excerpt,
    message_of,
)
from doudizhu.support.memo import remembered

Written: TypeAlias = str | Sequence[int | str] | InLetters
"""Cards as a text, as a list like `[3, 3, 17]` or `["S3", "BJ"]`, or as a value."""
Jokers: TypeAlias = str | Sequence[str] | None
"""The small joker's spelling and the big one's, as `"SJ,BJ"` or as a pair."""
Scanner: TypeAlias = Callable[[str], str | None]
"""From a text to its tokens' meanings without suits, or to None if this scanner cannot read it."""

_SUITED_RANKS = RANKS[:-2]
NUMBERS = {
    kind: dict(zip(map(str, numbers), ranks, strict=True))
    for kind, numbers, ranks in (
        ("douzero", [*range(3, 15), 17, 20, 30], RANKS),
        ("ranks", range(3, 18), RANKS),
        ("ids", range(54), "".join(rank * 4 for rank in _SUITED_RANKS) + "SB"),
        ("ids13", range(54), _SUITED_RANKS * 4 + "SB"),
    )
}
"""For each kind of numbers, the rank of each number."""

_LONGEST_JOKER = 20
_WITHOUT_SUITS = str.maketrans("", "", SUITS)
_UNRESOLVED = re.compile(f"[{''.join(JOKER_MARKS.values())}]")
_SOME_JOKER = re.compile("王|鬼|JOKER|🃏")
_DOUZERO = any_of(NUMBERS["douzero"])
_NUMBER_LIST = re.compile(
    rf"\s*[\[({{][\d\s,]*[\])}}]\s*|[{GAP}]*{_DOUZERO}(?:[{GAP}]+{_DOUZERO})+[{GAP}]*"
)
_ONLY_NUMBERS = re.compile(rf"[{GAP}]*\d[{GAP}\d.]*")

_GROUP_SIZES = {
    **dict.fromkeys(("顺子", "順子", "单顺", "單順", "翅膀"), 1),
    **dict.fromkeys(("连对", "連對", "双顺", "雙順"), 2),
    **dict.fromkeys(("飞机", "飛機", "三顺", "三順", "三不带", "三不帶"), 3),
    **dict.fromkeys(("炸弹", "炸彈"), 4),
}
"""For the name of a category, how many cards of a rank its main group has."""
_WITHOUT_KICKERS = {"连对", "連對", "双顺", "雙順", "炸弹", "炸彈"}
# In 三个三带二 and 三三三带二, the 三 before 带 is a rank.
_CATEGORY = re.compile(
    rf"({any_of(_GROUP_SIZES)}|(?<![个個张張三四])[三四][带帶](?:[一二两兩][对對]?|[对對](?=\W))):?"
)


class Notation(NamedTuple):
    """What the cards do not say of themselves, and the user has."""

    jokers: tuple[str, ...] = ()
    """The small joker's spelling and the big one's."""
    numbers: str | None = None
    """One of `NUMBERS`. Without it, numbers are DouZero's."""

    @classmethod
    def of(cls, jokers: Jokers = None, numbers: str | None = None) -> Self:
        """From the options as they were typed."""
        kind = fold(numbers).strip().lower() if numbers else None
        if kind and kind not in NUMBERS:
            choices = ", ".join(NUMBERS)
            raise DoudizhuError(Message("unknown_numbers", name=excerpt(numbers), choices=choices))
        return cls(_joker_spellings(jokers) if jokers else (), kind)

    def card_count(self, text: str) -> int | None:
        """How many cards the text has in its first reading, or None if it has no reading."""
        ranks = first_scan(scanners(self), text)
        return None if ranks is None else len(ranks)


UNTOLD = Notation()


def _joker_spellings(jokers: str | Sequence[str]) -> tuple[str, ...]:
    parts = re.split("[,，、]", jokers) if isinstance(jokers, str) else map(str, jokers)
    spellings = tuple(part.strip() for part in parts)
    is_pair = len(set(spellings)) == len(spellings) == 2
    if not is_pair or not all(0 < len(spelling) <= _LONGEST_JOKER for spelling in spellings):
        raise DoudizhuError(Message("jokers_syntax", text=excerpt(jokers)))
    for spelling in spellings:
        if set(fold(spelling)) <= set(_SUITED_RANKS) and not spelling.isdecimal():
            raise DoudizhuError(Message("joker_is_rank", text=excerpt(spelling)))
    return spellings


def as_text(written: object) -> str:
    """A list from a log may hold anything, such as null for a pass."""
    if isinstance(written, str):
        return written
    if isinstance(written, InLetters):  # in words that no notation reads otherwise
        letters = str(written).removeprefix("pass")
        return " ".join(JOKER_NAMES.get(rank) or f"单{rank}" for rank in letters)
    return "" if written is None else str(_plain(written))


def _plain(value: object) -> object:
    """NumPy's arrays and numbers as Python's, bytes as text, and 3.0 as 3."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple | range):
        return [item if type(item) in (int, str) else _plain(item) for item in value]
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return int(value) if isinstance(value, float | Decimal) and float(value).is_integer() else value


class Scanners(NamedTuple):
    """One for each way to cut a text into cards, the likeliest first."""

    joker_letters: Scanner
    suit_letters: Scanner
    joker_words: Scanner
    numbers: Scanner


@functools.lru_cache(maxsize=4)
def scanners(notation: Notation) -> Scanners:
    """They remember their texts, since the same moves recur."""
    grammars = Grammar.JOKER_LETTERS, Grammar.SUIT_LETTERS, Grammar.JOKER_WORDS, None
    return Scanners(*(remembered(functools.partial(_scan, notation, one)) for one in grammars))


def first_scan(ways: Iterable[Scanner], text: str) -> str | None:
    """By the first of these scanners that can read the text."""
    return next((ranks for scan in ways if (ranks := scan(text)) is not None), None)


def _scan(notation: Notation, grammar: Grammar | None, text: str) -> str | None:
    if len(text) > MAX_TEXT:
        return None
    if grammar is None:
        return _numbered(notation, text)
    cards = fold(_with_jokers_named(notation, grammar, text) if notation.jokers else text)
    if notation.numbers and _ONLY_NUMBERS.fullmatch(cards):
        return None
    if categories := [] if cards.isascii() else _CATEGORY.findall(cards):
        cards = _CATEGORY.sub(" ", cards)
    if (tokens := tokenize(cards, grammar)) is None:
        return None
    ranks = "".join(tokens)
    if not ranks.isascii():
        suited = [token for token in tokens if token[-1] in SUITS]
        if len(set(suited)) < len(suited):
            return None
        ranks = ranks.translate(_WITHOUT_SUITS)
    if notation.jokers and _UNRESOLVED.search(ranks):
        return None
    if _NUMBER_LIST.fullmatch(cards) and len(ranks) != len(words_of(cards)):
        return None  # there, 20 is one card
    return _of_category(categories, ranks) if categories else ranks


def _numbered(notation: Notation, text: str) -> str | None:
    words = words_of(_with_jokers_named(notation, None, text) if notation.jokers else text)
    if notation.numbers in ("ids", "ids13") and len(set(words)) < len(words):
        return None
    ranks: list[Any] = list(map(_ranks_by_number(notation.numbers).get, words))
    return None if None in ranks else "".join(ranks)


@functools.cache
def _ranks_by_number(kind: str | None) -> dict[str, str]:
    """A spreadsheet may write 3 as 3.0."""
    ranks = NUMBERS[kind or "douzero"] | {name: rank for rank, name in JOKER_NAMES.items()}
    ranks = {word: rank.lower() if rank in JOKER_NAMES else rank for word, rank in ranks.items()}
    return ranks | {f"{word}.0": rank for word, rank in ranks.items()}


def _with_jokers_named(notation: Notation, grammar: Grammar | None, text: str) -> str:
    """The user's spellings of the jokers give way to names that every grammar knows."""
    pattern = _joker_pattern(notation.jokers, grammar)
    return pattern.sub(lambda x: f" {JOKER_NAMES[x.lastgroup]} " if x.lastgroup else x[0], text)


@functools.lru_cache(maxsize=1 << 4)
def _joker_pattern(jokers: tuple[str, ...], grammar: Grammar | None) -> re.Pattern[str]:
    """Names come first, then the longer spelling. Case counts only if it tells the two apart."""
    patterns = [f"(?i:{NAMED_JOKER})"]
    for spelling, rank in sorted(zip(jokers, "SB", strict=False), key=lambda x: -len(x[0])):
        pattern = f"(?P<{rank}>{re.escape(spelling)})"
        if spelling.isdecimal() or (grammar == Grammar.SUIT_LETTERS and fold(spelling) in "CDHS"):
            pattern = f"(?<![0-9TJQKA]){pattern}(?![0-9TJQKA])"
        patterns.append(pattern)
    return re.compile("|".join(patterns), re.IGNORECASE * (len(set(map(fold, jokers))) > 1))


def _of_category(names: list[str], ranks: str) -> str | None:
    """炸弹4 and 连对345 name each rank once. Where there may be kickers, all cards are written."""
    size = max(_GROUP_SIZES.get(name, 3 + name.startswith("四")) for name in names)
    most = max(map(ranks.count, ranks), default=0)
    if most == 1 and _WITHOUT_KICKERS.issuperset(names):
        return ranks * size
    return ranks if most >= size else None


def why_unreadable(text: str, notation: Notation) -> str:
    """For a text that no scanner reads, in the words that were typed."""
    try:
        check_length(text)
        words = words_of(text)
        if words and all(re.fullmatch(r"-?\d{1,2}(\.0)?", word) for word in words):
            return _why_no_numbers(text, words, notation)
        return _why_no_cards(text, notation)
    except InvalidCardsError as error:
        return message_of(error)


def _why_no_numbers(text: str, words: list[str], notation: Notation) -> Message:
    quoted, known = excerpt(text.strip()), _ranks_by_number(notation.numbers)
    number = next((word for word in words if word not in known), None)
    if number is None:
        return Message("card_twice", card=max(words, key=words.count))
    readings = [
        Message("reading", cards=in_words(ranks.upper()), option=f"--numbers {kind}")
        for kind in NUMBERS
        if (ranks := _numbered(Notation(numbers=kind), text))
    ]
    if readings and not notation.numbers:
        return Message("which_numbers", text=quoted, readings=either(readings))
    kind = notation.numbers or "douzero"
    return Message("not_a_card_number", number=excerpt(number), text=quoted, kind=kind)


def _why_no_cards(typed: str, notation: Notation) -> Message:
    """Blames the place that the better of two grammars cannot get past."""
    named = _with_jokers_named(notation, Grammar.JOKER_LETTERS, typed)
    text, has_category = _CATEGORY.subn(" ", named.replace("：", ":"))
    plain, suited = spans(text, Grammar.JOKER_LETTERS), spans(text, Grammar.SUIT_LETTERS)
    (tokens, place), quoted = max(plain, suited, key=lambda cut: cut[1]), excerpt(typed.strip())
    if place == len(text):
        check_distinct(tokens)
        if notation.jokers and (other := _UNRESOLVED.findall("".join(x for _, x in tokens))):
            told = excerpt(",".join(notation.jokers))
            return Message("other_joker", joker=excerpt(other[0]), text=quoted, jokers=told)
        if has_category:
            return Message("not_its_category", text=quoted)
        return _why_no_numbers(typed, words_of(typed), notation)
    joker = _SOME_JOKER.search(fold(text), max(place - 1, 0), place + len("JOKER"))
    if joker and joker.end() > place:  # else it ends a name that was read, as in 大王
        word = excerpt(text[slice(*joker.span())])
        return Message("which_joker", joker=word, small=Letters("S"), big=Letters("B"))
    word = word_at(text, place)
    if suited[1] > plain[1] and spans(word, Grammar.JOKER_LETTERS)[0]:
        return Message("suit_missing", card=excerpt(word), text=quoted)
    return Message("not_a_card", letter=excerpt(text[place]), text=quoted, ranks=Letters(RANKS))


def in_words(ranks: str) -> str:
    """With the jokers by name, since their letters are what is in doubt."""
    cards = Letters("".join(sorted(ranks, key=RANKS.index)).rstrip("SB"))
    if "S" in ranks and "B" in ranks:
        return Message("cards_and_jokers", cards=cards) if cards else Message("both_jokers")
    if "S" in ranks:
        return Message("cards_and_small", cards=cards) if cards else Message("small_joker")
    if "B" in ranks:
        return Message("cards_and_big", cards=cards) if cards else Message("big_joker")
    return cards


def either(readings: Sequence[Message]) -> Message:
    return functools.reduce(lambda one, other: Message("either", one=one, other=other), readings)
