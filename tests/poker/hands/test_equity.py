import itertools
import random

import numpy as np
import pytest

from doudizhu.poker import hand_equities


@pytest.fixture
def peer_shares(peer_winners):
    def shares(deals):
        showdowns = [(len(holes), peer_winners(holes, board)) for holes, board in deals]
        return np.mean(
            [[(seat in won) / len(won) for seat in range(seats)] for seats, won in showdowns],
            axis=0,
        )

    return shares


def test_aces_against_kings(poker_json):
    result = poker_json("equity", "A♥A♠", "K♦K♣")
    assert (result["wins"], result["ties"]) == ([1_388_072, 317_694], [6538, 6538])
    assert result["exact"]
    assert result["equities"][0] == pytest.approx((1_388_072 + 6538 / 2) / 1_712_304)


@pytest.mark.parametrize("shown", [3, 4, 5])
@pytest.mark.parametrize("players", [2, 3, 9])
def test_exact_equity_agrees_with_phevaluator(all_cards, peer_shares, players, shown):
    deck = random.Random(players + shown).sample(all_cards, 52)
    holes = [[deck.pop(), deck.pop()] for _ in range(players)]
    board = [deck.pop() for _ in range(shown)]
    rests = itertools.combinations(deck, 5 - shown)
    expected = peer_shares((holes, [*board, *rest]) for rest in rests)
    result = hand_equities(list(map("".join, holes)), "".join(board))
    assert result.equities == pytest.approx(expected)


def test_a_random_hand_is_any_two_unseen_cards(all_cards, split_cards, peer_shares):
    hole, board = split_cards("9h8h"), split_cards("7h6c2hKd")
    unseen = [card for card in all_cards if card not in hole + board]
    expected = peer_shares(
        ([hole, other], [*board, river])
        for other in itertools.combinations(unseen, 2)
        for river in unseen
        if river not in other
    )
    result = hand_equities(["9h8h", "random"], "7h6c2hKd")
    assert not result.exact
    assert result.equities == pytest.approx(expected, abs=0.002)


def test_sampled_intervals_cover_the_exact_equity_95_times_in_100():
    hands = ["AhKh", "QsQd", "AdKc"]
    exact = hand_equities(hands).equities[0]
    samples = [hand_equities(hands, samples=1000, seed=seed) for seed in range(600)]
    covered = sum(each.intervals[0][0] < exact < each.intervals[0][1] for each in samples)
    assert 552 <= covered <= 587
    assert hand_equities(hands, samples=1000, seed=5) == samples[5]
