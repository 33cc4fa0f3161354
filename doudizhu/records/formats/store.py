"""The packed store: a header, then one fixed-size row a game, read through a memory map.

A card is played at most once, so a row holds a game's moves as the turn at which each card of the
sorted deck was played. That makes rows equal in size, and any game one seek away.
"""

import functools
import itertools
import struct
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from doudizhu.cards.counts import count_of, lowest, single
from doudizhu.errors import DoudizhuError, Message, message_of
from doudizhu.game.deal import Deal
from doudizhu.game.move import Move
from doudizhu.game.packed import engine
from doudizhu.game.packed.engine import DEAL, DECK_SIZE, NUM_SEATS, STATE
from doudizhu.game.rules import POINTS, Rules
from doudizhu.records.faults import Cause, Entry, Fault, UncheckedGame, parse_moves, read_entry
from doudizhu.records.record import Record
from doudizhu.support.files import atomic_write
from doudizhu.support.jit import Ints, Row, Rows, kernel, widen

VERSION = 1
MAGIC = b"DOUDIZHU-STORE\r\n"
_HEADER = struct.Struct(f"<{len(MAGIC)}sQQ")  # magic, version, number of games

GAME = np.dtype(
    [
        ("deal", DEAL),
        ("turns", np.uint8),
        ("kicker_flags", np.uint8),
        ("springs", np.uint8),
        ("bids", np.uint8, NUM_SEATS),
        ("turn_of_card", np.uint8, DECK_SIZE),
        ("padding", np.uint8, 4),
    ]
)
_NEVER = 255
"""In place of a bid that was not made, or of the turn of a card that was not played."""
MOVES_BUFFER = _NEVER + 1
"""The length that `unpack_moves` needs, so that no byte can index past it."""

_CARD_AT = np.sort(engine.DECK)
_FIRST_PLACE = np.unique(_CARD_AT, return_index=True)[1]
_GAMES_PER_WRITE = 64  # small batches are freed before they can trigger garbage collection


def write_store(records: Iterable[Record], path: Path) -> int:
    """Returns the number of games. A row keeps no names, and only bids of the points auction."""
    remaining = iter(records)
    chunks = iter(lambda: list(itertools.islice(remaining, _GAMES_PER_WRITE)), [])
    return write_rows(map(pack, chunks), path)


def write_rows(chunks: Iterable[Rows], path: Path) -> int:
    """Write arrays of dtype GAME end to end, and return the number of games."""
    count = 0
    with atomic_write(path) as file:
        file.seek(_HEADER.size)
        for games in chunks:
            file.write(games.tobytes())
            count += len(games)
        file.seek(0)
        file.write(_HEADER.pack(MAGIC, VERSION, count))
    return count


def pack(records: list[Record]) -> Rows:
    games = np.zeros(len(records), GAME)
    games["deal"]["hands"] = [[hand.packed for hand in record.deal.hands] for record in records]
    games["deal"]["public"] = [record.deal.public.packed for record in records]
    games["turns"] = [len(record.moves) for record in records]
    games["kicker_flags"] = [record.rules.kicker_flags for record in records]
    games["springs"] = [record.rules.springs for record in records]
    auctions = (record.bids if record.rules.auction == POINTS else () for record in records)
    games["bids"] = [(*bids, _NEVER, _NEVER, _NEVER)[:NUM_SEATS] for bids in auctions]
    moves = [move.cards.packed for record in records for move in record.moves]
    _pack_moves(games, np.array(moves, np.int64))
    return games


def is_store(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


def map_store(path: Path) -> Rows:
    """The store's rows, of dtype GAME. Check them with `all_valid` before a kernel reads them."""
    games, expected = _map_rows(path)
    if len(games) != expected:
        problem = _wrong_length(games, expected)
        raise DoudizhuError(Message("fault_in_file", file=path, fault=problem))
    return games


def read_store(path: Path) -> Iterator[Entry]:
    try:
        games, expected = _map_rows(path)
    except DoudizhuError as error:
        yield Fault(str(path), 0, Cause.UNREADABLE, message_of(error))
        return
    for number, game in enumerate(games, 1):
        yield read_entry(str(path), number, functools.partial(_unpack, game))
    if len(games) != expected:
        yield Fault(str(path), 0, Cause.UNREADABLE, _wrong_length(games, expected))


def _map_rows(path: Path) -> tuple[Rows, int]:
    """The complete rows in the file, and the number of games that its header states."""
    with path.open("rb") as file:
        header = file.read(_HEADER.size)
    if len(header) < _HEADER.size or not header.startswith(MAGIC):
        raise DoudizhuError(Message("store_header"))
    _, version, expected = _HEADER.unpack(header)
    if version != VERSION:
        raise DoudizhuError(Message("store_version", version=version, supported=VERSION))
    present = (path.stat().st_size - _HEADER.size) // GAME.itemsize
    if present == 0:
        return np.empty(0, GAME), expected
    return np.asarray(np.memmap(path, GAME, "r", _HEADER.size, present)), expected


def _wrong_length(games: Rows, expected: int) -> Message:
    return Message("store_length", count=len(games), expected=expected)


def _unpack(game: Row) -> UncheckedGame:
    cards = np.empty(MOVES_BUFFER, np.int64)
    unpack_moves(game, cards)
    return UncheckedGame(
        Deal.from_row(game["deal"]),
        parse_moves(cards[: game["turns"]].tolist(), Move.from_packed),
        Rules.from_kicker_flags(game["kicker_flags"], springs=bool(game["springs"])),
        tuple(bid for bid in game["bids"].tolist() if bid != _NEVER),
    )


@kernel
def _pack_moves(games: Rows, moves: Ints) -> None:
    """`moves` holds the cards of every turn of every game, end to end."""
    first = 0
    for game in games:
        game.turn_of_card[:] = _NEVER
        played = 0
        for turn in range(game.turns):
            cards = moves[first + turn]
            while cards:
                rank = lowest(cards)
                game.turn_of_card[_FIRST_PLACE[rank] + count_of(played, rank)] = turn
                played += single(rank)
                cards -= single(rank)
        first += game.turns


@kernel
def unpack_moves(game: Row, moves: Ints) -> None:
    """Put the cards of each turn into `moves`, which is MOVES_BUFFER long."""
    for turn in range(game.turns):
        moves[turn] = 0
    moves[_NEVER] = 0
    for place in range(DECK_SIZE):
        moves[game.turn_of_card[place]] += _CARD_AT[place]


@kernel
def turn_of_trio(game: Row, rank: int) -> int:
    """The turn that played the second and third card of `rank` together, or -1.

    Cards of a rank are stored in the order played, so any three or four of them include those two.
    """
    second, third = (
        game.turn_of_card[_FIRST_PLACE[rank] + 1],
        game.turn_of_card[_FIRST_PLACE[rank] + 2],
    )
    return widen(second) if second == third and second != _NEVER else -1


@kernel
def cards_of_turn(game: Row, turn: int) -> int:
    """0 for a pass, and before the first turn."""
    cards = 0
    for place in range(DECK_SIZE):
        cards += _CARD_AT[place] * (game.turn_of_card[place] == turn)
    return cards


@kernel
def cards_played_before(game: Row, turn: int) -> int:
    """By the seat whose turn it is."""
    cards = 0
    for place in range(DECK_SIZE):
        turns_ago = np.int16(turn - game.turn_of_card[place])
        cards += _CARD_AT[place] * ((turns_ago > 0) & (turns_ago % NUM_SEATS == 0))
    return cards


@kernel
def unpack_bids(game: Row, view: Row) -> None:
    """Put the bids into a view that has none. Three passes count as no auction."""
    highest = 0
    for player in range(NUM_SEATS):
        if game.bids[player] != _NEVER:
            view.bids[player], view.bid_count = game.bids[player], player + 1
            if game.bids[player] > highest:
                highest, view.landlord = widen(game.bids[player]), player
    if highest == 0:
        view.bid_count = 0


@kernel
def all_valid(games: Rows) -> bool:
    """Whether every row is a legal, finished game."""
    states = np.zeros(1, STATE)
    moves = np.zeros(MOVES_BUFFER, np.int64)
    for game in games:
        if not engine.is_deal(game.deal):
            return False
        unpack_moves(game, moves)
        flags = widen(game.kicker_flags)
        if not engine.replays_to_end(states[0], game.deal, flags, moves[: game.turns]):
            return False
    return True
