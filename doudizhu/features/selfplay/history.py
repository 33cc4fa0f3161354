"""What the auction and the order of the moves say about a seat's hand."""

import numpy as np

from doudizhu.features.layout import Field, Layout
from doudizhu.features.selfplay.bits import put, rank_cells
from doudizhu.game.auction import MAX_BID
from doudizhu.game.packed.actions import ACTIONS, NUM_CATEGORIES, NUM_RANKS, PASS, Category
from doudizhu.game.packed.engine import NUM_SEATS, same_side
from doudizhu.support.jit import Ints, Row, kernel, widen

_BY_RANK = 2 * NUM_RANKS  # for solos, then for pairs
_SOLO_CELLS = (1 << NUM_RANKS) - 1
# For each action, fields of that size. They are empty unless it is a solo or a pair.
_IS_SOLO, _IS_PAIR = (ACTIONS.category == one for one in (Category.SOLO, Category.PAIR))
_OF_KIND = _IS_SOLO * _SOLO_CELLS + _IS_PAIR * (_SOLO_CELLS << NUM_RANKS)
_OF_RANK = (_OF_KIND & -_OF_KIND) << ACTIONS.start
RANK_AND_ABOVE: Ints = np.bitwise_and(_OF_KIND, -_OF_RANK)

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
def encode_histories(view: Row, first_seat: int, row: Ints, start: int) -> None:
    """A `HISTORY` for each of the three seats, in the order of play from `first_seat`."""
    for seat in range(NUM_SEATS):
        at = start + (seat - first_seat) % NUM_SEATS * _SIZE
        _encode_turns(view, seat, row, at)
        if view.doubles:
            put(row, at + _AT.doubled, 1 << (view.doubles >> seat & 1))
    if view.bid_count:
        _encode_auction(view, first_seat, row, start)


@kernel
def faced_at(view: Row, turn: int, seat: int) -> tuple[int, bool]:
    """The action that `seat` had to beat at its `turn`, or PASS; and whether a partner made it."""
    last = widen(view.actions[turn - 1]) if turn > 0 else PASS
    before = widen(view.actions[turn - 2]) if turn > 1 else PASS
    if last == PASS:
        return before, same_side(seat, (seat + 1) % NUM_SEATS)
    return last, same_side(seat, (seat + 2) % NUM_SEATS)


@kernel
def _encode_turns(view: Row, seat: int, row: Ints, at: int) -> None:
    led = skipped = let_go = left_to_partner = kickers = declined = 0
    for turn in range(seat, view.turn, NUM_SEATS):
        action, (faced, is_partners) = widen(view.actions[turn]), faced_at(view, turn, seat)
        # Multiplying by these is faster than branches, which no processor could predict.
        lets_go, leaves = (action == PASS) & (not is_partners), (action == PASS) & is_partners
        kickers |= view.moves[turn] - ACTIONS[action].main_group
        led |= _OF_RANK[action] * (faced == PASS)
        below = _OF_KIND[action] - RANK_AND_ABOVE[action]
        skipped |= below & (RANK_AND_ABOVE[faced] - _OF_RANK[faced])
        declined |= lets_go << ACTIONS[faced].category
        let_go = _with_latest(let_go, faced if lets_go else PASS)
        left_to_partner = _with_latest(left_to_partner, faced if leaves else PASS)
    put(row, at + _AT.led, led)
    put(row, at + _AT.skipped, skipped)
    put(row, at + _AT.let_go, let_go)
    put(row, at + _AT.left_to_partner, left_to_partner & _SOLO_CELLS)
    put(row, at + _AT.kickers, rank_cells(kickers))
    put(row, at + _AT.declined, declined)


@kernel
def _with_latest(field: int, passed_on: int) -> int:
    return int(field & ~_OF_KIND[passed_on] | RANK_AND_ABOVE[passed_on])


@kernel
def _encode_auction(view: Row, first_seat: int, row: Ints, start: int) -> None:
    for player in range(NUM_SEATS):
        at = start + (player - view.landlord - first_seat) % NUM_SEATS * _SIZE
        put(row, at + _AT.place + player, 1)
    for turn in range(view.bid_count):
        at = start + (view.bidders[turn] - view.landlord - first_seat) % NUM_SEATS * _SIZE
        bid = view.bids[turn]
        put(row, at + (_AT.bid + bid if turn < NUM_SEATS else _AT.second_bid + (bid > 0)), 1)
