import numpy as np
import pytest

from doudizhu import Seat, load_agent
from doudizhu.agents.search.rollouts import SCORE, WIN, Rollouts
from doudizhu.arena.generate import generate_games


@pytest.fixture
def rollouts():
    return Rollouts(load_agent("selfplay").model)


def judged_by(critic, rollouts):
    rollouts.landlord_values = lambda states: np.column_stack(critic(states["visible"]["turn"]))
    return rollouts


def request_for(game, turn):
    return np.array([game.moves[turn].cards.packed]), np.array([game.state(turn).row])


def value_of(rollouts, game, turn):
    return next(rollouts.values([request_for(game, turn)]))[0, 0]


def test_values_are_for_the_side_that_moves(rollouts, example_record):
    judged_by(lambda turns: (np.full(len(turns), 0.8), np.full(len(turns), 1.5)), rollouts)
    values = [value_of(rollouts, example_record, turn) for turn in range(3)]
    assert np.allclose(values, [(0.8, 1.5), (0.2, -1.5), (0.2, -1.5)])


def test_a_move_is_judged_both_at_once_and_after_more_play(rollouts, example_record):
    asked = []

    def critic(turns):
        asked.extend(turns)
        return turns / 200, turns

    value = value_of(judged_by(critic, rollouts), example_record, 0)
    assert min(asked) <= len(Seat) < max(asked)
    assert min(asked) < value[SCORE] < max(asked)


def test_a_game_that_ends_at_once_has_its_true_value_whatever_the_critic_says(rollouts):
    judged_by(lambda turns: (np.full(len(turns), 0.5), np.zeros(len(turns))), rollouts)
    for game in generate_games("rules", 12, seed=0):
        value = value_of(rollouts, game, len(game.moves) - 1)
        assert (value[WIN], value[SCORE]) == (1, 2 ** (1 + game.state().view().bombs))


def test_so_has_one_that_ends_after_a_few_more_choices(rollouts, example_record):
    judged_by(lambda turns: (np.full(len(turns), 0.5), np.zeros(len(turns))), rollouts)
    assert value_of(rollouts, example_record, 34)[WIN] == 1


def test_games_of_any_length_are_rolled_out_together_as_they_are_alone(rollouts):
    judged_by(lambda turns: (turns / 200, turns), rollouts)
    games = generate_games("rules", 3, seed=0)
    requests = [request_for(game, turn) for game in games for turn in range(len(game.moves))]
    alone = np.array([next(rollouts.values([request])) for request in requests])
    is_same = np.isclose(list(rollouts.values(requests)), alone).all(axis=-1)
    assert is_same.mean() > 0.9  # a large call rounds to 16 bits, and may break a near tie
