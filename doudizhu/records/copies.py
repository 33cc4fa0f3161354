"""Reading several files so that a game counts once, though it was converted from one to another."""

import sqlite3
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from doudizhu.errors import DoudizhuError, Message, printable
from doudizhu.records.faults import Entry, Fault, Warned

# Two tables of a tournament can play a deal alike, so what both records tell must agree too.
_FIND = """
SELECT rank FROM games WHERE play = ?2 AND rank < ?1
AND coalesce(id = ?3, 1) AND coalesce(time = ?4, 1) AND coalesce(players = ?5, 1)
"""
_ADD = "INSERT INTO games VALUES (?, ?, ?, ?, ?)"


def without_copies(
    files: Sequence[Path], read: Callable[[Path], Iterator[Entry]], *, only_count: bool
) -> Iterator[Entry]:
    """In the order of `files`. The first to hold a game keeps it, unless that is a `.txt`.

    The paper's text drops names, ratings and automatic turns, so it yields to any other file.
    """
    ranked = sorted(range(len(files)), key=lambda place: is_text_name(files[place]))
    ranks = {place: rank for rank, place in enumerate(ranked)}
    unseen = {place for place, file in enumerate(files) if not is_text_name(file)}
    copies, first = 0, ""
    with _index() as seen:
        for place, file in enumerate(files):
            is_text = is_text_name(file)
            unseen.discard(place)
            for entry in read(file):
                if row := _row(ranks[place], entry):
                    while is_text and unseen:
                        later = unseen.pop()
                        rows = (_row(ranks[later], one) for one in read(files[later]))
                        seen.executemany(_ADD, filter(None, rows))
                    if original := seen.execute(_FIND, row).fetchone():
                        copies += 1
                        first = first or f"{file} repeats {files[ranked[original[0]]]}"
                        if not only_count:
                            continue
                    seen.execute(_ADD, row)
                yield entry
    if copies:
        what = "Other commands leave out" if only_count else "Left out"
        note = f"{what} {copies:,} game(s) that another file holds too. The first: {first}."
        print(printable(note), file=sys.stderr)


def is_text_name(path: Path) -> bool:
    return path.name.lower().removesuffix(".gz").endswith(".txt")


@contextmanager
def _index() -> Iterator[sqlite3.Connection]:
    """A database without a name spills to a temporary file, so memory does not grow with it."""
    try:
        with closing(sqlite3.connect("", check_same_thread=False)) as index:
            index.execute("CREATE TABLE games (rank, play, id, time, players)")
            index.execute("CREATE INDEX plays ON games (play, rank)")
            yield index
    except sqlite3.OperationalError as error:
        raise DoudizhuError(Message("no_temporary_room", reason=error)) from None


def _row(rank: int, entry: Entry) -> tuple[int | None, ...]:
    if isinstance(entry, Fault):
        return ()
    game = entry.record if isinstance(entry, Warned) else entry
    _, down, up = game.deal.hands  # the landlord holds the rest, whichever cards were public
    play = hash((down.packed, up.packed, *(move.cards.packed for move in game.moves)))
    details = (
        hash(detail) if any(detail) else None for detail in (game.id, game.time, game.agents)
    )
    return rank, play, *details
