import itertools
import re

import pytest

from doudizhu.cards.codes import decode
from doudizhu.poker.hands.lookup import lookup_tables
from doudizhu.poker.stacking.candidate import new_candidate
from doudizhu.poker.stacking.search import METHODS, find_stacking


@pytest.fixture
def peer_wins(all_cards, peer_winners):
    def count_wins(cards, players, seat):
        """Deals every cut card by card."""
        assert sorted(cards) == sorted(all_cards)
        wins = 0
        for cut in range(52):
            deck = iter(cards[cut:] + cards[:cut])
            rounds = [[next(deck) for _ in range(players)] for _ in range(2)]
            _, *flop, _, turn, _, river = itertools.islice(deck, 8)
            wins += peer_winners(zip(*rounds, strict=True), [*flop, turn, river]) == [seat]
        return wins

    return count_wins


@pytest.mark.rows("stackings.txt")
def test_the_published_decks_are_optimal(poker_json, row):
    assert poker_json("stack", "--check", f"[{row['deck']}]")["optimal"]


def test_the_published_table(cli, poker_json, vectors):
    deck = vectors("stackings.txt")[0]["deck"]
    assert poker_json("stack", "--check", deck)["cuts"] == [
        {
            "hands": [row["p1"], row["p2"]],
            "board": row["board"],
            "categories": [row["p1_category"], row["p2_category"]],
            "winners": [int(row["winner"])],
        }
        for row in vectors("stacking_table.tsv")
    ]
    _, first, *others, verdict = cli("poker", "stack", "--check", deck).out.splitlines()
    assert " ".join(first.split()) == "0 Qs Jc 4h 8c Tc Th7c pair 5dAd high card 1"
    assert (len(others), verdict) == (51, "Optimal: player 1 of 2 wins 52 of 52 cuts")


def test_the_decks_in_the_manual(poker_json, manual, split_cards, peer_wins):
    rows = re.findall(r"^\| (\d) \| (\d+) \|.*`(\w{104})`", manual, re.MULTILINE)
    assert [row[:2] for row in rows[:5]] == [(players, "52") for players in "23456"]
    for players, wins, deck in rows:
        assert peer_wins(split_cards(deck), int(players), 0) == int(wins)
        result = poker_json("stack", "--check", deck, "--players", players, code=wins != "52")
        assert result["wins"] == int(wins)


@pytest.mark.parametrize(
    ("method", "players", "seat"),
    [("ascent", 2, 1), ("ascent", 2, 2), ("anneal", 2, 2), ("anneal", 3, 2), ("anneal", 4, 4)],
)
def test_a_found_deck_wins_every_cut(poker_json, split_cards, peer_wins, method, players, seat):
    result = poker_json("stack", "--method", method, "--players", players, "--seat", seat)
    assert peer_wins(split_cards(result["deck"]), players, seat - 1) == 52


@pytest.mark.parametrize("method", METHODS)
def test_the_deck_depends_on_the_seed_and_not_on_workers(method):
    one, four, other = (
        find_stacking(2, 0, method=method, seed=seed, workers=workers).deck
        for seed, workers in ((3, 1), (3, 4), (4, 1))
    )
    assert one == four != other


def test_out_of_time_gives_the_best_deck_so_far(poker_json, split_cards, peer_wins):
    result = poker_json("stack", "--players", 9, "--seat", 5, "--seconds", 0.1, code=1)
    assert not result["optimal"]
    assert 20 < result["wins"] == peer_wins(split_cards(result["deck"]), 9, 4)


def test_ctrl_c_gives_the_best_deck_so_far(split_cards, peer_wins, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("doudizhu.poker.stacking.search.wait", interrupt)
    found = find_stacking(8, 7)
    assert 20 < found.wins == peer_wins(split_cards(str(found.deck)), 8, 7)


def climb(key):
    candidate = new_candidate(lookup_tables(), 2, 0, key)
    list(METHODS["ascent"](lookup_tables(), candidate, key))
    return list(map(str, decode(candidate["best_cards"]))), candidate["best_wins"]


def test_steepest_ascent_succeeds_about_one_time_in_six():
    assert 30 <= sum(climb(key)[1] == 52 for key in range(300)) <= 70


def test_steepest_ascent_stops_where_no_swap_helps(peer_wins):
    cards, wins = next(result for key in range(9) if (result := climb(key))[1] < 52)
    assert peer_wins(cards, 2, 0) == wins
    for first, second in itertools.combinations(range(52), 2):
        swapped = cards.copy()
        swapped[first], swapped[second] = cards[second], cards[first]
        assert peer_wins(swapped, 2, 0) <= wins
