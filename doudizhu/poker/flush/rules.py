"""The rules of Three Card Flush and its players, as kernels over card codes."""

from enum import IntEnum

import numpy as np

from doudizhu.cards.codes import NUM_CARDS, rank_of, suit_of
from doudizhu.cards.counts import run_starts, single
from doudizhu.cards.shuffle import draw, draw_below, shuffle
from doudizhu.support.jit import Ints, Row, kernel

PLAYERS, HAND_CARDS = 2, 3
MAX_TURNS = 1 + (NUM_CARDS - PLAYERS * HAND_CARDS) // PLAYERS
"""The deal counts as a turn."""
BUST, FLUSH, STRAIGHT_FLUSH = 0, NUM_CARDS, 2 * NUM_CARDS
"""A flush's value is one of these plus the code of its high card."""

GAME = np.dtype(
    [
        ("deck", np.int64, NUM_CARDS),
        ("turns", np.int64),
        ("hands", np.int64, (MAX_TURNS, PLAYERS, HAND_CARDS)),
        ("values", np.int64, PLAYERS),
    ]
)
COUNTERS = np.dtype(
    [
        ("wins", np.int64, PLAYERS),
        ("both_flush", np.int64),
        ("games_by_turns", np.int64, MAX_TURNS + 1),
    ]
)


class Strategy(IntEnum):
    RANDOM = 0
    HEURISTIC = 1
    """Discards the odd suit, or at random from three suits."""
    LOWEST = 2
    """Discards the odd suit, or the lowest card from three suits."""


@kernel
def hand_value(hand: Ints) -> int:
    """The greater value wins."""
    first, second, third = hand[0], hand[1], hand[2]
    if not suit_of(first) == suit_of(second) == suit_of(third):
        return BUST
    ranks = single(rank_of(first)) + single(rank_of(second)) + single(rank_of(third))
    kind = STRAIGHT_FLUSH if run_starts(ranks, HAND_CARDS) else FLUSH
    return int(kind + max(first, second, third))


@kernel
def discard(strategy: int, hand: Ints, random_choice: int) -> int:
    """The position of the card to discard. The caller draws `random_choice` from 0 to 2."""
    if strategy == Strategy.RANDOM.value:
        return random_choice
    lowest = 0
    for position in range(HAND_CARDS):
        if suit_of(hand[position - 1]) == suit_of(hand[position - 2]):
            return position
        if hand[position] < hand[lowest]:
            lowest = position
    return lowest if strategy == Strategy.LOWEST.value else random_choice


@kernel
def shuffle_deck(game: Row, key: int) -> None:
    for card in range(NUM_CARDS):
        game.deck[card] = card
    shuffle(game.deck, key)


@kernel
def deal(game: Row) -> None:
    for player in range(PLAYERS):
        for position in range(HAND_CARDS):
            game.hands[0, player, position] = game.deck[position * PLAYERS + player]
        game.values[player] = hand_value(game.hands[0, player])
    game.turns = 1


@kernel
def is_over(game: Row) -> bool:
    return bool(game.values[0] != BUST or game.values[1] != BUST or game.turns == MAX_TURNS)


@kernel
def choose(game: Row, player: int, strategy: int, key: int) -> int:
    """The position that a player of this strategy discards now."""
    # The shuffle has used the first NUM_CARDS draws of this key.
    random_choice = draw_below(key, NUM_CARDS + _next_card(game, player), HAND_CARDS)
    return discard(strategy, game.hands[game.turns - 1, player], random_choice)


@kernel
def exchange(game: Row, discards: tuple[int, int]) -> None:
    """One turn: each player draws a card into the position that they discard."""
    for player in range(PLAYERS):
        hand = game.hands[game.turns, player]
        for position in range(HAND_CARDS):
            hand[position] = game.hands[game.turns - 1, player, position]
        hand[discards[player]] = game.deck[_next_card(game, player)]
        game.values[player] = hand_value(hand)
    game.turns += 1


@kernel
def _next_card(game: Row, player: int) -> int:
    return int((HAND_CARDS + game.turns - 1) * PLAYERS + player)


@kernel
def play_deck(game: Row, strategies: Ints, key: int) -> None:
    """Play out `game.deck`, filling in the hands of each turn and the last hands' values."""
    deal(game)
    while not is_over(game):
        exchange(game, (choose(game, 0, strategies[0], key), choose(game, 1, strategies[1], key)))


@kernel
def count_game(counters: Row, game: Row) -> None:
    first, second = game.values[0], game.values[1]
    counters.wins[0] += first > second
    counters.wins[1] += second > first
    counters.both_flush += first != BUST and second != BUST
    counters.games_by_turns[game.turns] += 1


@kernel
def count_games(
    counters: Row, game: Row, strategies: Ints, seed: int, start: int, stop: int
) -> None:
    for index in range(start, stop):
        shuffle_deck(game, draw(seed, index))
        play_deck(game, strategies, draw(seed, index))
        count_game(counters, game)
