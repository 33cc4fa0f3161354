"""Kernels: dealing, playing and scoring one game, held in a row of a structured array."""

import numpy as np

from doudizhu.cards.card import Deck
from doudizhu.cards.counts import contains, is_counts, size, without
from doudizhu.cards.order import DOUDIZHU_ORDER
from doudizhu.cards.shuffle import draw, shuffle
from doudizhu.game.packed.actions import NO_ACTION, PASS
from doudizhu.game.packed.combinations import action_of, beats, is_bomb
from doudizhu.support.jit import Ints, Row, Rows, kernel

NUM_SEATS = 3
LANDLORD = 0
DEALT_CARDS = 17
PUBLIC_CARDS = 3
MAX_HAND = DEALT_CARDS + PUBLIC_CARDS
MAX_BIDS = 2 * NUM_SEATS
"""An auction may go round the table twice."""
BASE_POINTS = 2
"""What the landlord wins or loses at stake 1 without a bomb: a point with each peasant."""

DECK = np.array([DOUDIZHU_ORDER.pack([card.rank]) for card in Deck.standard(jokers=True).cards])
"""Each card of the deck, as packed counts."""
FULL_DECK = int(DECK.sum())
DECK_SIZE = len(DECK)
MAX_TURNS = DECK_SIZE * NUM_SEATS
"""More than any game lasts: at least every third turn plays a card."""

DEAL = np.dtype([("hands", np.int64, NUM_SEATS), ("public", np.int64)])
"""Three hands of 17 cards by seat, and the public cards.

Where a record does not say which those were, `public` is 0 and the landlord's hand has 20.
"""

AUCTION = np.dtype(
    [
        ("bids", np.int8, MAX_BIDS),  # the first `bid_count`, in the order spoken
        ("bidders", np.int8, MAX_BIDS),  # the player of each
        ("bid_count", np.int8),  # 0 if there was no auction
        ("landlord", np.int8),  # its place in the order of bidding
    ]
)
"""What came of an auction, so that no kernel need know the rules of any."""

VIEW = np.dtype(
    [
        ("seat", np.int64),  # the seat to move, whose view this is
        ("hand", np.int64),
        ("public", np.int64),
        ("kicker_flags", np.int64),
        ("turn", np.int64),  # turns taken so far, passes included
        ("to_beat", np.int64),  # an action; PASS on a lead
        ("last_player", np.int64),  # the seat that last played cards
        ("bombs", np.int64),  # the rocket included
        ("played", np.int64, NUM_SEATS),
        ("cards_left", np.int64, NUM_SEATS),
        ("moves", np.int64, MAX_TURNS),  # the cards of each turn; seat = turn % 3
        ("actions", np.int16, MAX_TURNS),
        *AUCTION.descr,
        ("doubles", np.uint8),  # see `scoring.pack_doubles`
    ],
    align=True,
)
STATE = np.dtype([("visible", VIEW), ("hands", np.int64, NUM_SEATS)], align=True)


@kernel
def shuffle_deals(deals: Rows, stream: int, seed: int, indices: Ints) -> None:
    """Fill `deals`, each with a function of (stream, seed, index) alone."""
    key = draw(draw(stream, 0), seed)
    deck = DECK.copy()
    for offset in range(len(deals)):
        for place in range(DECK_SIZE):
            deck[place] = DECK[place]
        shuffle(deck, draw(key, indices[offset]))
        deal = deals[offset]
        deal.public = FULL_DECK
        for seat in range(NUM_SEATS):
            deal.hands[seat] = 0
            for place in range(seat * DEALT_CARDS, (seat + 1) * DEALT_CARDS):
                deal.hands[seat] += deck[place]
            deal.public -= deal.hands[seat]


@kernel
def is_deal(deal: Row) -> bool:
    """Whether arbitrary numbers are three full hands and public cards that make up one deck."""
    total = deal.public
    for seat, hand in enumerate(deal.hands):
        holds_public = seat == LANDLORD and deal.public == 0
        if not is_cards(hand) or size(hand) != (MAX_HAND if holds_public else DEALT_CARDS):
            return False
        total += hand
    return is_cards(deal.public) and bool(total == FULL_DECK)


@kernel
def first_hand(deal: Row, seat: int) -> int:
    """With the public cards, for the landlord."""
    return int(deal.hands[seat] + (deal.public if seat == LANDLORD else 0))


@kernel
def start(state: Row, deal: Row, kicker_flags: int) -> None:
    """Set `state` to the landlord's first turn."""
    for seat in range(NUM_SEATS):
        state.hands[seat] = first_hand(deal, seat)
    start_public(state.visible, kicker_flags)
    state.visible.hand = state.hands[LANDLORD]
    state.visible.public = deal.public


@kernel
def start_public(view: Row, kicker_flags: int) -> None:
    """The part of `start` that does not depend on the deal."""
    for seat in range(NUM_SEATS):
        view.cards_left[seat] = MAX_HAND if seat == LANDLORD else DEALT_CARDS
        view.played[seat] = 0
    view.bid_count = view.landlord = view.doubles = 0
    view.seat = view.last_player = LANDLORD
    view.kicker_flags = kicker_flags
    view.turn = view.bombs = 0
    view.to_beat = PASS


@kernel
def copy_bids(source: Row, view: Row) -> None:
    """Both rows have the fields of AUCTION."""
    for turn in range(MAX_BIDS):
        view.bids[turn], view.bidders[turn] = source.bids[turn], source.bidders[turn]
    view.bid_count, view.landlord = source.bid_count, source.landlord


@kernel
def is_over(view: Row) -> bool:
    return bool(view.cards_left[view.last_player] == 0)


@kernel
def legal_action(view: Row, cards: int) -> int:
    """The action of `cards` if the seat to move may play them now, else NO_ACTION."""
    if is_over(view) or not is_cards(cards) or not contains(view.hand, cards):
        return NO_ACTION
    action = action_of(cards, view.kicker_flags)
    if action == PASS:
        return NO_ACTION if view.to_beat == PASS else PASS
    return action if action != NO_ACTION and beats(action, view.to_beat) else NO_ACTION


@kernel
def is_cards(number: int) -> bool:
    """Whether an arbitrary integer is the packed counts of some part of the deck."""
    return is_counts(number) and contains(FULL_DECK, number)


@kernel
def play(state: Row, cards: int, action: int) -> None:
    """Take a turn that is known to be legal."""
    state.hands[state.visible.seat] -= cards
    play_public(state.visible, cards, action)
    state.visible.hand = state.hands[state.visible.seat]


@kernel
def play_public(view: Row, cards: int, action: int) -> None:
    """The part of `play` that everyone sees. It leaves `view.hand` to the caller."""
    view.moves[view.turn] = cards
    view.actions[view.turn] = action
    view.turn += 1
    if action != PASS:
        view.played[view.seat] += cards
        view.cards_left[view.seat] -= size(cards)
        view.bombs += is_bomb(action)
        view.to_beat = action
        view.last_player = view.seat
    view.seat = view.turn % NUM_SEATS
    if view.seat == view.last_player:
        view.to_beat = PASS


@kernel
def try_play(state: Row, cards: int) -> bool:
    """Take a turn if it is legal, and say whether it was."""
    action = legal_action(state.visible, cards)
    if action != NO_ACTION:
        play(state, cards, action)
    return action != NO_ACTION


@kernel
def replay(state: Row, deal: Row, kicker_flags: int, moves: Ints) -> int:
    """Start a game and play `moves` up to the first illegal one. Returns the turns taken."""
    start(state, deal, kicker_flags)
    for cards in moves:
        if not try_play(state, cards):
            break
    return int(state.visible.turn)


@kernel
def replays_to_end(state: Row, deal: Row, kicker_flags: int, moves: Ints) -> bool:
    """Whether `moves` are a whole, legal game."""
    return replay(state, deal, kicker_flags, moves) == len(moves) and is_over(state.visible)


@kernel
def unseen(view: Row) -> int:
    """The other two hands together."""
    return int(FULL_DECK - view.hand - view.played[0] - view.played[1] - view.played[2])


@kernel
def public_held(view: Row) -> int:
    """The public cards that the landlord is known to hold still."""
    return without(view.public, view.played[LANDLORD])


@kernel
def same_side(seat: int, other: int) -> bool:
    return (seat == LANDLORD) == (other == LANDLORD)


@kernel
def is_spring(view: Row) -> bool:
    """Whether a finished game's losers played nothing, but for the landlord's opening lead."""
    if view.last_player == LANDLORD:
        return bool(view.played[1] + view.played[2] == 0)
    return bool(view.played[LANDLORD] == view.moves[0])


@kernel
def multiplier(view: Row, springs: bool) -> int:
    """Doubled by each bomb so far, and with `springs` by a spring at the end."""
    return int(1 << view.bombs + (springs and is_over(view) and is_spring(view)))


@kernel
def landlord_score(view: Row, springs: bool) -> int:
    """What the landlord of a finished game wins or loses at stake 1."""
    points = BASE_POINTS * multiplier(view, springs)
    return points if view.last_player == LANDLORD else -points
