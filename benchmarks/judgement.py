"""Whether advice and review can be believed. Exits with 1 if a target is missed.

Calibration: one position with a choice from each of many `selfplay` games, the win chance that
advice gives the move then played, and what happened. Review: how many decisions it flags.
"""

import argparse
import sys

import numpy as np
import pandas as pd

from doudizhu.analysis.review import FLAGGED, grade_turn
from doudizhu.analysis.weighing import Weighing, load_judge
from doudizhu.arena.generate import generate_games
from doudizhu.parallel import map_ahead, worker_count
from doudizhu.progress import track_games

SEED = 2026
MAX_ERROR = 0.05


def calibration(judge, positions):
    def forecast(record):
        rng = np.random.default_rng(record.deal.hands[0].packed)
        for turn in rng.permutation(len(record.moves)):
            view, move = record.state(turn).view(), record.moves[turn]
            if len(view.legal_moves()) > 1:
                break
        won = record.state().scores()[view.seat] > 0
        return Weighing(judge, view, 0, [move]).win(move).value, won

    records = list(generate_games("selfplay", positions, SEED))
    rows = track_games(map_ahead(forecast, records, worker_count(None)), "Forecasting", positions)
    table = pd.DataFrame(rows, columns=["forecast", "won"])
    tenths = table.groupby((10 * table.forecast).astype(int).clip(0, 9).rename("tenth"))
    return tenths.mean().assign(positions=tenths.size())


def flagged(judge, agent, games):
    def grades(record):
        return [
            grade_turn(record.state(turn), move, judge)["grade"]
            for turn, move in enumerate(record.moves)
        ]

    by_game = map_ahead(grades, list(generate_games(agent, games, SEED)), worker_count(None))
    choices = [grade for game in by_game for grade in game if grade != "forced"]
    return sum(grade in FLAGGED for grade in choices), len(choices)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, default=10_000)
    parser.add_argument("--games", type=int, default=20)
    options, judge = parser.parse_args(), load_judge()
    shares = {}
    for agent in ("random", "search"):
        count, choices = flagged(judge, agent, options.games)
        shares[agent] = count / choices
        print(f"{agent}: {count} of {choices} decisions flagged, {shares[agent]:.1%}")
    tenths = calibration(judge, options.positions)
    error = (tenths.forecast - tenths.won).abs().max()
    print(tenths.round(3), f"largest error {error:.3f} (target {MAX_ERROR})", sep="\n")
    return int(error > MAX_ERROR or shares["random"] < 2 * shares["search"])


if __name__ == "__main__":
    sys.exit(main())
