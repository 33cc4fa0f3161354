"""The shape of a hand: the fewest plays that empty it, and what a move breaks up."""

import functools

import numpy as np

from doudizhu.cards.order import DOUDIZHU_ORDER
from doudizhu.game.hand import Hand, rank_counts
from doudizhu.game.move import Move
from doudizhu.game.packed.actions import ACE, ACTIONS, NUM_RANKS, PASS, ROCKET, Category
from doudizhu.game.packed.combinations import MOVE, legal_moves
from doudizhu.support.jit import Ints

_CHAINS = Category.SOLO_CHAIN, Category.PAIR_CHAIN, Category.TRIO_CHAIN
_BELOW_THE_ACE = DOUDIZHU_ORDER.letters[:ACE]
_JOKERS = Hand(int(ACTIONS[ROCKET].main_group))
_MOVES_OF_A_DECK = 30_000  # at most, under any rules
_SPARE_BITS = int("8" * NUM_RANKS, 16)  # a count's top bit, which a subtraction below 0 clears


def moves_of(cards: Hand, kicker_flags: int, to_beat: int = PASS) -> Ints:
    """Packed, and without the pass. `cards` may be more than a hand."""
    moves = np.empty(_MOVES_OF_A_DECK, MOVE)
    listed: Ints = moves["cards"][: legal_moves(cards.packed, to_beat, kicker_flags, moves)]
    return listed.compress(listed != 0)


@functools.lru_cache(maxsize=1 << 12)
def fewest_plays(hand: Hand, kicker_flags: int) -> int:
    """Exact, where `tactics.splitting` trades that for speed: a reason states it as a fact."""
    moves, rests, count = moves_of(hand, kicker_flags), np.array([hand.packed]), 0
    move_ranks = rank_counts(moves) > 0
    while rests.all():
        # Some play must take the lowest card, so it may as well be the next.
        takes_lowest = move_ranks[:, (rank_counts(rests) > 0).argmax(axis=1)].T
        is_held = ((rests[:, None] | _SPARE_BITS) - moves) & _SPARE_BITS == _SPARE_BITS
        rests, count = np.unique((rests[:, None] - moves)[takes_lowest & is_held]), count + 1
    return count


def count_lone_cards(hand: Hand) -> int:
    """Those below the ace that are alone of their rank, and in no solo chain."""
    chains = [move for move in _moves_in(hand, 0) if move.category == Category.SOLO_CHAIN]
    chained, letters = "".join(map(str, chains)), str(hand)
    return sum(letters.count(rank) == 1 and rank not in chained for rank in _BELOW_THE_ACE)


def broken_sets(hand: Hand, move: Move) -> list[Move]:
    """The rocket, bombs, trios and pairs of which the move takes only a part, the highest first."""
    letters = str(hand)
    sets = [Hand.from_letters(rank * letters.count(rank)) for rank in dict.fromkeys(letters)]
    return [
        Move(cards)
        for cards in reversed([*sets, _JOKERS])
        if cards in hand and cards not in move.cards and cards not in hand - move.cards
    ]


def useful_chains(hand: Hand, kicker_flags: int) -> list[Move]:
    """Those that are among the fewest plays of the hand, the longest first."""
    chains = [
        move
        for move in _moves_in(hand, kicker_flags)
        if move.category in _CHAINS
        and fewest_plays(hand - move.cards, kicker_flags) < fewest_plays(hand, kicker_flags)
    ]
    return sorted(chains, key=lambda chain: -len(chain.cards))


def _moves_in(hand: Hand, kicker_flags: int) -> list[Move]:
    return list(map(Move.from_packed, moves_of(hand, kicker_flags).tolist()))
