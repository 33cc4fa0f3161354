"""Which column holds which field: by the header, or in a table of deals and moves by content."""

import functools
import re
import unicodedata
from collections.abc import Sequence
from typing import TypeAlias

from doudizhu.errors import DoudizhuError, Message, excerpt
from doudizhu.game.hand import Hand
from doudizhu.game.notation import read_game, read_hands
from doudizhu.game.packed.engine import DEALT_CARDS, MAX_HAND, NUM_SEATS, PUBLIC_CARDS
from doudizhu.records.formats.table.columns import FIELDS, HANDS, PLAYERS, RATINGS, Columns
from doudizhu.records.typed.details import text_of, without_score
from doudizhu.records.typed.game import deal_parts
from doudizhu.support.shell import command_line

Cells: TypeAlias = Sequence[object]
Layout: TypeAlias = dict[str, int]
"""From a field to the index of its column."""

_OTHER_HEADERS = {
    "deal": ("cards", "hands"),
    "moves": ("gameprocess", "出牌"),
    "public": ("threelandlordcards", "底牌"),
    "landlord": ("地主",),
}
_PEASANTS = ("down", "landlorddown", "下家", "地主下家"), ("up", "landlordup", "上家", "地主上家")
_HEADERS_SHOWN = 20
_MAX_HEADER = 200


def layout_of(header: Cells, columns: Columns) -> Layout:
    """The fields that this row names, under their own names or those in `columns`."""
    places = {_key(text_of(cell)): place for place, cell in reversed([*enumerate(header)])}
    given = {field: places[key] for field in columns if (key := _key(columns[field])) in places}
    places = {key: place for key, place in places.items() if place not in given.values()}

    def find(names: Sequence[str]) -> int | None:
        return next((places[name] for name in names if name in places), None)

    found = {field: find((field, *_OTHER_HEADERS.get(field, ()))) for field in FIELDS}
    peasants = list(map(find, _PEASANTS))
    if None not in peasants and found["hand0"] is None and given.keys().isdisjoint(HANDS):
        found |= dict(zip(HANDS, (found.pop("landlord"), *peasants), strict=True))  # by seat
    for group in (HANDS, PLAYERS, RATINGS):  # player1 to player3 are not player0 to player2
        if any(found[field] is None and field not in given for field in group):
            found |= dict.fromkeys(group)
    layout = {field: place for field, place in found.items() if place is not None} | given
    if layout.keys() >= set(HANDS):
        layout.pop("deal", None)
    elif "landlord" not in given:  # the paper's deals start with the landlord's hand
        layout.pop("landlord", None)
    return layout


def is_complete(layout: Layout) -> bool:
    return "moves" in layout and ("deal" in layout or layout.keys() >= set(HANDS))


def check_mapped(header: Cells, columns: Columns) -> None:
    """Refuse a header that `columns` names and the table lacks, unless it is for another table."""
    keys, layout = {_key(text_of(cell)) for cell in header}, layout_of(header, columns)
    names_none = keys.isdisjoint(map(_key, columns.values()))
    if names_none and is_complete(layout) and is_complete(dict.fromkeys(columns, 0)):
        return
    for field, name in columns.items():
        if field not in layout and _key(name) not in keys:
            name, headers = excerpt(name), _listed(header)
            raise DoudizhuError(Message("no_such_column", name=name, field=field, headers=headers))


def guess_layout(row: Cells) -> Layout:
    """The columns of cards, as far as this game's cells show them."""
    texts = list(map(text_of, row))
    sizes = list(map(_card_count, texts))
    hands = [place for place, size in enumerate(sizes) if DEALT_CARDS <= size <= MAX_HAND]
    layout = dict(zip(HANDS, hands, strict=False)) if len(hands) >= NUM_SEATS else {}
    if layout:
        public = [place for place, size in enumerate(sizes) if size == PUBLIC_CARDS]
        if public:  # a rating can look like three cards, but is seldom next to the hands
            layout["public"] = min(public, key=lambda place: abs(place - layout["hand2"]))
    elif deals := [place for place, text in enumerate(texts) if _is_deal(text)]:
        layout["deal"] = deals[0]
    others = [place for place in range(len(row)) if place not in layout.values()]
    if moves := [place for place in others if layout and _is_moves(texts[place])]:
        layout["moves"] = max(moves, key=lambda place: len(texts[place]))
    return layout


def unknown_header(header: Cells, guess: Layout, named: Layout) -> Message:
    """Shows the `--columns` that would read the cards."""
    names = {field: text_of(header[place])[:_MAX_HEADER] for field, place in guess.items()}
    names.setdefault("moves", "HEADER")
    pairs = ",".join(f"{field}={name}" for field, name in names.items() if field not in named)
    example = command_line("--columns", "".join(filter(str.isprintable, pairs)))
    fields = ", ".join(field for field in FIELDS if field not in (*names, *HANDS, "deal"))
    return Message("unknown_header", headers=_listed(header), example=example, fields=fields)


def missing_columns(header: Cells, named: Layout) -> Message:
    keys = {_key(text_of(cell)) for cell in header}
    needed = ["moves"] if "deal" in named else [*HANDS, "moves"]
    fields = ", ".join(field for field in needed if field not in named and field not in keys)
    return Message("missing_columns", fields=fields, headers=_listed(header))


@functools.lru_cache(maxsize=1 << 8)
def _key(header: str) -> str:
    return re.sub(r"[\s_-]", "", unicodedata.normalize("NFKC", header[:_MAX_HEADER]).casefold())


def _listed(header: Cells) -> str:
    names = [excerpt(name, 20) for name in map(text_of, header) if name]
    return ", ".join(names[:_HEADERS_SHOWN]) + ", ..." * (len(names) > _HEADERS_SHOWN)


def _card_count(text: str) -> int:
    try:
        return len(Hand.parse(text))
    except DoudizhuError:
        return 0


def _is_deal(text: str) -> bool:
    try:
        return all(len(hand) >= DEALT_CARDS for hand in read_hands(*deal_parts(text))[:NUM_SEATS])
    except DoudizhuError:
        return False


def _is_moves(text: str) -> bool:
    try:
        return len(read_game([], without_score(text))[1]) > NUM_SEATS
    except DoudizhuError:
        return False
