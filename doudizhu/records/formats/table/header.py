"""Telling from its first rows whether something is a table of games, and how to read it."""

import itertools
import re
from collections.abc import Sequence

from doudizhu.errors import DoudizhuError, message_of
from doudizhu.records.faults import Cause, Fault
from doudizhu.records.formats.table.columns import Columns
from doudizhu.records.formats.table.layout import (
    Cells,
    Layout,
    check_mapped,
    guess_layout,
    is_complete,
    layout_of,
    missing_columns,
    unknown_header,
)
from doudizhu.records.formats.table.rows import Row, RowReader
from doudizhu.records.typed.details import holds_cards, text_of

HEAD_ROWS = 50
"""The header, or else the first game, must be among so many rows."""

_GAMES_TRIED = 5
_SURELY_A_HEADER = 3  # fields that it names
_SHORTEST_DEAL = 40  # longer than a hand, with room for a few missing cards
_SEATED_MOVE = re.compile(r"[012][,，]\w{1,16}\b")


def find_header(
    file: str, head: Sequence[Row], columns: Columns, delimiter: str = ""
) -> RowReader | Fault | None:
    """By a row that names the columns of cards. A Fault if it lacks one that `columns` names."""
    for line, cells in head:
        if is_complete(layout := layout_of(cells, columns)) and _fits(head, layout):
            return _checked(file, line, cells, layout, columns, delimiter)
    return None


def find_by_content(
    file: str, head: Sequence[Row], columns: Columns, delimiter: str = ""
) -> RowReader | Fault | None:
    """A deal and moves need no header. For separate hands, the Fault shows how to name them."""
    games = (place for place, (_, cells) in enumerate(head) if any(map(holds_cards, cells)))
    for place in itertools.islice(games, _GAMES_TRIED):
        guess = guess_layout(head[place][1])
        line, header = next(
            (row for row in reversed(head[:place]) if _is_header(row[1], guess)), (0, ())
        )
        named = layout_of(header, columns)
        if "deal" in guess and is_complete(guess) and _fits(head, guess):
            return _checked(file, line, header, named | guess, columns, delimiter)
        if "hand0" in guess and header:
            return _refusal(file, line, header, columns, unknown_header(header, guess, named))
    for line, header in head:
        if len(named := layout_of(header, columns)) >= _SURELY_A_HEADER and not is_complete(named):
            return _refusal(file, line, header, columns, missing_columns(header, named))
    return None


def _refusal(file: str, line: int, header: Cells, columns: Columns, problem: str) -> Fault:
    """A header in `columns` that the table lacks is the likelier cause."""
    try:
        check_mapped(header, columns)
    except DoudizhuError as error:
        problem = message_of(error)
    return Fault(file, line, Cause.UNREADABLE, problem)


def _checked(
    file: str, line: int, header: Cells, layout: Layout, columns: Columns, delimiter: str
) -> RowReader | Fault:
    try:
        check_mapped(header, columns)
    except DoudizhuError as error:
        return Fault(file, line, Cause.UNREADABLE, message_of(error))
    return RowReader(layout, header, delimiter)


def _is_header(cells: Cells, guess: Layout) -> bool:
    names = [text_of(cells[place]) if place < len(cells) else "" for place in guess.values()]
    return bool(names) and all(names) and not any(map(holds_cards, cells))


def _fits(head: Sequence[Row], layout: Layout) -> bool:
    """Whether the games have a row each. The paper's text may have a header too, and wrap."""
    if "deal" not in layout:
        return True
    whole = wrapped = 0
    follows_game = False
    for _, cells in head:
        texts = [*map(text_of, cells), *[""] * (max(layout.values()) + 1)]
        wrapped += follows_game and bool(_SEATED_MOVE.match(",".join(texts[:2])))
        follows_game = len(texts[layout["deal"]]) >= _SHORTEST_DEAL and bool(texts[layout["moves"]])
        whole += follows_game
    return whole > wrapped * 2
