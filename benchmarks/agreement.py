"""How often our agents make the moves of the people in the DeepRocket paper's test match.

People played both peasants in its Table 9, and the landlord in its Table 10. DeepRocket itself
played the other seats. Prints a table for docs/results.md.
"""

import argparse
from dataclasses import replace

from doudizhu import load_agent, read_records
from doudizhu.accuracy.measure import accuracy_on_records
from doudizhu.records.players import PlayerFilter
from doudizhu.roster.specs import BUNDLED
from measuring import PAPER_GAMES, print_header, print_row

HUMAN, PAPER = "human", "DeepRocket"


def match_games():
    _, _, *games = read_records(PAPER_GAMES)  # the paper does not say who played its two examples
    return [
        replace(game, agents=(PAPER, HUMAN, HUMAN) if place < 10 else (HUMAN, PAPER, PAPER))
        for place, game in enumerate(games)
    ]


def cell(accuracy, measure):
    if not accuracy.count(measure):
        return ""
    low, high = accuracy.interval(measure)
    return f"{accuracy.mean(measure):.0%} ({100 * low:.0f} to {100 * high:.0f})"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agents", nargs="*", default=BUNDLED)
    games = match_games()
    print_header("", "People, top 1", "People, top 3", "The paper's DeepRocket, top 1")
    for name in parser.parse_args().agents:
        agent = load_agent(name)
        people, paper = (
            accuracy_on_records(agent, games, PlayerFilter(player)) for player in (HUMAN, PAPER)
        )
        cells = cell(people, "top1"), cell(people, "top3"), cell(paper, "top1")
        print_row(f"`{name}`", *cells)
    print(
        f"\n{people.count('top1')} decisions of people and {paper.count('top1')} of DeepRocket,"
        f" in {len(games)} games. Intervals are 95%, over games."
    )


if __name__ == "__main__":
    main()
