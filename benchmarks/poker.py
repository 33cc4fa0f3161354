"""The speed of the poker kernels against phevaluator and steepest ascent, measured in one run.

Everything runs on one thread and is timed by CPU time. The jobs are interleaved, so that a busy
moment on the machine does not penalise one side.
"""

import time
from collections import Counter

import numpy as np
from phevaluator import evaluate_cards

from doudizhu.cards.codes import NUM_CARDS
from doudizhu.cards.shuffle import draw
from doudizhu.poker import evaluate
from doudizhu.poker.hands.lookup import lookup_tables
from doudizhu.poker.stacking.candidate import new_candidate
from doudizhu.poker.stacking.search import METHODS
from doudizhu.support.sampling import interval_of_share
from measuring import print_rates

REPEATS = 5
HANDS, PEER_HANDS, PASSES = 1_000_000, 100_000, 20
SHUFFLES = {"anneal": 2000, "ascent": 300}


def our_hands(hands):
    return sum(len(evaluate(hands)) for _ in range(PASSES))


def peer_hands(hands):
    for hand in hands:
        evaluate_cards(*hand)
    return len(hands)


def stackings(method, seed):
    """How many fresh shuffles the method turns into two-player stackings."""
    tables, found = lookup_tables(), 0
    for attempt in range(SHUFFLES[method]):
        key = draw(seed, attempt)
        candidate = new_candidate(tables, 2, 0, draw(key, 0))
        list(METHODS[method](tables, candidate, draw(key, 1)))
        found += int(candidate["best_wins"] == NUM_CARDS)
    return found


def main():
    decks = np.tile(np.arange(NUM_CARDS, dtype=np.uint8), (HANDS, 1))
    hands = np.random.default_rng(0).permuted(decks, axis=1)[:, :7].copy()
    # Integer ids are phevaluator's fastest input, and the same numbers as our codes.
    listed = hands[:PEER_HANDS].tolist()
    jobs = {
        "hands, ours": lambda _: our_hands(hands),
        "hands, phevaluator": lambda _: peer_hands(listed),
        "stackings, anneal": lambda seed: stackings("anneal", seed),
        "stackings, ascent": lambda seed: stackings("ascent", seed),
    }
    for job in jobs.values():
        job(REPEATS)  # compiles the kernels
    done, seconds = Counter(), Counter()
    for repeat in range(REPEATS):
        for name, job in jobs.items():
            started = time.process_time()
            done[name] += job(repeat)
            seconds[name] += time.process_time() - started
    # In total and not at best, since the best round of a random search would be its luckiest.
    rates = {name: done[name] / seconds[name] for name in jobs}

    ratios = ("hands, ours", "hands, phevaluator"), ("stackings, anneal", "stackings, ascent")
    print_rates(rates, "a second", ratios)
    print()
    for method, shuffles in SHUFFLES.items():
        found, attempts = done[f"stackings, {method}"], REPEATS * shuffles
        low, high = interval_of_share(found, attempts)
        share = f"{found / attempts:.1%} ({low:.1%} to {high:.1%})"
        print(f"{method} succeeds from {found:,} of {attempts:,} shuffles: {share}")


if __name__ == "__main__":
    main()
