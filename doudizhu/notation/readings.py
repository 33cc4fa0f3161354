"""Reading all the cards of one game, position or puzzle together.

Some spellings mean different cards in different notations: `B`, `5D`, `BJ`, `20`. So the texts are
read in each notation that they could be in, and the caller's rules say which readings are possible.
One must remain.

>>> read_together(["R3344", "B55"], Notation(), list), read_together(["B55"], Notation(), list)
(['B3344', 'S55'], ['B55'])
"""

import functools
import itertools
import math
import operator
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeAlias, TypeVar

from doudizhu.cards.spelling import JOKER_MARKS, RANKS
from doudizhu.errors import DoudizhuError, InvalidCardsError, Message, excerpt, message_of
from doudizhu.notation.cards import (
    Notation,
    Scanner,
    either,
    first_scan,
    in_words,
    scanners,
    why_unreadable,
)

Value = TypeVar("Value")

_LETTER_PAIRS = ("S", "B"), ("X", "D"), ("B", "R"), ("S", "X")
"""The small joker and the big one. The first pair that has all the letters of an input is meant."""
_WORD_PAIRS = ("BJ", "RJ"), ("SJ", "BJ")
"""Any of these may be meant."""
_MIXED_LETTERS = {"S": "S", "X": "S", "B": "B", "D": "B", "R": "B"}
_MAY_BE_JOKER_WORD = re.compile("[JjＪｊ](?<=[SBRsbrＳＢＲｓｂｒ].)")  # noqa: RUF001
_MAY_BE_SUIT_LETTER = re.compile("[CDHSＣＤＨＳ]", re.IGNORECASE)  # noqa: RUF001
_NO_MARKS = b"3456789TJQKA2;"
_IS_TEXT = functools.partial(operator.is_not, None)


# The evidence for a reading. One is tried only if none with better evidence is possible.
_BOTH_JOKER_WORDS, _ONE_NOTATION, _MIXED_NOTATIONS = range(3)


_Readings: TypeAlias = dict[str, str]
"""From the ranks of all texts, with semicolons between, to the option that asks for them."""


class UnreadableCardsError(InvalidCardsError):
    """One of the texts is no cards in any notation."""

    index = 0


def read_together(
    texts: Sequence[str], notation: Notation, build: Callable[[list[str]], Value]
) -> Value:
    """What `build` makes of the texts in the letters 3456789TJQKA2SB.

    `build` raises DoudizhuError for a reading that is impossible. So does this, if none is possible
    or several are.
    """
    refusal = None
    for readings in _readings(texts, notation):
        values, errors = {}, []
        for ranks in readings:
            try:
                values[ranks] = build(ranks.split(";"))
            except DoudizhuError as error:
                errors.append(error)
        if len(values) > 1 and not notation.jokers:
            _refuse_rivals(texts, {ranks: readings[ranks] for ranks in values})
        for value in values.values():
            return value
        refusal = refusal or (furthest(errors) if errors else None)
    raise refusal or _unreadable(texts, notation)


def furthest(errors: Iterable[DoudizhuError]) -> DoudizhuError:
    """Of the refusals of several readings, that of the one which got through the most moves."""

    def progress(error: DoudizhuError) -> object:
        message = message_of(error)
        if isinstance(message, Message) and message.code == "move_in_list":
            return message.fields["number"]
        return 0 if isinstance(error, InvalidCardsError) else math.inf

    return max(errors, key=progress)  # type: ignore[arg-type]


def _readings(texts: Sequence[str], notation: Notation) -> Iterator[_Readings]:
    """The different readings, in groups of equal evidence, the best first."""
    ways = scanners(notation)
    options, everything = {ways.joker_letters: ""}, " ".join(texts)
    has_joker_word = _MAY_BE_JOKER_WORD.search(everything)
    if has_joker_word or _MAY_BE_SUIT_LETTER.search(everything):
        options[ways.suit_letters] = "--jokers BJ,RJ"
    if has_joker_word:
        options[ways.joker_words] = ""
    options[ways.numbers] = f"--numbers {notation.numbers or 'douzero'}"

    groups: list[_Readings] = [{}, {}, {}]
    for scan, option in options.items():
        if scan(texts[-1]) is not None:
            _add_readings(groups, texts, scan, option)
    yield from filter(None, groups[:_MIXED_NOTATIONS])
    mixed = groups[_MIXED_NOTATIONS]
    for scan, option in options.items():
        _add_readings([mixed] * 3, texts, functools.partial(first_scan, [scan, *options]), option)
    yield mixed


def _add_readings(
    groups: list[_Readings], texts: Sequence[str], scan: Scanner, option: str
) -> None:
    """One for each way to read the jokers' marks, if every text could be scanned."""
    # The moves come last, and the scanners remember those, so a wrong one fails soonest there.
    scanned: list[Any] = list(itertools.takewhile(_IS_TEXT, map(scan, reversed(texts))))
    if len(scanned) < len(texts):
        return
    marked = ";".join(reversed(scanned)).encode()
    for evidence, jokers, pair in _joker_readings(frozenset(marked.translate(None, _NO_MARKS))):
        groups[evidence].setdefault(marked.translate(jokers).decode(), option or pair)


@functools.cache
def _joker_readings(marks: frozenset[int]) -> list[tuple[int, bytes, str]]:
    """For each way to read these marks: its evidence, a table for `translate`, and its option."""
    spellings = {spelling for spelling, mark in JOKER_MARKS.items() if ord(mark) in marks}
    letters, words = spellings & _MIXED_LETTERS.keys(), spellings - _MIXED_LETTERS.keys()
    letter_pair = next((pair for pair in _LETTER_PAIRS if letters <= set(pair)), None)
    evidence = _BOTH_JOKER_WORDS if len(words) > 1 else _ONE_NOTATION
    has_names = not marks.isdisjoint(b"sb")
    if letter_pair is None or (letters and (words or has_names)):
        evidence = _MIXED_NOTATIONS
    pairs = [pair for pair in _WORD_PAIRS if words <= set(pair)] if words else [letter_pair or "SB"]
    readings = []
    for pair in pairs:
        ranks = _MIXED_LETTERS | dict(zip(letter_pair or "SB", "SB", strict=True))
        ranks |= dict(zip(pair, "SB", strict=True))
        marked = "".join(map(JOKER_MARKS.__getitem__, ranks))
        table = bytes.maketrans(f"{marked}sb".encode(), f"{''.join(ranks.values())}SB".encode())
        readings.append((evidence, table, f"--jokers {','.join(pair)}"))
    return readings


def _refuse_rivals(texts: Sequence[str], readings: _Readings) -> None:
    """Unless the texts are just as the project prints the first reading."""
    by_text = zip(*(ranks.split(";") for ranks in readings), strict=True)
    for text, rivals in zip(texts, by_text, strict=True):
        options: dict[str, str] = {}
        for ranks, option in zip(rivals, readings.values(), strict=True):
            options.setdefault("".join(sorted(ranks, key=RANKS.index)), option)
        if len(options) > 1 and text.strip() != next(iter(options)):
            named = [Message("reading", cards=in_words(x), option=y) for x, y in options.items()]
            raise InvalidCardsError(
                Message("ambiguous_cards", text=excerpt(text.strip(), 80), readings=either(named))
            )


def _unreadable(texts: Sequence[str], notation: Notation) -> InvalidCardsError:
    for index, text in enumerate(texts):
        if notation.card_count(text) is None:
            error = UnreadableCardsError(why_unreadable(text, notation))
            error.index = index
            return error
    return InvalidCardsError(Message("jokers_of_two_notations"))
