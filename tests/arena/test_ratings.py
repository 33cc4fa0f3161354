import itertools

import numpy as np

from doudizhu.arena.ratings import ratings


def test_rating_intervals_cover_the_true_ratings_95_times_in_100(swapped_sides):
    truth, rng, covered = np.array([-200, 50, 150]), np.random.default_rng(0), []
    for _ in range(200):
        luck = rng.random((400, 2))  # shared, as deals are
        results = {}
        for one, other in itertools.combinations(range(3), 2):
            draws = np.where(rng.random(luck.shape) < 0.7, luck, rng.random(luck.shape))
            wins = draws < 1 / (1 + 10 ** ((truth[other] - truth[one]) / 400))
            results[one, other] = swapped_sides(np.where(wins, 2, -2))
        covered += [
            low < true < high for true, (_, low, high) in zip(truth, ratings(results), strict=True)
        ]
    assert 0.92 < np.mean(covered) < 0.98


def test_an_agent_that_never_loses_has_a_finite_rating(swapped_sides):
    always = swapped_sides(np.full((1000, 2), 2))
    first, second, third = (
        rating.value for rating in ratings(dict.fromkeys([(0, 1), (0, 2), (1, 2)], always))
    )
    assert 3000 > first > second > third > -3000


def test_a_few_games_won_give_no_certain_rating(swapped_sides):
    first, _ = ratings({(0, 1): swapped_sides(np.full((8, 2), 2))})
    assert first.low < 200 < 400 < first.high  # against WPs of 0.91 and 0.99
