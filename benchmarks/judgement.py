"""Whether advice and review can be believed. Exits with 1 if a target is missed.

Calibration: positions with a choice from many `selfplay` games, the win chance that advice gives
the move then played, and what happened. Review: how many decisions it flags.
"""

import argparse
import itertools
import sys

import numpy as np
import pandas as pd

from doudizhu.analysis.evaluation import MoveEvaluation, load_analyst
from doudizhu.analysis.review import FLAGGED, grade_turn
from doudizhu.arena.generate import generate_games
from doudizhu.support.parallel import map_ahead, worker_count
from doudizhu.support.progress import track_games

SEED = 2026
MAX_ERROR = 0.05
SAMPLED_SHARE = 1 / 30  # so that few positions share a game


def sampled_turns(count):
    """Every choice has the same chance. One a game would favour those that end a game soon."""
    rng = np.random.default_rng(SEED)
    turns = (
        (record, turn)
        for record in generate_games("selfplay", 2 * count, SEED)
        for turn in np.flatnonzero(rng.random(len(record.moves)) < SAMPLED_SHARE)
        if len(record.state(turn).view().legal_moves()) > 1
    )
    return list(itertools.islice(turns, count))


def calibration(analyst, positions):
    def forecast(position):
        record, turn = position
        view, move = record.state(turn).view(), record.moves[turn]
        won = record.state().scores()[view.seat] > 0
        return MoveEvaluation(analyst, view, 0, [move]).win(move).value, won

    forecasts = map_ahead(forecast, sampled_turns(positions), worker_count(None))
    rows = track_games(forecasts, "Forecasting", positions)
    table = pd.DataFrame(rows, columns=["forecast", "won"])
    tenths = table.groupby((10 * table.forecast).astype(int).clip(0, 9).rename("tenth"))
    return tenths.mean().assign(positions=tenths.size())


def flagged(analyst, agent, games):
    def grades(record):
        return [
            grade_turn(record.state(turn), move, analyst)["grade"]
            for turn, move in enumerate(record.moves)
        ]

    by_game = map_ahead(grades, list(generate_games(agent, games, SEED)), worker_count(None))
    choices = [grade for game in by_game for grade in game if grade != "forced"]
    return sum(grade in FLAGGED for grade in choices), len(choices)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, default=10_000)
    parser.add_argument("--games", type=int, default=20)
    options, analyst = parser.parse_args(), load_analyst()
    shares = {}
    for agent in ("random", "search"):
        count, choices = flagged(analyst, agent, options.games)
        shares[agent] = count / choices
        print(f"{agent}: {count} of {choices} decisions flagged, {shares[agent]:.1%}")
    tenths = calibration(analyst, options.positions)
    error = (tenths.forecast - tenths.won).abs().max()
    print(tenths.round(3), f"largest error {error:.3f} (target {MAX_ERROR})", sep="\n")
    return int(error > MAX_ERROR or shares["random"] < 2 * shares["search"])


if __name__ == "__main__":
    sys.exit(main())
