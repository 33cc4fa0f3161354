"""The CPU time of a choice, asked for one view at a time, and of a review."""

import argparse
import time
from functools import partial

from doudizhu import load_agent
from doudizhu.analysis.evaluation import load_analyst
from doudizhu.analysis.review import Review
from doudizhu.arena.generate import generate_games
from measuring import print_header, print_row, views_with_a_choice

GAMES = {"selfplay": 240, "search": 18, "search:8": 18, "review": 6}


def review(game, analyst):
    reviewing = Review(game, analyst)
    for _ in reviewing.steps():
        pass
    return reviewing.summary()


def milliseconds(task):
    """For each game of a review, or else for each choice."""
    games = list(generate_games("rules", 1 + GAMES[task], seed=0))
    if task == "review":
        work, inputs_of = partial(review, analyst=load_analyst()), list
    else:
        work, inputs_of = load_agent(task).act, views_with_a_choice
    for one in inputs_of(games[:1]):  # compiles the kernels
        work(one)
    inputs, started = inputs_of(games[1:]), time.process_time()
    for one in inputs:
        work(one)
    return 1000 * (time.process_time() - started) / len(inputs)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=GAMES)
    only = parser.parse_args().only
    print_header("", "ms")
    for task in [only] if only else GAMES:
        print_row(task, f"{milliseconds(task):.2f}")


if __name__ == "__main__":
    main()
