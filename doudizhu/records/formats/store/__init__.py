"""The packed store, which training reads through a memory map."""

from doudizhu.records.formats.store.file import (
    chosen_seats,
    copy_store,
    is_store,
    map_store,
    read_store,
    seat_ratings,
    store_details,
    write_rows,
    write_store,
)
from doudizhu.records.formats.store.rows import (
    GAME,
    MOVES_BUFFER,
    all_valid,
    auctions_of,
    cards_of_turn,
    cards_played_before,
    is_automatic,
    pack,
    turn_of_trio,
    unpack_bids,
    unpack_moves,
)

__all__ = [
    "GAME",
    "MOVES_BUFFER",
    "all_valid",
    "auctions_of",
    "cards_of_turn",
    "cards_played_before",
    "chosen_seats",
    "copy_store",
    "is_automatic",
    "is_store",
    "map_store",
    "pack",
    "read_store",
    "seat_ratings",
    "store_details",
    "turn_of_trio",
    "unpack_bids",
    "unpack_moves",
    "write_rows",
    "write_store",
]
