"""What the auction and the order of the moves say about a seat's hand."""

from doudizhu.cards.counts import lowest
from doudizhu.features.layout import Field, Layout, fill
from doudizhu.game.auction import MAX_BID
from doudizhu.game.packed.actions import ACTIONS, NUM_CATEGORIES, NUM_RANKS, PASS, Category
from doudizhu.game.packed.engine import NUM_SEATS, same_side
from doudizhu.support.jit import Bits, Row, kernel

_SOLO, _PAIR = int(Category.SOLO), int(Category.PAIR)
_BY_RANK = 2 * NUM_RANKS  # for solos, then for pairs

HISTORY = Layout(
    Field("led", _BY_RANK, "The ranks of the solos, and of the pairs, that it has led"),
    Field("skipped", _BY_RANK, "The ranks between a solo or pair and its answer to that"),
    Field("let_go", _BY_RANK, "The opponents' latest solo and pair that it passed on, and above"),
    Field("left_to_partner", NUM_RANKS, "The same for its partner's solo"),
    Field("kickers", NUM_RANKS, "The ranks that it has played as kickers"),
    Field("declined", NUM_CATEGORIES, "The opponents' categories that it has passed on"),
    Field("bid", MAX_BID + 1, "Its first bid, if it has spoken: one of pass, 1, 2, 3"),
    Field("second_bid", 2, "If it has spoken again: one of pass, rob"),
    Field("place", NUM_SEATS, "After an auction, its place in the order of bidding"),
    Field("doubled", 2, "In a game with doubling: one of no, yes"),
)
_AT, _SIZE = HISTORY.starts(), HISTORY.size


@kernel
def encode_histories(view: Row, first_seat: int, cells: Bits) -> None:
    """A `HISTORY` for each of the three seats, in the order of play from `first_seat`."""
    last_turn = -NUM_SEATS  # of the last play of cards
    for turn in range(view.turn):
        at, action = (turn - first_seat) % NUM_SEATS * _SIZE, view.actions[turn]
        if action == PASS:
            is_partners = same_side(turn % NUM_SEATS, last_turn % NUM_SEATS)
            _encode_pass(ACTIONS[view.actions[last_turn]], is_partners, cells, at)
        else:
            beaten = PASS if turn - last_turn == NUM_SEATS else view.actions[last_turn]
            _encode_play(ACTIONS[action], view.moves[turn], ACTIONS[beaten], cells, at)
            last_turn = turn
    if view.bid_count:
        _encode_auction(view, first_seat, cells)
    if view.doubles:
        for seat in range(NUM_SEATS):
            at = (seat - first_seat) % NUM_SEATS * _SIZE
            cells[at + _AT.doubled + (view.doubles >> seat & 1)] = 1


@kernel
def _encode_pass(declined: Row, is_partners: bool, cells: Bits, at: int) -> None:
    if not is_partners:
        cells[at + _AT.declined + declined.category] = 1
    if declined.category == _SOLO:
        start = at + (_AT.left_to_partner if is_partners else _AT.let_go)
    elif declined.category == _PAIR and not is_partners:
        start = at + _AT.let_go + NUM_RANKS
    else:
        return
    for rank in range(NUM_RANKS):
        cells[start + rank] = rank >= declined.start


@kernel
def _encode_play(played: Row, cards: int, beaten: Row, cells: Bits, at: int) -> None:
    kickers = cards - played.main_group
    while kickers:
        cells[at + _AT.kickers + lowest(kickers)] = 1
        kickers &= kickers - 1
    if played.category == _SOLO or played.category == _PAIR:
        at += NUM_RANKS * (played.category == _PAIR)
        if beaten.category == played.category:
            fill(cells, at + _AT.skipped + beaten.start + 1, played.start - beaten.start - 1)
        else:
            cells[at + _AT.led + played.start] = 1


@kernel
def _encode_auction(view: Row, first_seat: int, cells: Bits) -> None:
    for player in range(NUM_SEATS):
        cells[(player - view.landlord - first_seat) % NUM_SEATS * _SIZE + _AT.place + player] = 1
    for turn in range(view.bid_count):
        at = (view.bidders[turn] - view.landlord - first_seat) % NUM_SEATS * _SIZE
        bid = view.bids[turn]
        cells[at + (_AT.bid + bid if turn < NUM_SEATS else _AT.second_bid + (bid > 0))] = 1
