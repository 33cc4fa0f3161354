import pytest

PLAYERS = """
class Lowest:
    def act(self, hand):
        suits = [card[1] for card in hand]
        odd = [card for card in hand if suits.count(card[1]) == 1]
        return min(odd, key=lambda card: ("23456789TJQKA".index(card[0]), card[1]))

class Random:
    def act(self, hand, rng):
        return hand[rng.integers(3)]

class Position:
    def act(self, hand):
        return 0

class Fails:
    def act(self, hand):
        return hand[3]
"""


@pytest.fixture(autouse=True)
def players(write_code):
    write_code(PLAYERS, "my players.py")


@pytest.mark.parametrize("games", [1, 300])
@pytest.mark.parametrize("pair", ["{},random", "heuristic {}", "{},{}"])
def test_a_users_player_gets_the_games_of_the_strategy_that_it_copies(poker_json, pair, games):
    ours, theirs = (
        poker_json("flush", "--games", games, "--players", pair.format(name, name))
        for name in ("lowest", "python:my players.py:Lowest")
    )
    assert ours == theirs


def test_chance_from_rng_repeats(poker_json):
    command = "flush", "--games", 50, "--players", "python:my players.py:Random,lowest"
    assert poker_json(*command) == poker_json(*command) != poker_json(*command, "--seed", 1)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("Position", "returned 0 (of type int), but act must return one of ('9d', 'Ks', '4h')"),
        ("Fails", "failed on the hand ('9d', 'Ks', '4h'):\nTraceback"),
    ],
)
def test_a_failure_names_the_hand(cli, name, message):
    players = f"python:my players.py:{name},random"
    assert message in cli("poker", "flush", "--seed", 2, "--players", players).err
