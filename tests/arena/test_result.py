import functools

import numpy as np
import pytest

from doudizhu import MatchResult, duplicate_match, load_agent, load_bidder
from tests.reference import padded_interval  # noqa: TID251


@functools.cache
def long_match(opponent, auction):
    deals = 5000 if opponent == "rules+greedy+rules" else 2000  # a close match needs more
    bidders = (load_bidder("logic"),) * 2 if auction else None
    return duplicate_match(load_agent("rules"), load_agent(opponent), deals=deals, bidders=bidders)


def test_statistics_of_the_papers_match(swapped_sides, table_7):
    result = swapped_sides(np.array([table_7["deeprocket"], np.negative(table_7["humans"])]).T // 3)
    assert result.match_score() == (30, 24)
    assert (result.wp("landlord").value, result.wp("peasants").value) == (0.6, 0.4)
    # Per deal the agent won both games once and neither once.
    assert result.wp() == pytest.approx((0.5, *padded_interval([0, 1] + [0.5] * 8, 0, 1)), abs=1e-4)
    assert result.adp().value == pytest.approx(0.1)
    # The leads per deal are 6, -18, 18 and seven zeros; a bomb in both games would make 24.
    low, high = padded_interval([6, -18, 18] + [0] * 7, -24, 24)
    assert result.match_lead() == pytest.approx((6, 10 * low, 10 * high), abs=1e-2)


def test_intervals_cover_the_truth_95_times_in_100():
    """Matches of 1,000 deals, drawn from one long match whose figures are then the truth."""
    figures = [
        lambda r: r.wp(),
        lambda r: r.adp(),
        lambda r: r.wp("landlord"),
        lambda r: r.adp("peasants"),
    ]
    rng = np.random.default_rng(0)
    for auction in (False, True):
        whole = long_match("rules+greedy+rules", auction)
        samples = [
            MatchResult(whole.points[deals], whole.as_landlord[deals])
            for deals in rng.integers(whole.deals, size=(2000, 1000))
        ]
        for figure in figures:
            truth = figure(whole).value
            covered = [low <= truth <= high for _, low, high in map(figure, samples)]
            assert 0.93 < np.mean(covered) < 0.97


@pytest.mark.parametrize("auction", [False, True])
@pytest.mark.parametrize("opponent", ["rules+greedy+rules", "greedy", "random"])
def test_intervals_of_small_and_lopsided_matches_keep_their_coverage(opponent, auction):
    whole = long_match(opponent, auction)
    rng, truths = np.random.default_rng(0), (whole.wp().value, whole.adp().value)
    for size in (2, 8, 30, 300):
        covered = []
        for deals in rng.integers(whole.deals, size=(1000, size)):
            part = MatchResult(whole.points[deals], whole.as_landlord[deals])
            estimates = zip(truths, (part.wp(), part.adp()), strict=True)
            covered.append([not (true < low or true > high) for true, (_, low, high) in estimates])
        assert np.mean(covered, axis=0).min() > 0.93


def test_eight_deals_won_leave_room_for_doubt(swapped_sides):
    """An agent that wins both games of 3 deals in 4 does this one time in ten."""
    assert swapped_sides(np.full((8, 2), 2)).wp().low < 0.75
