"""Seeded games, played by bots."""

import numpy as np
import pytest

from doudizhu import Game, load_agent, write_records
from doudizhu.arena.generate import generate_games
from doudizhu.game.rules import STANDARD


@pytest.fixture(scope="session")
def generated():
    return list(generate_games("rules", 600, seed=1))


@pytest.fixture(scope="session")
def store(generated, tmp_path_factory):
    path = tmp_path_factory.mktemp("store") / "games.ddz"
    write_records(generated, path)
    return path


@pytest.fixture(scope="session")
def random_states():
    """Every position of some random games."""

    def states(games, seed=0, rules=STANDARD):
        agent, rng = load_agent("random"), np.random.default_rng(seed)
        for index in range(games):
            state = Game(rules).deal(seed, index)
            while not state.is_over:
                yield state
                state = state.play(agent.act(state.view(), rng))

    return states


@pytest.fixture(scope="session")
def turns_of():
    """The record, the view and the move at each turn of some games."""

    def turns(records):
        for record in records:
            for turn, move in enumerate(record.moves):
                yield record, record.state(turn).view(), move

    return turns
