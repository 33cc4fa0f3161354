"""The sequential test's error rates and the coverage of the arena's intervals, by simulation.

python benchmarks/intervals.py
"""

import argparse
import itertools

import numpy as np

from doudizhu import Rules, duplicate_match, load_agent, load_bidder
from doudizhu.arena.ratings import ratings
from doudizhu.arena.result import ROLES, Difference, MatchResult
from doudizhu.arena.sprt import BETTER, UNDECIDED, Sprt
from doudizhu.support.jit import Ints
from measuring import print_header, print_row

MATCHES, CAP, BATCH = 10_000, 100_000, 500
SIZES, SAMPLES, ROUND_ROBINS = (2, 8, 30, 300, 2000), 4000, 400
PAIRINGS = [
    ("rules", "rules+greedy+rules", None),
    ("rules", "greedy", None),
    ("rules", "random", None),
    ("rules", "greedy", "points"),
    ("rules", "random", "rob"),
    ("rules", "rules+greedy+rules", "rob"),
]

Source = MatchResult | Difference


def sequential_tests(rng: np.random.Generator) -> None:
    """`decisive` is the share of deals in which one side wins both games."""
    print_header("Decisive deals", "True WP", "better", "undecided", "Mean deals", "WP covered")
    for decisive in (0.05, 0.2, 0.5):
        for wp in (0.50, 0.51, 0.52):
            edge = 2 * wp - 1
            chances = (decisive - edge) / 2, 1 - decisive, (decisive + edge) / 2
            tests = []
            for _ in range(MATCHES):
                test, wins = Sprt(0.50, 0.52, CAP), []
                while test.verdict == UNDECIDED and test.deals < CAP:
                    wins.append(rng.choice(3, BATCH, p=chances))
                    test.add(wins[-1])
                won = np.concatenate(wins)[: test.deals, None] > np.arange(2)
                roles = np.tile([True, False], (test.deals, 1))
                _, low, high = MatchResult(np.where(won, 2, -2), roles, is_sequential=True).wp()
                verdicts = test.verdict == BETTER, test.verdict == UNDECIDED
                tests.append((*verdicts, test.deals, low <= wp <= high))
            better, undecided, deals, covered = np.mean(tests, axis=0)
            rates = f"{better:.1%}", f"{undecided:.1%}", f"{deals:,.0f}", f"{covered:.1%}"
            print_row(f"{decisive:.0%}", f"{wp:.2f}", *rates)


def long_match(agent: str, opponent: str, auction: str | None = None) -> MatchResult:
    bidders = (load_bidder("logic"),) * 2 if auction else None
    agents, rules = map(load_agent, (agent, opponent)), Rules(auction=auction or "points")
    return duplicate_match(*agents, deals=20_000, bidders=bidders, rules=rules, workers=1)


def part(whole: Source, deals: Ints) -> Source:
    if isinstance(whole, Difference):
        return Difference(part(whole.agent, deals), part(whole.baseline, deals))
    return MatchResult(whole.points[deals], whole.as_landlord[deals])


def figures(source: Source) -> np.ndarray:
    """[WP or ADP, role, value or low or high]"""
    return np.array([[of(role) for role in (None, *ROLES)] for of in (source.wp, source.adp)])


def match_intervals(rng: np.random.Generator) -> None:
    """Short matches are drawn from a long one, whose figures are then the truth."""
    wholes: dict[str, Source] = {
        f"{agent} against {opponent}{f', {auction}' * bool(auction)}": long_match(
            agent, opponent, auction
        )
        for agent, opponent, auction in PAIRINGS
    }
    for auction in (None, "points"):
        teams = "rules+greedy+rules", "rules+rules+greedy"
        matches = (long_match(team, "rules", auction) for team in teams)
        wholes[f"A paired difference{f', {auction}' * bool(auction)}"] = Difference(*matches)
    print("Coverage of WP / ADP, the worst of overall and each role")
    print_header("Match", "True WP", *(f"{size:,} deals" for size in SIZES))
    for name, whole in wholes.items():
        truth, cells = figures(whole)[..., 0], []
        for size in SIZES:
            samples = rng.integers(20_000, size=(SAMPLES, size))
            _, low, high = np.moveaxis([figures(part(whole, one)) for one in samples], -1, 0)
            covered = ((low <= truth) & (truth <= high)).sum(axis=0) / (~np.isnan(low)).sum(axis=0)
            cells.append(" / ".join(f"{share:.1%}" for share in covered.min(axis=1)))
        print_row(name, f"{truth[0, 0]:.3f}", *cells)


def rating_intervals(rng: np.random.Generator) -> None:
    names = "rules", "rules+greedy+rules", "greedy", "random"
    pairs = itertools.combinations(range(len(names)), 2)
    wholes = {(one, other): long_match(names[one], names[other]) for one, other in pairs}
    truth = np.array(ratings(wholes))[:, 0]
    for size in SIZES:
        covered = []
        for deals in rng.integers(20_000, size=(ROUND_ROBINS, size)):
            _, low, high = np.array(ratings({p: part(one, deals) for p, one in wholes.items()})).T
            covered.append((low <= truth) & (truth <= high))
        print(f"Ratings of {len(names)} bots, {size:,} deals: {np.mean(covered):.1%} covered")


PARTS = {"sprt": sequential_tests, "matches": match_intervals, "ratings": rating_intervals}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS)
    only = parser.parse_args().only
    for name in [only] if only else PARTS:
        PARTS[name](np.random.default_rng(0))
