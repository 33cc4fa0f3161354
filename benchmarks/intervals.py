"""The sequential test's error rates and the paired interval's coverage, by simulation.

python benchmarks/intervals.py
"""

import numpy as np

from doudizhu import duplicate_match, load_agent, load_bidder
from doudizhu.arena.result import Difference, MatchResult
from doudizhu.arena.sprt import BETTER, UNDECIDED, Sprt

MATCHES, CAP, BATCH = 10_000, 100_000, 500


def sequential_tests(rng: np.random.Generator) -> None:
    """`decisive` is the share of deals in which one side wins both games."""
    print("| Decisive deals | True WP | better | undecided | Mean deals |")
    for decisive in (0.05, 0.2, 0.5):
        for wp in (0.50, 0.51, 0.52):
            edge = 2 * wp - 1
            chances = (decisive - edge) / 2, 1 - decisive, (decisive + edge) / 2
            tests = []
            for _ in range(MATCHES):
                test = Sprt(0.50, 0.52, CAP)
                while test.verdict == UNDECIDED and test.deals < CAP:
                    test.add(rng.choice(3, BATCH, p=chances))
                tests.append((test.verdict == BETTER, test.verdict == UNDECIDED, test.deals))
            better, undecided, deals = np.mean(tests, axis=0)
            print(f"| {decisive:.0%} | {wp:.2f} | {better:.1%} | {undecided:.1%} | {deals:,.0f} |")


def paired_intervals(rng: np.random.Generator) -> None:
    """Short comparisons are drawn from a long one, whose figures are then the truth."""
    print("| Auction | Deals | WP covered | ADP covered |")
    opponent = load_agent("rules")
    for bidders in (None, (load_bidder("logic"),) * 2):
        whole = [
            duplicate_match(load_agent(name), opponent, deals=20_000, bidders=bidders, workers=1)
            for name in ("rules+greedy+rules", "rules+rules+greedy")
        ]
        truth = Difference(*whole).wp().value, Difference(*whole).adp().value
        for size in (300, 2000):
            covered = []
            for _ in range(MATCHES):
                deals = rng.integers(whole[0].deals, size=size)
                part = Difference(
                    *(MatchResult(r.points[deals], r.as_landlord[deals]) for r in whole)
                )
                estimates = zip(truth, (part.wp(), part.adp()), strict=True)
                covered.append([low <= true <= high for true, (_, low, high) in estimates])
            wp, adp = np.mean(covered, axis=0)
            print(f"| {'yes' if bidders else 'no'} | {size:,} | {wp:.1%} | {adp:.1%} |")


if __name__ == "__main__":
    sequential_tests(np.random.default_rng(0))
    paired_intervals(np.random.default_rng(0))
