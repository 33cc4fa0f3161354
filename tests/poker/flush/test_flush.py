import itertools
from collections import Counter

import pytest

from doudizhu.cards.card import Card
from doudizhu.poker.flush.game import analyse
from doudizhu.terminal.poker.flush import display

VECTORS = "three_card_flush.tsv"
RANK_WORDS = {"T": "10", "J": "JACK", "Q": "QUEEN", "K": "KING", "A": "ACE"}
SUIT_WORDS = {"c": "CLUB", "d": "DIAMOND", "h": "HEART", "s": "SPADE"}
PLAYERS = {
    "random": "random",
    "odd_suit_else_random": "heuristic",
    "odd_suit_else_lowest": "lowest",
}


def in_words(analysis):
    if analysis == "bust":
        return "BUST"
    kind, (rank, suit) = analysis.split(":")
    straight = "STRAIGHT " if kind == "straight_flush" else ""
    return f"{RANK_WORDS.get(rank, rank)} HIGH {straight}{SUIT_WORDS[suit]} FLUSH"


@pytest.fixture
def deck_starting(all_cards):
    return lambda top: top + "".join(card for card in all_cards if card not in top)


@pytest.fixture
def judge(poker_json):
    return lambda first, second: poker_json("flush", "--hand", first, "--hand", second)


@pytest.mark.rows(VECTORS, "is_flush", "is_straight", "high_card")
def test_property_vectors(poker_json, row):
    [facts] = poker_json("cards", row["input1"])["sets"]
    expected = {"0": False, "1": True}.get(row["expected"], row["expected"])
    assert facts[row["kind"].removeprefix("is_")] == expected


@pytest.mark.rows(VECTORS, "analysis")
def test_analysis_vectors(poker_json, row):
    assert poker_json("flush", "--hand", row["input1"])["analyses"] == [in_words(row["expected"])]


@pytest.mark.rows(VECTORS, "winner")
def test_winner_vectors(judge, row):
    expected = [] if row["expected"] == "none" else [int(row["expected"])]
    assert judge(row["input1"], row["input2"])["winners"] == expected


@pytest.mark.rows(VECTORS, "display")
def test_display_vectors(row):
    assert display(Card.parse_all(row["input1"])).split() == row["expected"].split(",")


@pytest.mark.rows(VECTORS, "deal")
def test_deal_vectors(poker_json, deck_starting, row):
    deck = deck_starting(row["input1"])
    dealt, exchanged, *_ = poker_json("flush", "--deck", deck)["transcript"]
    assert dealt == row["expected"].split(",")
    draws = row["note"].partition("next_draws=")[2].split(",")
    assert [draw in hand for draw, hand in zip(draws, exchanged, strict=True)] == [True, True]


@pytest.mark.rows(VECTORS, "game")
def test_game_vectors(judge, row):
    """The lab's discards were random, so each turn is judged and the game is not replayed."""
    turns = zip(row["input1"].split(","), row["input2"].split(","), strict=True)
    *earlier, last = (judge(*hands) for hands in turns)
    analysis, count = row["note"].split(";lab_turn_count=")
    winner = int(row["expected"])
    assert [turn["winners"] for turn in earlier] == [[]] * (int(count) - 1)
    assert (last["winners"], last["analyses"][winner - 1]) == ([winner], in_words(analysis))


def test_every_hand_by_kind(all_cards):
    hands = itertools.combinations(Card.parse_all("".join(all_cards)), 3)
    words = Counter(len(analyse(hand).split()) for hand in hands)
    assert words == {1: 22_100 - 4 * 286, 4: 4 * (286 - 11), 5: 4 * 11}


def test_games_follow_the_rules(poker_json, split_cards):
    for seed in range(25):
        game = poker_json("flush", "--seed", seed)
        turns = [list(map(split_cards, hands)) for hands in game["transcript"]]
        suits = [[Counter(suit for _, suit in hand) for hand in hands] for hands in turns]
        flushes = [1 in map(len, hands) for hands in suits]
        assert flushes == [False] * (game["turns"] - 1) + [True]
        cards = {card for hands in turns for hand in hands for card in hand}
        assert len(cards) == 6 + 2 * (game["turns"] - 1)
        for before, after, held in zip(turns, turns[1:], suits, strict=False):
            [(_, discarded_suit)] = set(before[1]) - set(after[1])
            assert held[1][discarded_suit] == 1


def test_a_transcript(cli, deck_starting):
    deck = deck_starting("Tc2h9c3hAsKd8c9h")
    assert cli("poker", "flush", "--players", "heuristic,lowest", "--deck", deck).out == (
        "XC 9C AS    2H 3H KD\n"
        "XC 9C 8C    2H 3H 9H\n"
        "Player 1 wins with 10 HIGH STRAIGHT CLUB FLUSH over 9 HIGH HEART FLUSH\n"
    )


@pytest.mark.rows("three_card_flush_stats.tsv")
def test_rates_lie_within_sampling_error_of_the_reference(poker_json, row):
    games, players = 400_000, f"{PLAYERS[row['player1']]},{PLAYERS[row['player2']]}"
    result = poker_json("flush", "--games", games, "--players", players)
    error = 3.5 * (1 / games + 1 / int(row["games"])) ** 0.5
    counts = (*result["wins"], result["draws"], result["both_flush"])
    for name, count in zip(("win1", "win2", "draw", "both_flush"), counts, strict=True):
        rate = float(row[name])
        assert count / games == pytest.approx(rate, abs=error * (rate * (1 - rate)) ** 0.5)
    mean, deviation = float(row["mean_lab_turn_count"]), float(row["sd_lab_turn_count"])
    assert result["turns"] / games == pytest.approx(mean, abs=error * deviation)
    low, high = result["turns_ci"]
    assert high - low == pytest.approx(2 * 1.96 * deviation / games**0.5, rel=0.02)


def test_counts_do_not_depend_on_workers(poker_json):
    one, three = (poker_json("flush", "--games", 250_001, "--workers", n) for n in (1, 3))
    assert one == three
    assert one["games"] == 250_001
