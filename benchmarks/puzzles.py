"""How long an endgame puzzle takes to generate, and whether its grade can be believed.

Grades come from a model of a casual player. Another player checks them here, against the same
defence: one who moves at random.
"""

import argparse
import random
import time

import pandas as pd

from doudizhu.analysis.puzzles.defence import Defence, Node
from doudizhu.analysis.puzzles.generation import GRADES, generate
from doudizhu.game.seat import Seat
from measuring import SEED


def random_chance(defence, node):
    """That a player who moves at random, but goes out when it can, solves the puzzle. Exact."""
    if node.can_go_out:
        return 1.0
    if node.seat != Seat.LANDLORD:
        return random_chance(defence, node.after(defence.move(node)))
    chances = (random_chance(defence, node.after(move)) for move in node.winning_moves)
    return sum(chances) / len(node.moves)


def measure(grade, opponents, rng):
    started = time.process_time()
    puzzle = generate(grade, opponents, rng)
    seconds = time.process_time() - started
    defence, root = Defence(Seat.LANDLORD), Node.root(puzzle, 1_000_000)
    return grade, seconds, len(list(defence.your_turns(root))), random_chance(defence, root)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--puzzles", type=int, default=16, help="of each grade")
    count, rng = parser.parse_args().puzzles, random.Random(SEED)
    generate(1, 1, random.Random(0))  # compiles the kernels
    rows = [measure(grade, 1 + index % 2, rng) for grade in GRADES for index in range(count)]
    by_grade = pd.DataFrame(rows, columns=["grade", "seconds", "turns", "chance"]).groupby("grade")
    table = by_grade.agg(
        mean_seconds=("seconds", "mean"),
        most_seconds=("seconds", "max"),
        own_turns=("turns", "mean"),
        solved_at_random=("chance", "median"),
    )
    print(table.round(4).to_string())


if __name__ == "__main__":
    main()
