"""Cutting a typed list of moves into who played and what, before any of it is read as cards."""

import functools
import itertools
import re

from doudizhu.cards.notation import clues_in
from doudizhu.cards.spelling import fold, split_outside_brackets, unwrap_list
from doudizhu.errors import DoudizhuError, Message, excerpt
from doudizhu.game.move import Move, is_pass_word, read_move
from doudizhu.game.seat import SEAT_NAME

MAX_TEXT = 10_000

_BETWEEN_MOVES = re.compile(r"[;；﹔|\N{FULLWIDTH VERTICAL LINE}/→]|->")
_LINE_BREAK = re.compile(r"[\r\n\t]+")
_BETWEEN_MOVES_OR_LINES = re.compile(f"{_BETWEEN_MOVES.pattern}|{_LINE_BREAK.pattern}")
_NAME = rf"(?<![A-Z])(?P<name>{SEAT_NAME})(?![A-Z])\s*(?:出牌|出了|出|PLAYS|PLAYED)?\s*[:,]?"
_NUMBER = r"(?P<number>[012])\s*"
_FIRST_SEAT = re.compile(
    rf"[\s,\"']*(?:(?P<player>[^:,\s][^:,]*?)(?<!\s)\s*:|{_NAME}|{_NUMBER}(?:[:,]|\s(?=\S)))"
)
_SURE_SEAT = re.compile(rf"\s*(?:{_NAME}|{_NUMBER}:|1\s*,)")
_NEXT_SEAT = re.compile(rf"{_NAME}|(?<=[\s,.]){_NUMBER}:")
_ONE_IN_PAPER_STYLE = r"([012])\s*,\s*([^,\s][^,]*?)(?<!\s)"
_NEXT_IN_PAPER_STYLE = r"[\s,]+(?=[012]\s*,)"
_IN_PAPER_STYLE = re.compile(
    rf"{_ONE_IN_PAPER_STYLE}(?:{_NEXT_IN_PAPER_STYLE}|[\s,\"']*$)|([012])\s*,\s*(?=$|[012]\s*,)"
)


def split_moves(text: str) -> list[tuple[str, str]]:
    """Each move's player, or "" if it names none, and its cards, both as they were typed.

    >>> split_moves("地主：♠3 ♥3，下家：不要"), split_moves("33,pass")
    ([('地主', '♠3 ♥3'), ('下家', '不要')], [('', '33'), ('', 'pass')])
    """
    if len(text) > MAX_TEXT:
        raise DoudizhuError(Message("moves_too_long", count=len(text), most=MAX_TEXT))
    text = text.strip()
    if fold(text[:1]) == "[":
        text = unwrap_list(text)
    items = _BETWEEN_MOVES_OR_LINES.split(text)
    if _names_seats(items):
        return list(itertools.chain.from_iterable(map(_seated_moves, items)))
    return [("", cards.strip()) for cards in _without_seats(text)]


def _names_seats(items: list[str]) -> bool:
    """Whether the list has seats, and not just a 2 or a ten that looks like one."""
    first = next(filter(str.strip, items), "")
    seat = _FIRST_SEAT.match(fold(first[:100]))
    if not seat:
        return any(_SURE_SEAT.match(fold(item)) for item in items)
    if not seat["number"] or seat[0].endswith(":") or seat["number"] == "1":
        return True
    if seat["number"] == "0" and seat[0].endswith(","):
        return True
    players = [who for item in items for who, _ in _seated_moves(item) if who]
    if seat[0].endswith(",") or "1" in players:
        return len(players) > 1
    if seat["number"] == "0":
        raise DoudizhuError(Message("seat_or_ten", text=excerpt(first.strip())))
    return False


@functools.lru_cache(maxsize=1 << 14)
def _seated_moves(item: str) -> tuple[tuple[str, str], ...]:
    """The moves between two semicolons: usually one, but a seat also starts a new one."""
    item = item.strip().lstrip(",，\"' ")
    folded = fold(item)
    if not folded.strip(",.\"' \x1a"):
        return ()
    if ":" in folded and re.match(r"[012]\s*,", folded):  # a colon typed for a semicolon
        return tuple(move for part in re.split("[:：﹕]", item) for move in _seated_moves(part))
    if moves := _in_paper_style(item, folded):
        return moves
    if not (first := _FIRST_SEAT.match(folded)):
        return (("", item),)
    seats = [first, *_NEXT_SEAT.finditer(folded, first.end())]
    ends = [seat.start() for seat in seats[1:]] + [len(item)]
    return tuple(
        (item[slice(*seat.span(seat.lastgroup or 0))], item[seat.end() : end].strip(" ,，、"))
        for seat, end in zip(seats, ends, strict=True)
    )


def _in_paper_style(item: str, folded: str) -> tuple[tuple[str, str], ...]:
    """`0,33 1,55`, with spaces or commas for semicolons. Empty if it is anything else."""
    moves, end = [], 0
    while match := _IN_PAPER_STYLE.match(folded, end):
        moves.append((match[1] or match[3], item[slice(*match.span(2))]))
        end = match.end()
    is_whole = end == len(item) and not any(_NEXT_SEAT.search(fold(cards)) for _, cards in moves)
    return tuple(moves) if is_whole else ()


def _without_seats(text: str) -> list[str]:
    """Moves are parted by the strongest kind of separator that the text has."""
    text = text.rstrip(";；,，、。.")
    if _BETWEEN_MOVES.search(text):
        return _BETWEEN_MOVES.split(re.sub(r"[;；]?(?<!\s)\s*[\r\n]\s*", ";", text))
    lines = [line.strip().rstrip(",，、") for line in _LINE_BREAK.split(text) if line.strip()]
    moves = [move for line in lines for move in split_outside_brackets(line, ",")]
    return _split_at_spaces(moves[0]) if len(moves) == 1 else moves


def _split_at_spaces(text: str) -> list[str]:
    """`33 55` is two moves and `333 5` one, but `33 44 55` could be either."""
    words = split_outside_brackets(" ".join(text.split()), " ")
    if len(words) == 1 or any(map(is_pass_word, words)):
        return words
    if not _are_rising([text]):
        return words if all(_are_rising([word]) for word in words) else [text]
    if _are_rising(words):
        raise DoudizhuError(Message("one_move_or_several", text=excerpt(text), count=len(words)))
    return [text]


def _are_rising(texts: list[str]) -> bool:
    """Whether each is a move that beats the one before."""
    try:
        moves = [read_move(text, clues_in(texts)) for text in texts]
    except DoudizhuError:
        return False
    return all(map(Move.beats, moves[1:], moves))
