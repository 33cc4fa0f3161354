"""Whether some rows are a table of games, and which column holds which field."""

import functools
import itertools
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from doudizhu.errors import Message, excerpt
from doudizhu.game.packed.engine import DEALT_CARDS, MAX_HAND, NUM_SEATS, PUBLIC_CARDS
from doudizhu.notation.cards import Notation
from doudizhu.notation.lists import is_list_of_numbers, split_hands
from doudizhu.notation.moves import is_pass
from doudizhu.records.cells import text_of
from doudizhu.records.faults import Cause, Fault
from doudizhu.records.formats.shapes import holds_cards, is_move, is_move_list, moves_in
from doudizhu.records.options import FIELDS, HANDS, PLAYERS, RATINGS, Columns, ReadOptions
from doudizhu.support.shell import command_line

Cells: TypeAlias = Sequence[object]
Texts: TypeAlias = Sequence[str]
Row: TypeAlias = tuple[int, Cells]
"""With the number of its first line."""
TextRow: TypeAlias = tuple[int, Texts]
ColumnPlaces: TypeAlias = dict[str, int]
"""From a field to the index of its column."""

HEAD_ROWS = 50
"""The header, or else the first game, must be among so many rows."""
MAX_COLUMNS = 1000
"""Those after so many are not searched for a field."""

_OTHER_HEADERS = {
    "deal": ("cards", "hands"),
    "moves": ("gameprocess", "出牌"),
    "public": ("threelandlordcards", "底牌"),
    "landlord": ("地主",),
}
_PEASANTS = ("down", "landlorddown", "下家", "地主下家"), ("up", "landlordup", "上家", "地主上家")
_ONE_MOVE_HEADERS = {"moves", "move", "cards", "action", "play", "出牌"}
_HEADERS_SHOWN = 20
_MAX_HEADER = 200
_GAMES_TRIED = 5
_SURELY_A_HEADER = 3  # fields that it names
_SHORTEST_DEAL = 40  # longer than a hand, with room for a few missing cards
_SEATED_MOVE = re.compile(r"[012][,，]\w{1,16}\b")


class Table(NamedTuple):
    layout: ColumnPlaces
    header: Texts = ()
    delimiter: str = ""


def texts_of(cells: Cells) -> list[str]:
    """For telling what a row is. Bytes that are no text are refused later, if a field has them."""
    cells = cells[:MAX_COLUMNS]
    return [text_of(x.decode(errors="replace") if isinstance(x, bytes) else x) for x in cells]


def find_table(file: str, head: Sequence[TextRow], options: ReadOptions) -> Table | Fault | None:
    """A Fault if these first rows are a table that cannot be read as it is."""
    return find_by_header(file, head, options) or find_by_content(file, head, options)


def find_by_header(
    file: str, head: Sequence[TextRow], options: ReadOptions
) -> Table | Fault | None:
    for place, (line, header) in enumerate(head):
        if is_complete(layout := layout_of(header, options.columns)) and _fits(head, layout):
            rows = [texts for _, texts in head[place + 1 :]]
            return _checked(file, line, header, layout, rows, options)
    return None


def find_by_content(
    file: str, head: Sequence[TextRow], options: ReadOptions
) -> Table | Fault | None:
    """A deal and moves need no header. For separate hands, the Fault shows how to name them."""
    columns = options.columns
    for place, (line, header) in enumerate(head):
        if has_a_row_for_each_move(header, [texts for _, texts in head[place + 1 :]], options):
            return Fault(file, line, Cause.UNSUPPORTED, Message("row_for_each_move"))
    games = (place for place, (_, texts) in enumerate(head) if any(map(holds_cards, texts)))
    for place in itertools.islice(games, _GAMES_TRIED):
        guess = guess_layout(head[place][1], options.notation)
        line, header = next(
            (row for row in reversed(head[:place]) if _is_header(row[1], guess)), (0, ())
        )
        named = layout_of(header, columns)
        if "deal" in guess and is_complete(guess) and _fits(head, guess):
            return _checked(file, line, header, named | guess, [], options)
        if "hand0" in guess and "moves" in guess and header:
            problem = misnamed_column(header, columns) or unknown_header(header, guess, named)
            return Fault(file, line, Cause.UNREADABLE, problem)
        if "hand0" in guess and header:
            problem = misnamed_column(header, columns) or missing_columns(header, named)
            return Fault(file, line, Cause.UNREADABLE, problem)
    for line, header in head:
        if len(named := layout_of(header, columns)) >= _SURELY_A_HEADER and not is_complete(named):
            problem = misnamed_column(header, columns) or missing_columns(header, named)
            return Fault(file, line, Cause.UNREADABLE, problem)
    return None


def _checked(
    file: str,
    line: int,
    header: Texts,
    layout: ColumnPlaces,
    rows: list[Texts],
    options: ReadOptions,
) -> Table | Fault:
    if problem := misnamed_column(header, options.columns):
        return Fault(file, line, Cause.UNREADABLE, problem)
    if has_a_row_for_each_move(header, rows, options):
        return Fault(file, line, Cause.UNSUPPORTED, Message("row_for_each_move"))
    return Table(layout, header)


def layout_of(header: Texts, columns: Columns) -> ColumnPlaces:
    """The fields that this row names, under their own names or those in `columns`."""
    places = {_key(name): place for place, name in reversed([*enumerate(header)])}
    given = {field: places[key] for field in columns if (key := _key(columns[field])) in places}
    places = {key: place for key, place in places.items() if place not in given.values()}

    def find(names: Sequence[str]) -> int | None:
        return next((places[name] for name in names if name in places), None)

    found = {field: find((field, *_OTHER_HEADERS.get(field, ()))) for field in FIELDS}
    peasants = list(map(find, _PEASANTS))
    if peasants != [None, None] and found["hand0"] is None and given.keys().isdisjoint(HANDS):
        found |= dict(zip(HANDS, (found.pop("landlord"), *peasants), strict=True))  # by seat
    for group in (HANDS, PLAYERS, RATINGS):  # player1 to player3 are not player0 to player2
        if found[group[0]] is None and group[0] not in given and f"{group[0][:-1]}3" in places:
            found |= dict.fromkeys(group)
    layout = {field: place for field, place in found.items() if place is not None} | given
    if has_hands(layout):
        layout.pop("deal", None)
    elif "landlord" not in given and layout.keys().isdisjoint(PLAYERS):
        layout.pop("landlord", None)  # it could name nobody, and the deal starts with its hand
    return layout


def has_hands(layout: ColumnPlaces) -> bool:
    """The deck gives a third."""
    return len(layout.keys() & set(HANDS)) >= NUM_SEATS - 1


def is_complete(layout: ColumnPlaces) -> bool:
    return "moves" in layout and ("deal" in layout or has_hands(layout))


def guess_layout(row: Texts, notation: Notation) -> ColumnPlaces:
    """The columns of cards, as far as this game's cells show them."""
    sizes = [_card_count(text, notation) for text in row]
    hands = [place for place, size in enumerate(sizes) if DEALT_CARDS <= size <= MAX_HAND]
    hands = [place for place in hands if holds_cards(row[place], DEALT_CARDS // 2)]
    layout = dict(zip(HANDS, hands, strict=False)) if len(hands) >= NUM_SEATS else {}
    if layout:
        public = [place for place, size in enumerate(sizes) if size == PUBLIC_CARDS]
        if public:  # a rating can look like three cards, but is seldom next to the hands
            layout["public"] = min(public, key=lambda place: abs(place - layout["hand2"]))
    elif deals := [place for place, text in enumerate(row) if _is_deal(text, notation)]:
        layout["deal"] = deals[0]
    others = [place for place in range(len(row)) if place not in layout.values()]
    if moves := [place for place in others if layout and is_move_list(row[place], notation)]:
        layout["moves"] = max(moves, key=lambda place: len(row[place]))
    return layout


def _card_count(text: str, notation: Notation) -> int:
    """Numbers count even before the user has said what they are."""
    return text.count(",") + 1 if is_list_of_numbers(text) else notation.card_count(text) or 0


def _is_deal(text: str, notation: Notation) -> bool:
    parts = split_hands(text, NUM_SEATS + 1) if _SHORTEST_DEAL <= len(text) < 1000 else []
    sizes = [_card_count(part, notation) for part in parts]
    return len(sizes) in (NUM_SEATS, NUM_SEATS + 1) and min(sizes[:NUM_SEATS]) >= DEALT_CARDS


def _is_header(row: Texts, guess: ColumnPlaces) -> bool:
    names = [row[place] if place < len(row) else "" for place in guess.values()]
    return bool(names) and all(names) and not any(map(holds_cards, row))


def _fits(head: Sequence[TextRow], layout: ColumnPlaces) -> bool:
    """Whether the games have a row each. The paper's text may have a header too, and wrap."""
    if "deal" not in layout:
        return True
    whole = wrapped = 0
    follows_game = False
    for _, row in head:
        texts = [*row, *[""] * (max(layout.values()) + 1)]
        wrapped += follows_game and bool(_SEATED_MOVE.match(",".join(texts[:2])))
        follows_game = len(texts[layout["deal"]]) >= _SHORTEST_DEAL and bool(texts[layout["moves"]])
        whole += follows_game
    return whole > wrapped * 2


def has_a_row_for_each_move(header: Texts, rows: Sequence[Texts], options: ReadOptions) -> bool:
    """Whether rows that share a cell, such as a game's id, have a column of single moves."""
    notation, rows = options.notation, [row for row in rows if len(row) == len(header)]
    names = [name for name in header if name and not notation.card_count(name)]
    if len(rows) < 2 or len(names) < max(len(header) - 1, _SURELY_A_HEADER):
        return False
    if not any(one and one == other for one, other in zip(*rows[:2], strict=True)):
        return False
    if any(is_move_list(text, notation) for row in rows[:_GAMES_TRIED] for text in row):
        return False
    for name, *cells in zip(header, *rows, strict=True):
        is_named = _key(name) in _ONE_MOVE_HEADERS or name == options.columns.get("moves")
        plays = [text for text in cells if not is_pass(text)]
        has_passes = any(text and is_pass(text) for text in cells)
        if plays and (is_named or has_passes) and all(_is_one_move(x, notation) for x in plays):
            return True
    return False


def _is_one_move(text: str, notation: Notation) -> bool:
    """Card ids pass for one, though the user may not have said what they are."""
    cards = moves_in(text, notation).cards
    is_numbers = bool(re.fullmatch(r"\[?\d\d?(?:[\s,]+\d\d?){0,19}\]?", text))
    return is_numbers or is_move(cards[0] if len(cards) == 1 else text, notation)


def misnamed_column(header: Texts, columns: Columns) -> Message | None:
    """A header that `columns` names and the table lacks, unless it is for another table."""
    keys, layout = set(map(_key, header)), layout_of(header, columns)
    names_none = keys.isdisjoint(map(_key, columns.values()))
    if names_none and is_complete(layout) and is_complete(dict.fromkeys(columns, 0)):
        return None
    for field, name in columns.items():
        if field not in layout and _key(name) not in keys:
            return Message(
                "no_such_column", name=excerpt(name), field=field, headers=listed(header)
            )
    return None


def unknown_header(header: Texts, guess: ColumnPlaces, named: ColumnPlaces) -> Message:
    """Shows the `--columns` that would read the cards."""
    names = {field: header[place][:_MAX_HEADER] for field, place in guess.items()}
    names.setdefault("moves", "HEADER")
    pairs = ",".join(f"{field}={name}" for field, name in names.items() if field not in named)
    example = command_line("--columns", "".join(filter(str.isprintable, pairs)))
    fields = ", ".join(field for field in FIELDS if field not in (*names, *HANDS, "deal"))
    return Message("unknown_header", headers=listed(header), example=example, fields=fields)


def missing_columns(header: Texts, named: ColumnPlaces) -> Message:
    return Message("missing_columns", fields=missing_fields(named), headers=listed(header))


def missing_fields(named: ColumnPlaces) -> str:
    needed = ["moves"] if "deal" in named or has_hands(named) else [*HANDS, "moves"]
    return ", ".join(field for field in needed if field not in named)


def listed(header: Texts) -> str:
    names = [excerpt(name, 20) for name in header if name]
    return ", ".join(names[:_HEADERS_SHOWN]) + ", ..." * (len(names) > _HEADERS_SHOWN)


@functools.lru_cache(maxsize=1 << 8)
def _key(header: str) -> str:
    return re.sub(r"[\s_-]", "", unicodedata.normalize("NFKC", header[:_MAX_HEADER]).casefold())
