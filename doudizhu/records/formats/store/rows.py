"""A game as one row of fixed size, and the kernels that read it.

A card is played at most once, so a row holds a game's moves as the turn at which each card of the
sorted deck was played. That makes rows equal in size, and any game one seek away.
"""

import functools
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from doudizhu.cards.counts import count_of, lowest, single
from doudizhu.errors import Message
from doudizhu.game.auction import MAX_BID, auction_of, packed_auction
from doudizhu.game.deal import recorded_deal
from doudizhu.game.hand import Hand
from doudizhu.game.move import Move
from doudizhu.game.packed import engine
from doudizhu.game.packed.engine import DEAL, DECK_SIZE, NUM_SEATS, STATE
from doudizhu.game.rules import POINTS, ROB, Rules
from doudizhu.game.scoring import pack_doubles, unpack_doubles
from doudizhu.records.fields import checked_auction
from doudizhu.records.formats.store.details import Details
from doudizhu.records.record import Record
from doudizhu.support.jit import Ints, Row, Rows, kernel, widen

_AUTO_BYTES = 25  # a bit for each turn, in a row whose size is a multiple of 8
GAME = np.dtype(
    [
        ("deal", DEAL),
        ("turns", np.uint8),
        ("kicker_flags", np.uint8),
        ("springs", np.uint8),
        ("bids", np.uint8, NUM_SEATS),
        ("turn_of_card", np.uint8, DECK_SIZE),
        # The rest is zero in version 1.
        ("is_rob", np.uint8),  # the auction is by calling and robbing
        ("fourth_bid", np.uint8),  # plus one; 0 if there was none
        ("doubles", np.uint8),  # see `scoring.pack_doubles`
        # The rest is zero or absent before version 3.
        ("auto", np.uint8, _AUTO_BYTES),
    ]
)
_NEVER = 255
"""In place of a bid that was not made, or of the turn of a card that was not played."""
MOVES_BUFFER = _NEVER + 1
"""The length that `unpack_moves` needs, so that no byte can index past it."""

_CARD_AT = np.sort(engine.DECK)
_FIRST_PLACE = np.unique(_CARD_AT, return_index=True)[1]
_DIGITS, _MOST_BIDS = MAX_BID + 2, NUM_SEATS + 1


def _auctions_by_code() -> Rows:
    auctions = np.zeros((2, *[_DIGITS] * _MOST_BIDS), engine.AUCTION)
    for is_rob, rules in enumerate((Rules(auction=POINTS), Rules(auction=ROB))):
        for auction in auction_of(rules).branches():
            if auction.is_over and auction.stake:
                digits = [bid + 1 for bid in auction.bids] + [0] * _MOST_BIDS
                auctions[is_rob, *digits[:_MOST_BIDS]] = packed_auction(rules, *auction.bids)[0]
    return auctions.ravel()


_AUCTIONS = _auctions_by_code()


def pack(records: Sequence[Record]) -> Rows:
    """A row keeps the bids of the `points` and `rob` auctions only."""
    games = np.zeros(len(records), GAME)
    games["deal"]["hands"] = [[hand.packed for hand in record.deal.hands] for record in records]
    games["deal"]["public"] = [record.deal.public.packed for record in records]
    games["turns"] = [len(record.moves) for record in records]
    games["kicker_flags"] = [record.rules.kicker_flags for record in records]
    games["springs"] = [record.rules.springs for record in records]
    auctions = [record.bids if record.rules.auction in (POINTS, ROB) else () for record in records]
    games["bids"] = [(*bids, _NEVER, _NEVER, _NEVER)[:NUM_SEATS] for bids in auctions]
    games["is_rob"] = [record.rules.auction == ROB for record in records]
    games["fourth_bid"] = [bids[NUM_SEATS] + 1 if bids[NUM_SEATS:] else 0 for bids in auctions]
    games["doubles"] = [pack_doubles(record.doubles) for record in records]
    moves = [move.cards.packed for record in records for move in record.moves]
    for game, record in enumerate(records):
        if record.auto:
            bits = np.packbits(record.auto, bitorder="little")
            games["auto"][game, : len(bits)] = bits
    _pack_moves(games, np.array(moves, np.int64))
    return games


def unpack(game: Row, details: Details, warn: Callable[[Message], object]) -> Record:
    """Raises DoudizhuError unless it is a legal game."""
    cards = np.empty(MOVES_BUFFER, np.int64)
    unpack_moves(game, cards)
    (hands, public), turns, flags, springs, bids, _, is_rob, fourth_bid, doubles, auto = game.item()
    bids = [bid for bid in bids.tolist() if bid != _NEVER] + [fourth_bid - 1] * bool(fourth_bid)
    rules, (id_, time, names, ratings) = _rules(flags, bool(springs), bool(is_rob)), details
    return Record(
        recorded_deal(list(map(Hand, hands.tolist())), Hand(public)),
        tuple(map(Move.from_packed, cards[:turns].tolist())),
        rules,
        checked_auction(bids, rules, rules.auction, warn)[0] if bids else (),
        names,
        doubles=unpack_doubles(doubles),
        ratings=ratings,
        auto=tuple(np.unpackbits(auto, count=turns, bitorder="little")) if any(auto.data) else (),
        id=id_,
        time=time,
    )


@functools.cache
def _rules(kicker_flags: int, springs: bool, is_rob: bool) -> Rules:
    rules = Rules.from_kicker_flags(kicker_flags, springs=springs)
    return replace(rules, auction=ROB if is_rob else POINTS)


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
def is_automatic(game: Row, turn: int) -> bool:
    return bool(game.auto[turn >> 3] >> (turn & 7) & 1)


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
    """Put the bids and doubles into a view. Three passes count as no auction."""
    engine.copy_bids(_AUCTIONS[_auction_code(game)], view)
    view.doubles = game.doubles


def auctions_of(games: Rows) -> Rows:
    """An array of dtype AUCTION."""
    codes = np.empty(len(games), np.int64)
    _write_auction_codes(games, codes)
    return _AUCTIONS[codes]


@kernel
def _write_auction_codes(games: Rows, codes: Ints) -> None:
    for game in range(len(games)):
        codes[game] = _auction_code(games[game])


@kernel
def _auction_code(game: Row) -> int:
    """A digit for the kind of auction, and for each bid plus one. No byte leads past the table."""
    code = int(game.is_rob > 0)
    for turn in range(NUM_SEATS):
        code = code * _DIGITS + (game.bids[turn] + 1 if game.bids[turn] <= MAX_BID else 0)
    return code * _DIGITS + min(widen(game.fourth_bid), _DIGITS - 1)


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
