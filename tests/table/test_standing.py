from dataclasses import replace

import numpy as np
import pytest

from doudizhu import write_records
from doudizhu.arena.generate import generate_games
from doudizhu.roster.levels import SKILLS
from doudizhu.table.history import History
from doudizhu.table.standing import Standings, nearest_level, trend


def yours(agent, count, name="you"):
    games = generate_games(f"{agent}+selfplay+selfplay", count, seed=count)
    return [replace(game, agents=(name, "level7", "level7")) for game in games]


def test_a_person_who_stops_playing_at_random_is_seen_to_improve(history):
    standings, poor = Standings(), yours("random", 39)
    write_records(poor + yours("selfplay", 5, "you (hints)"), history)
    before = standings.of(History())
    assert (before["games"], before["level"], before["trend"]) == (39, "level1", "unclear")

    write_records(poor + yours("selfplay", 40), history)
    after = standings.of(History())
    assert (after["games"], after["level"], after["trend"]) == (79, "level7", "better")
    assert after["mean"] == pytest.approx(before["mean"] * 39 / 79)
    assert [period["mean"] < 0 for period in after["periods"]] == [True] * 4 + [False] * 3


def test_an_empty_history_has_no_standing(history):
    assert Standings().of(History()) is Standings().suggested_level(History()) is None


def test_a_steady_player_is_seldom_told_of_a_change():
    gains = np.random.default_rng(0).normal(-0.1, 0.25, (400, 60)).tolist()
    trends = [trend([(gain, 1) for gain in games]) for games in gains]
    assert trends.count("unclear") >= 0.94 * len(trends)
    assert trend([(0, 1)] * 10 + [(-0.5, 1)] * 10) == "worse"
    assert trend([(0, 1)] * 9 + [(-0.5, 1)] * 10) is None


@pytest.mark.parametrize("level", SKILLS)
def test_the_level_of_the_same_skill_is_suggested_from_five_games_on(level):
    games = [(SKILLS[level], 1)] * 5
    assert (nearest_level(games), nearest_level(games[1:])) == (level, None)
