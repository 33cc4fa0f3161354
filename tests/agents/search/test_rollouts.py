import numpy as np
import pytest

from doudizhu import Seat, View, load_agent
from doudizhu.agents.search.rollouts import WIN, Rollouts
from doudizhu.arena.generate import generate_games


def longest(view):
    return max(view.legal_moves(), key=lambda move: (len(move.cards), move.cards.packed))


def decided(state):
    """After the longest move, and the forced moves that follow it."""
    state = state.play(longest(state.view()))
    while not state.is_over and len(moves := state.view().legal_moves()) == 1:
        state = state.play(moves[0])
    return state


def test_a_move_is_worth_the_mean_of_three_depths_unless_the_game_ends_soon(monkeypatch):
    rollouts, lengths = Rollouts(load_agent("selfplay").model), set()
    monkeypatch.setattr(
        rollouts, "landlord_values", lambda states: states["visible"]["turn"][:, None] / [200, 1]
    )
    monkeypatch.setattr(
        rollouts,
        "_fast_moves",
        lambda games: np.array([longest(View(row)).cards.packed for row in games.views().rows]),
    )
    for game in generate_games("rules", 12, seed=0):
        for start in map(game.state, range(len(game.moves))):
            line = [decided(start)]
            while len(line) <= 10 and not line[-1].is_over:
                line.append(decided(line[-1]))
            lengths.add(len(line))
            judged = [line[-1]] if len(line) <= 4 else [line[0], line[3], line[-1]]
            wins = [
                one.winner == Seat.LANDLORD if one.is_over else len(one.view().moves) / 200
                for one in judged
            ]
            expected = np.mean(wins) if start.seat == Seat.LANDLORD else 1 - np.mean(wins)
            request = np.array([longest(start.view()).cards.packed]), np.array([start.row])
            assert next(rollouts.values([request]))[0, 0, WIN] == pytest.approx(expected)
    assert lengths == set(range(1, 12))
