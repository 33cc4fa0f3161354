"""Short games, whose reviews are cheap and do not depend on the weights."""

from dataclasses import replace

import pytest

from doudizhu import Record

HANDS = ["333444555666777888SB", "345678TJJJJQQQQKK", "9999TTTKKAAAA2222"]


@pytest.fixture(scope="session")
def quick_games():
    """The landlord wins the first. It loses the second by passing with only the rocket left."""
    plane = "333444555666777888"
    thrown_away = f"{plane},pass," + ",pass,pass,".join(["9999", "AAAA", "TTTK", "2222", "K"])
    return Record.parse(HANDS, f"{plane},pass,pass,SB"), Record.parse(HANDS, thrown_away)


@pytest.fixture
def thrown_game(quick_games):
    """The id of the second game, saved as yours. Its last pass, at turn 13, throws the win away."""
    from doudizhu.table.history import History

    return History().add(replace(quick_games[1], agents=("you", "rules", "rules")))
