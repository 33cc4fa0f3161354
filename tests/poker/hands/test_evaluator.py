import itertools
import math
import random
import re

import numpy as np
import pytest

from doudizhu import InvalidCardsError
from doudizhu.poker import HandCategory, HandRank, card_codes, evaluate
from doudizhu.poker.hands.lookup import lookup_tables
from doudizhu.poker.hands.patterns import unpack


def every_five():
    """In an order that lists the choices from the first n cards before any that use the next."""
    hands = np.zeros((1, 0), np.uint8)
    for size in range(5):
        parts = [hands[: math.comb(top, size)] for top in range(52)]
        hands = np.vstack([np.insert(part, size, top, axis=1) for top, part in enumerate(parts)])
    return hands


def hands_by_strength(size):
    fives = every_five()
    if size == 5:
        return np.bincount(evaluate(fives), minlength=7463)
    counts = np.zeros(7463, np.int64)
    for sixth in range(5, 51):
        hands = np.pad(fives[: math.comb(sixth, 5)], ((0, 0), (0, 2)), constant_values=sixth)
        for seventh in range(sixth + 1, 52):
            hands[:, 6] = seventh
            counts += np.bincount(evaluate(hands), minlength=7463)
    return counts


@pytest.mark.parametrize("size", [5, 7])
def test_full_enumeration_gives_the_known_counts(vectors, size):
    counts = hands_by_strength(size)[1:]
    categories = np.array([unpack(int(each))[0] for each in lookup_tables()["patterns"][1:]])
    groups = {category.name.lower(): counts[categories == category] for category in HandCategory}
    groups |= {"total": counts, "royal_subset": counts[-1:]}
    assert {name: (group.sum(), np.count_nonzero(group)) for name, group in groups.items()} == {
        row["category"]: (int(row[f"hands{size}"]), int(row[f"classes{size}"]))
        for row in vectors("category_counts.tsv")
    }


@pytest.mark.parametrize(("size", "count"), [(5, 100_000), (6, 100_000), (7, 1_000_000)])
def test_strengths_agree_with_phevaluator(peer_strength, size, count):
    decks = np.tile(np.arange(52, dtype=np.uint8), (count, 1))
    hands = np.random.default_rng(size).permuted(decks, axis=1)[:, :size]
    assert np.array_equal(evaluate(hands), [peer_strength(hand.tolist()) for hand in hands])


@pytest.mark.parametrize("size", [5, 6, 7])
def test_every_choice_of_ranks_agrees_with_phevaluator(peer_strength, size):
    choices = itertools.combinations_with_replacement(range(13), size)
    ranks = np.array([each for each in choices if max(map(each.count, each)) <= 4])
    flushes = 4 * np.array(list(itertools.combinations(range(13), size)))
    hands = np.vstack([4 * ranks + np.arange(size) % 4, flushes])
    assert evaluate(hands).tolist() == [peer_strength(hand) for hand in hands.tolist()]


def test_the_best_five_are_held_and_as_strong_as_the_whole_hand(
    all_cards, split_cards, peer_strength
):
    rng = random.Random(0)
    # Narrow decks make flushes, straights and full houses common.
    for deck in (all_cards, all_cards[:26], [card for card in all_cards if card[0] in "A23456"]):
        for _ in range(500):
            cards = rng.sample(deck, rng.randint(5, 7))
            best = split_cards(HandRank.parse("".join(cards)).best_five)
            assert len(set(best) & set(cards)) == 5
            assert peer_strength(best) == peer_strength(cards)


def test_any_integer_array_will_do():
    royal = card_codes("AsKsQsJsTs")
    assert royal.tolist() == [51, 47, 43, 39, 35]
    for hands in ([royal.tolist()], royal[None].astype(np.int8), royal[None, ::-1].astype(">u8")):
        assert evaluate(hands).tolist() == [7462]
    assert evaluate(np.empty((0, 7), int)).shape == (0,)


@pytest.mark.parametrize(
    ("hands", "message"),
    [
        ([[0, 1, 2, 3, 4], [0, 9, 2, 9, 4]], "in row 1, 4d appears twice"),
        ([[0, 1, 2, 3, 4, 5]] * 2500 + [[0, 1, 2, 3, 4, 64]], "in row 2500, 64 is not"),
        ([[51] * 7], "As appears twice"),
        ([[0, 1, 2, 3, 52]], "52 is not a card code"),
        ([[0, 1, 2, 3, -1]], "-1 is not a card code"),
        ([[0, 1, 2, 3, 260]], "260 is not a card code"),
        (np.array([[0, 1, 2, 254, 255]], np.uint8), "254 is not a card code"),
        ([[0, 1, 2, 3]], "not [1, 4]"),
        ([0, 1, 2, 3, 4], "not [5]"),
        ([[0.0, 1, 2, 3, 4]], "must be integers"),
        ([[0, 1, 2, 3, 4], [0]], "the same number of cards"),
    ],
)
def test_bad_arrays_are_refused(hands, message):
    with pytest.raises(InvalidCardsError, match=re.escape(message)):
        evaluate(hands)
