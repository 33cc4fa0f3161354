"""The reader of moves: from a list as it was written to who played what, and on which turn."""

import itertools
import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from typing import NamedTuple, Self, TypeAlias, TypeVar

from doudizhu.cards.spelling import fold, words_of
from doudizhu.errors import DoudizhuError, Message, excerpt, message_of
from doudizhu.notation.cards import UNTOLD, Notation, Written, as_text
from doudizhu.notation.lists import is_list_of_numbers, list_items, split_at
from doudizhu.notation.readings import UnreadableCardsError, furthest, read_together
from doudizhu.notation.seats import SEAT_COUNT, SEAT_NAME, find_seat, read_seat, why_no_seat
from doudizhu.support.memo import remembered

Value = TypeVar("Value")
WrittenMoves: TypeAlias = str | Sequence[Written]
"""One text, or a list with an item for each move."""

MAX_TEXT = 10_000
MAX_MOVES = 200
"""More than any game has turns."""

SCORE = re.compile(r"\[[^\[\]]{0,40}-\d[^\[\]]{0,40}\]\W*$")
"""Some writers end the moves with one, like `[12 -6 -6]`."""

_LONGEST_PASS = 200  # with the spaces and brackets around it
_PASS_WORDS = {
    *("", "PASS", "P", "-", "--", "—", "-1", "NONE", "NULL"),
    *("不出", "不要", "不跟", "要不起", "管不上", "过", "過", "过牌"),
}
_COMMENT = re.compile(r"(?:[#＃]|//).*")  # noqa: RUF001
_LIKE_SEMICOLONS = ("->", *"；﹔|\N{FULLWIDTH VERTICAL LINE}/→")
_LINE_BREAK = re.compile(r"[\r\n\t]+")
_JOINED = re.compile(r"\s*([带帶+])\s*")

_NAME = (
    rf"(?<![A-Z])(?P<name>{SEAT_NAME})(?!(?<=[A-Z])[A-Z])\s*(?:出牌|出了|出|PLAYS|PLAYED)?\s*[:,]?"
)
_FIRST_SPEAKER = re.compile(
    rf"(?P<player>[^:,\s][^:,]*?)(?<!\s)\s*:|{_NAME}|(?P<number>\d+)\s*(?:,|\s(?=\S))"
)
_NEXT_SPEAKER = re.compile(rf"{_NAME}|(?<=[\s,.])(?P<player>[^\s:,.]{{1,40}})\s*:")
_IN_PAPER_STYLE = re.compile(
    r"""(([012])\s*,\s*([^,\s][^,]*?)(?<!\s))(?:[\s,]+(?=[012]\s*,)|[\s,"']*$)"""
    r"|(([012])\s*,)\s*(?=$|[012]\s*,)"
)
_LANDLORD_LEADS = re.compile(r"0\s*[,，、]")
_PAIR = re.compile(
    r"""[\[(]\s*(?P<quote>["']?)(?P<who>[^\[\](),]+?)(?P=quote)\s*,"""
    r"""\s*(?P<cards>"[^"]*"|'[^']*'|\[[^\[\]]*\]|[^\[\](),]*)\s*[\])]"""
)


_Move: TypeAlias = tuple[str, str, str]
"""One row of a `MoveList`."""


class MoveList(NamedTuple):
    """Each field has an item for each move that was written."""

    who: Sequence[str] = ()
    """The player or the seat, or "" if the move names none."""
    cards: Sequence[str] = ()
    """Empty for a pass."""
    typed: Sequence[str] = ()

    @classmethod
    def of(cls, moves: Iterable[_Move]) -> Self:
        return cls(*zip(*moves, strict=False))

    def spelled(self) -> str:
        moves = zip(self.who, self.cards, strict=True)
        return "; ".join(f"{who}: " * bool(who) + (cards or "pass") for who, cards in moves)


def read_game(
    hands: Sequence[str],
    moves: WrittenMoves,
    notation: Notation,
    build: Callable[[MoveList, list[str]], Value],
    players: Sequence[str] = (),
) -> Value:
    """What `build` makes of the moves as written, and the ranks of each hand and then each move.

    As in `read_together`, `build` refuses the readings that are impossible, and one must remain.
    """
    possible, errors = [], []
    for written in move_lists(moves, notation, players):
        try:
            _check_speakers(written, players)
            texts = [*hands, *written.cards]
            possible.append((written, read_together(texts, notation, partial(build, written))))
        except UnreadableCardsError as error:
            index = error.index - len(hands)
            errors.append(at_move(written, index, error) if index >= 0 else error)
        except DoudizhuError as error:
            errors.append(error)
    if not possible:
        raise furthest(errors)
    if len(possible) > 1:
        one, other = (excerpt(written.spelled()) for written, _ in possible[:2])
        raise DoudizhuError(Message("ambiguous_moves", one=one, other=other))
    return possible[0][1]


def read_move(written: Written, notation: Notation, build: Callable[[str], Value]) -> Value:
    """What `build` makes of one move's ranks, which for a pass are none."""
    cards = cards_of(as_text(written))
    return read_together([cards], notation, lambda ranks: build(*ranks))


@remembered
def cards_of(move: str) -> str:
    """Empty for a pass."""
    return "" if is_pass(move) else move.strip()


def at_move(moves: MoveList, index: int, error: DoudizhuError) -> DoudizhuError:
    """The same refusal, which then names the move."""
    text = excerpt(moves.typed[index])
    return type(error)(
        Message("move_in_list", number=index + 1, text=text, reason=message_of(error))
    )


def turns_of(moves: MoveList, landlord: int = 0, players: Sequence[str] = ()) -> Sequence[int]:
    """The turn of each move, counted from the landlord's first. A seat that is skipped has passed.

    `landlord` is a player's number. The landlord leads, so numbers that start from 0 are seats.

    >>> turns_of(*move_lists("地主：33；上家：55"))
    [0, 2]
    """
    if not any(moves.who):
        return range(len(moves.who))
    seats = _seats(frozenset(moves.who), moves.who[0], landlord, tuple(players))
    turns, turn = [], -1
    for who in moves.who:
        turn += (seats[who] - turn - 1) % SEAT_COUNT + 1 if who else 1
        turns.append(turn)
    return turns


@lru_cache(maxsize=1 << 6)
def _seats(
    speakers: frozenset[str], leader: str, landlord: int, players: tuple[str, ...]
) -> dict[str, int]:
    """`1` is a player's name only if all the moves have names."""
    if speakers <= {"", *players}:
        return {who: players.index(who) - landlord for who in speakers if who}
    first_number, seats = 0 if find_seat(leader) == 0 else landlord, {}
    for who in filter(None, speakers):
        if who.isdecimal() and (number := find_seat(who)) is not None:
            seats[who] = number - first_number
        else:
            seats[who] = players.index(who) - landlord if who in players else read_seat(who)
    return seats


def _check_speakers(moves: MoveList, players: Sequence[str]) -> None:
    """Where any move names its player, all but the passes must."""
    speakers = set(moves.who)
    if not any(speakers) or all(_is_speaker(who, players) for who in speakers):
        return
    for index, (who, cards) in enumerate(zip(moves.who, moves.cards, strict=True)):
        if (who or cards) and not _is_speaker(who, players):
            raise at_move(moves, index, _why_no_speaker(who, players))


def _is_speaker(who: str, players: Sequence[str]) -> bool:
    return find_seat(who) is not None or (bool(who) and players.count(who) == 1)


def _why_no_speaker(who: str, players: Sequence[str]) -> DoudizhuError:
    if who and any(players):
        return DoudizhuError(Message("unknown_player", name=excerpt(who)))
    if who and not who.isdecimal():
        return DoudizhuError(why_no_seat(who))
    return DoudizhuError(Message("move_without_seat"))


def is_pass(text: str) -> bool:
    return len(text) <= _LONGEST_PASS and "".join(words_of(text)) in _PASS_WORDS


def move_lists(
    moves: WrittenMoves, notation: Notation = UNTOLD, players: Sequence[str] = ()
) -> list[MoveList]:
    """The ways to cut a list into moves, the likeliest first. Most lists have one.

    >>> [moves.cards for moves in move_lists("33 44 55")]
    [('33 44 55',), ('33', '44', '55')]
    """
    if isinstance(moves, str):
        lists = _lists_in_text(moves, notation, players)
    else:
        _check_count(len(moves))
        lists = _lists_of_items(list(map(as_text, moves)), notation, players)
    _check_count(len(lists[0].who))
    return lists


def _check_count(count: int) -> None:
    if count > MAX_MOVES:
        raise DoudizhuError(Message("too_many_moves", count=count))


def _lists_in_text(text: str, notation: Notation, players: Sequence[str]) -> list[MoveList]:
    if len(text) > MAX_TEXT:
        raise DoudizhuError(Message("moves_too_long", count=len(text), most=MAX_TEXT))
    if ("#" in text or not text.isascii() or "//" in text) and "#" not in "".join(players):
        text = _COMMENT.sub("", text)
    text = text.strip()
    if (items := list_items(text)) is not None:
        is_one_move = is_list_of_numbers(text) and len(items) > 1
        return [_unseated_list([text])] * is_one_move + _lists_of_items(items, notation, players)
    if "(" in text and (pairs := _pairs([*filter(None, split_at(text, ",;\n"))], players)):
        return [pairs]
    if "-" in text:
        text = SCORE.sub("", text)
    for mark in _LIKE_SEMICOLONS:
        text = text.replace(mark, ";")
    items = (text if text.isprintable() else _LINE_BREAK.sub(";", text)).split(";")
    seated = _seated_list(items, players)
    if seated and _is_surely_seated(seated, notation):
        return [seated]
    return [*filter(None, [seated]), *map(_unseated_list, _items_in_text(text))]


def _lists_of_items(items: list[str], notation: Notation, players: Sequence[str]) -> list[MoveList]:
    """Each item is one move, whatever spaces or commas it has."""
    if pairs := _pairs(items, players):
        may_be_cards = notation.numbers or not _has_sure_pair(pairs, players)
        return [_unseated_list(items), pairs] if may_be_cards else [pairs]
    seated = _seated_list(items, players) if items and not items[0].startswith("[") else None
    if seated and _is_surely_seated(seated, notation):
        return [seated]
    return [*filter(None, [seated]), _unseated_list(items)]


def _pairs(items: list[str], players: Sequence[str]) -> MoveList | None:
    """None unless some item is a pair of a player and cards, like RLCard's `(0, '33')`."""
    speakers = {pair[0] for pair in filter(None, map(_pair, items))}
    if not any(_is_speaker(who, players) for who in speakers):
        return None
    return MoveList.of(_pair(item) or ("", cards_of(item), item) for item in items)


def _has_sure_pair(moves: MoveList, players: Sequence[str]) -> bool:
    """`['2', '2']` may be two twos."""
    pairs = zip(moves.who, moves.cards, strict=True)
    return any(who != cards and _is_speaker(who, players) for who, cards in pairs)


@remembered
def _pair(item: str) -> _Move | None:
    """In `[2, 2]`, both are cards."""
    pair = _PAIR.fullmatch(item) if len(item) <= MAX_TEXT else None
    if not pair or (item[0] == "[" and pair["cards"].isdecimal()):
        return None
    return pair["who"], cards_of(pair["cards"].strip("'\"")), item


def _unseated_list(items: list[str]) -> MoveList:
    return MoveList(("",) * len(items), tuple(map(cards_of, items)), items)


def _seated_list(items: list[str], players: Sequence[str]) -> MoveList | None:
    """None unless some move names a player or a seat."""
    moves = MoveList.of(itertools.chain.from_iterable(map(_seated, items)))
    for who, typed in zip(moves.who, moves.typed, strict=True):
        if who and (_is_speaker(who, players) or not who.isdecimal() or ":" in fold(typed)):
            return moves
    return None


def _is_surely_seated(moves: MoveList, notation: Notation) -> bool:
    """`2,2` may be two twos, and `0 J Q K A` a chain from the ten."""
    if not notation.numbers and ("1" in moves.who or _LANDLORD_LEADS.match(moves.typed[0])):
        return True
    named = zip(moves.who, moves.typed, strict=True)
    return any(who and (not who.isdecimal() or ":" in fold(typed)) for who, typed in named)


@remembered
def _seated(item: str) -> tuple[_Move, ...]:
    """The moves between two semicolons: usually one, but a seat also starts a new one."""
    if len(item) > MAX_TEXT:
        return (("", cards_of(item), item),)
    item = item.strip().lstrip(",，\"' ")
    folded = fold(item)
    if not folded.strip(",.\"' \x1a"):
        return ()
    if ":" in folded and re.match(r"[012]\s*,", folded):  # a colon typed for a semicolon
        return tuple(move for part in re.split("[:：﹕]", item) for move in _seated(part))
    if moves := _in_paper_style(item, folded):
        return moves
    if not (first := _FIRST_SPEAKER.match(folded)):
        return (("", cards_of(item), item),)
    speakers = [first, *_NEXT_SPEAKER.finditer(folded, first.end())]
    ends = [speaker.start() for speaker in speakers[1:]] + [len(item)]
    return tuple(
        (
            item[slice(*speaker.span(speaker.lastgroup or 0))],
            cards_of(item[speaker.end() : end].strip(" ,，、")),
            item[speaker.start() : end].rstrip(" ,，、"),
        )
        for speaker, end in zip(speakers, ends, strict=True)
    )


def _in_paper_style(item: str, folded: str) -> tuple[_Move, ...]:
    """`0,33 1,55`, with spaces or commas for semicolons. Empty if it is anything else."""
    moves, end = [], 0
    while match := _IN_PAPER_STYLE.match(folded, end):
        cards, typed = item[slice(*match.span(3))], item[slice(*match.span(1 if match[1] else 4))]
        moves.append((match[2] or match[5], cards_of(cards), typed))
        end = match.end()
    is_whole = end == len(item) and not any(_NEXT_SPEAKER.search(fold(x[1])) for x in moves)
    return tuple(moves) if is_whole else ()


def _items_in_text(text: str) -> list[list[str]]:
    """Moves without seats are parted by the strongest kind of separator that the text has."""
    text = text.strip().rstrip(";,，、。.")
    if ";" in text:
        return [re.sub(r";?(?<!\s)\s*[\r\n]\s*", ";", text).split(";")]
    lines = [line.strip().rstrip(",，、") for line in _LINE_BREAK.split(text) if line.strip()]
    items = [item for line in lines for item in split_at(line, ",")]
    if len(items) != 1:
        return [items]
    words = split_at(_JOINED.sub(r"\1", " ".join(text.split())), " ")
    return [words] if len(words) == 1 or any(map(is_pass, words)) else [items, words]
