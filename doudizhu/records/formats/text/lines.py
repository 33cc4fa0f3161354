"""Finding the deal and the moves in a line, among labels, numbers and comments."""

import re
from typing import NamedTuple, TypeAlias

from doudizhu.cards.spelling import words_of
from doudizhu.game.packed.engine import MAX_HAND, NUM_SEATS, PUBLIC_CARDS
from doudizhu.notation.cards import Notation
from doudizhu.notation.moves import MAX_TEXT, is_pass
from doudizhu.notation.seats import SEAT_NAME, find_seat
from doudizhu.records.formats.shapes import holds_cards, is_move, is_move_list, moves_in
from doudizhu.support.memo import remembered

Part: TypeAlias = tuple[int | None, str]
"""A hand or the public cards, with its place in the deal if the line shows that."""

PUBLIC = NUM_SEATS
"""Its place in a deal."""

_FEWEST_IN_HAND = 14  # leaves room for a few missing cards
_RANKS_IN_NO_TITLE = 40
_BETWEEN = ",;|、 \t"

_NARROW = str.maketrans("；，：＃。（）", ";,:#;()")  # noqa: RUF001
_COMMENT = re.compile(r"#|//")
_HASHED_ID = re.compile(r"[^#]{0,40}#(?:\w{0,4}\d{1,12}|N/A)[\s,;:]+")
_LETTER = "[0-9TJQKASBXDRtjqkasbxdr]"
_HAND = rf"{_LETTER}{{{_FEWEST_IN_HAND}}}"
_SEAT = rf"(?:[012]\s*[,:、]|(?i:{SEAT_NAME}))"
_ITEM_NUMBER = re.compile(
    rf"\(?\d{{1,7}}\s*(?:[.)]|(?<=\d\d):|、(?=\s*(?:{_SEAT}|{_HAND}|[^\d:,、]{{1,20}}:)))\s*"
)
_MOVES_LABEL = r"(?i:game[ _]?process|moves|出牌(?:记录|过程)?)"
_LABEL = re.compile(
    rf"(?:(?P<moves>{_MOVES_LABEL})|(?P<deal>(?i:cards|hands|deal|手牌|发牌))"
    rf"|(?P<public>(?i:public(?: cards)?|底牌))|(?P<seat>(?i:{SEAT_NAME}))(?:手牌|的?牌)?)"
    r"(?![a-z]{2})\s*:?[\s,]*"
    r"|(?![012]\s*:|[0-9TJQKASBXDR ]{3})[^:;,、|\t]{1,20}:\s*"
)
# Hands without gaps of their own may be parted by commas or spaces.
_WHOLE_DEAL = re.compile(
    rf"({_HAND}\w*+)[{_BETWEEN}]+" * NUM_SEATS
    + rf"({_LETTER}{{{PUBLIC_CARDS}}})(?:[:{_BETWEEN}]+|$)"
)
_END_OF_PART = re.compile(r"[;|\t]")
_END_OF_HAND = re.compile(
    rf"[{_BETWEEN}](?:(?<![ ,、])|(?<={_HAND}.)|(?<=[^,] [^,],)|(?<= 10,)|(?={_MOVES_LABEL}))"
)
_END_OF_PUBLIC = re.compile(rf"[;|\t]|(?<![^ ,])(?=0\s*[,:、]|(?i:{SEAT_NAME}))|(?={_MOVES_LABEL})")
_BEFORE_DEAL = re.compile(rf".{{1,60}}?[{_BETWEEN}](?={_HAND}\w*[{_BETWEEN}]+{_HAND})")
_STARTS_WITH_SEAT = re.compile(rf"\s*{_SEAT}")
_ONE_SEATED_MOVE = re.compile(r"[012]\s*[,、][^,、]*$")
_WORD = re.compile(r"[^\W\dTJQKAtjqka]{2}")
_SEATED_MOVE = re.compile(rf"(?<![^;\s])[012]\s*,\s*{_LETTER}")


class Moves(NamedTuple):
    """A line of them."""

    number: int
    text: str
    opens_game: bool
    is_sure: bool
    """Or else it may be a title, and counts only in the middle of a game."""


class _Label(NamedTuple):
    kind: str = ""
    """`deal`, `seat`, `public` or `moves`; "" for any other."""
    has_colon: bool = False
    seat: int | None = None


_NO_LABEL = _Label()


def split_line(number: int, text: str, notation: Notation) -> tuple[list[Part], Moves | None]:
    text = (text if text.isascii() else text.translate(_NARROW)).replace('"', "")
    if "#" in text or "//" in text:
        if hashed := _HASHED_ID.match(text):  # as in "Game #2", which is no comment
            after = _COMMENT.split(text[hashed.end() :], 1)[0]
            parts, moves = split_line(number, after, notation)
            if parts or (moves and moves.opens_game):
                return parts, moves
        text = _COMMENT.split(text, 1)[0]
    text = text.rstrip(".; \t\x1a").lstrip(_BETWEEN)
    if item := _ITEM_NUMBER.match(text):
        text = text[item.end() :]
    parts, rest, is_labelled = _deal_at_start(text, notation)
    if not parts and not is_labelled and (before := _BEFORE_DEAL.match(text)):  # an id or a name
        parts, rest, is_labelled = _deal_at_start(text[before.end() :], notation)
    rest = rest.strip(_BETWEEN)
    if not rest and not is_labelled:
        return parts, None
    if is_labelled or parts or _starts_with_move(rest, notation):
        return parts, Moves(number, rest, is_labelled, True)
    is_garbled = len(_SEATED_MOVE.findall(rest[:MAX_TEXT])) > 1
    # Whatever else is full of cards must be refused, and not overlooked.
    opens_game = not is_garbled and (
        _is_game_without_seats(rest, notation) or holds_cards(text, _RANKS_IN_NO_TITLE)
    )
    if not opens_game and not is_garbled and _is_title(rest, notation):
        return parts, None
    return parts, Moves(number, rest, opens_game, opens_game or is_garbled)


def _deal_at_start(text: str, notation: Notation) -> tuple[list[Part], str, bool]:
    """The parts of a deal that a line starts with, the rest, and whether a label calls it moves."""
    parts: list[Part] = []
    while text:
        match = _LABEL.match(text)
        label, rest = (_label(match[0]), text[match.end() :]) if match else (_NO_LABEL, text)
        if label.kind == "moves":
            return parts, rest, label.has_colon or bool(rest.strip(_BETWEEN))
        if label.kind != "seat" and not parts and (deal := _WHOLE_DEAL.match(rest)):
            parts, text = list(enumerate(deal.groups())), rest[deal.end() :]
        elif len(parts) <= NUM_SEATS and (found := _first_part(rest, label, len(parts), notation)):
            part, text = found
            parts.append(part)
        else:
            return parts, text if label.kind == "seat" else rest, False
    return parts, "", False


@remembered
def _label(text: str) -> _Label:
    match = _LABEL.match(text)
    kind = (match and match.lastgroup) or ""
    return _Label(kind, ":" in text, find_seat(match["seat"]) if match and kind == "seat" else None)


def _first_part(
    text: str, label: _Label, earlier: int, notation: Notation
) -> tuple[Part, str] | None:
    """The part of a deal that follows `earlier` others in its line, and what follows it."""
    cards, after = _split_at(_END_OF_PART, text)
    most = MAX_HAND - bool(earlier and label.seat is None)  # or it took in the public cards
    if not _FEWEST_IN_HAND <= (notation.card_count(cards) or 0) <= most:
        cards, after = _split_at(_END_OF_HAND, text)
    if _is_hand(cards, label, notation) or (label.kind == "deal" and label.has_colon):
        return (label.seat, cards), after
    if label.kind == "seat" or not (earlier or label.kind == "public"):
        return None
    cards, after = _split_at(_END_OF_PUBLIC, text)
    if not cards or is_move_list(cards, notation):
        return None
    is_hand = earlier in (1, 2) and (notation.card_count(cards) or len(cards)) > 2 * PUBLIC_CARDS
    return (None if is_hand else PUBLIC, cards), after


def _split_at(end: re.Pattern[str], text: str) -> tuple[str, str]:
    cards, *rest = end.split(text, 1)
    return cards.strip(", "), "".join(rest).lstrip(_BETWEEN)


def _is_hand(cards: str, label: _Label, notation: Notation) -> bool:
    if len(cards) < _FEWEST_IN_HAND:
        return False
    if (count := notation.card_count(cards)) is None:
        is_moves = _STARTS_WITH_SEAT.match(cards) or is_move_list(cards, notation)
        is_moves = is_moves or any(map(is_pass, words_of(cards[:MAX_TEXT])))
        return not is_moves and holds_cards(cards, _FEWEST_IN_HAND)
    if label.kind == "seat":
        return count >= _FEWEST_IN_HAND and not is_move(cards, notation)
    return count >= _FEWEST_IN_HAND and not (cards.isdecimal() or _ONE_SEATED_MOVE.match(cards))


def _starts_with_move(text: str, notation: Notation) -> bool:
    if not _STARTS_WITH_SEAT.match(text):
        return False
    moves = moves_in(text, notation)
    return any(moves.who[:1]) and any(map(notation.card_count, moves.cards))


def _is_title(text: str, notation: Notation) -> bool:
    """Such as a page's number. A move with a typo is none, since no move may be overlooked."""
    if _STARTS_WITH_SEAT.match(text) or is_pass(text) or notation.card_count(text):
        return False
    return bool(_WORD.search(text)) or not re.search(_LETTER, text)


def _is_game_without_seats(text: str, notation: Notation) -> bool:
    return is_move_list(text, notation) and is_move(moves_in(text, notation).cards[0], notation)
