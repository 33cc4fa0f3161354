import itertools
from collections import Counter

import pytest

from doudizhu.cards.card import Card
from doudizhu.poker.flush.game import analyse
from doudizhu.terminal.poker.flush import display
from tests.poker.helpers import DECK, answer, split_cards, vectors

RANK_WORDS = {"T": "10", "J": "JACK", "Q": "QUEEN", "K": "KING", "A": "ACE"}
SUIT_WORDS = {"c": "CLUB", "d": "DIAMOND", "h": "HEART", "s": "SPADE"}
PLAYERS = {
    "random": "random",
    "odd_suit_else_random": "heuristic",
    "odd_suit_else_lowest": "lowest",
}


def rows(*kinds):
    chosen = [row for row in vectors("three_card_flush.tsv") if row["kind"] in kinds]
    return pytest.mark.parametrize("row", chosen, ids=lambda row: row["input1"][:10])


def in_words(analysis):
    if analysis == "bust":
        return "BUST"
    kind, (rank, suit) = analysis.split(":")
    straight = "STRAIGHT " if kind == "straight_flush" else ""
    return f"{RANK_WORDS.get(rank, rank)} HIGH {straight}{SUIT_WORDS[suit]} FLUSH"


def deck_under(top):
    return "".join(top + [card for card in DECK if card not in top])


def judge(cli, first, second):
    return answer(cli, "flush", "--hand", first, "--hand", second)


@rows("is_flush", "is_straight", "high_card")
def test_property_vectors(cli, row):
    [facts] = answer(cli, "cards", row["input1"])["sets"]
    expected = {"0": False, "1": True}.get(row["expected"], row["expected"])
    assert facts[row["kind"].removeprefix("is_")] == expected


@rows("analysis")
def test_analysis_vectors(cli, row):
    assert answer(cli, "flush", "--hand", row["input1"])["analyses"] == [in_words(row["expected"])]


@rows("winner")
def test_winner_vectors(cli, row):
    expected = [] if row["expected"] == "none" else [int(row["expected"])]
    assert judge(cli, row["input1"], row["input2"])["winners"] == expected


@rows("display")
def test_display_vectors(row):
    assert display(Card.parse_all(row["input1"])).split() == row["expected"].split(",")


@rows("deal")
def test_deal_vectors(cli, row):
    deck = deck_under(split_cards(row["input1"]))
    dealt, exchanged, *_ = answer(cli, "flush", "--deck", deck)["transcript"]
    assert dealt == row["expected"].split(",")
    draws = row["note"].partition("next_draws=")[2].split(",")
    assert [draw in hand for draw, hand in zip(draws, exchanged, strict=True)] == [True, True]


@rows("game")
def test_game_vectors(cli, row):
    """The lab's discards were random, so each turn is judged and the game is not replayed."""
    turns = zip(row["input1"].split(","), row["input2"].split(","), strict=True)
    *earlier, last = (judge(cli, *hands) for hands in turns)
    analysis, count = row["note"].split(";lab_turn_count=")
    winner = int(row["expected"])
    assert [turn["winners"] for turn in earlier] == [[]] * (int(count) - 1)
    assert (last["winners"], last["analyses"][winner - 1]) == ([winner], in_words(analysis))


def test_every_hand_by_kind():
    hands = itertools.combinations(Card.parse_all("".join(DECK)), 3)
    words = Counter(len(analyse(hand).split()) for hand in hands)
    assert words == {1: 22_100 - 4 * 286, 4: 4 * (286 - 11), 5: 4 * 11}


def test_games_follow_the_rules(cli):
    for seed in range(25):
        game = answer(cli, "flush", "--seed", seed)
        turns = [list(map(split_cards, hands)) for hands in game["transcript"]]
        suits = [[Counter(suit for _, suit in hand) for hand in hands] for hands in turns]
        flushes = [1 in map(len, hands) for hands in suits]
        assert flushes == [False] * (game["turns"] - 1) + [True]
        cards = {card for hands in turns for hand in hands for card in hand}
        assert len(cards) == 6 + 2 * (game["turns"] - 1)
        for before, after, held in zip(turns, turns[1:], suits, strict=False):
            [(_, discarded_suit)] = set(before[1]) - set(after[1])
            assert held[1][discarded_suit] == 1


def test_a_transcript(cli):
    deck = deck_under(split_cards("Tc2h9c3hAsKd8c9h"))
    assert cli("poker", "flush", "--players", "heuristic,lowest", "--deck", deck).out == (
        "XC 9C AS    2H 3H KD\n"
        "XC 9C 8C    2H 3H 9H\n"
        "Player 1 wins with 10 HIGH STRAIGHT CLUB FLUSH over 9 HIGH HEART FLUSH\n"
    )


@pytest.mark.parametrize("row", vectors("three_card_flush_stats.tsv"))
def test_rates_lie_within_sampling_error_of_the_reference(cli, row):
    games, players = 400_000, f"{PLAYERS[row['player1']]},{PLAYERS[row['player2']]}"
    result = answer(cli, "flush", "--games", games, "--players", players)
    error = 3.5 * (1 / games + 1 / int(row["games"])) ** 0.5
    counts = (*result["wins"], result["draws"], result["both_flush"])
    for name, count in zip(("win1", "win2", "draw", "both_flush"), counts, strict=True):
        rate = float(row[name])
        assert count / games == pytest.approx(rate, abs=error * (rate * (1 - rate)) ** 0.5)
    mean, deviation = float(row["mean_lab_turn_count"]), float(row["sd_lab_turn_count"])
    assert result["turns"] / games == pytest.approx(mean, abs=error * deviation)
    low, high = result["turns_ci"]
    assert high - low == pytest.approx(2 * 1.96 * deviation / games**0.5, rel=0.02)


def test_counts_do_not_depend_on_workers(cli):
    one, three = (answer(cli, "flush", "--games", 250_001, "--workers", n) for n in (1, 3))
    assert one == three
    assert one["games"] == 250_001
