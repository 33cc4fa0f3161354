import numpy as np
import pytest

from doudizhu import MatchResult, duplicate_match, load_agent, load_bidder


def test_statistics_of_the_papers_match(swapped_sides, table_7):
    result = swapped_sides(np.array([table_7["deeprocket"], np.negative(table_7["humans"])]).T // 3)
    assert result.match_score() == (30, 24)
    assert (result.wp("landlord").value, result.wp("peasants").value) == (0.6, 0.4)
    # Per deal the agent won both games once and neither once: a standard deviation of sqrt(1/18).
    margin = 1.96 * (1 / 18 / 10) ** 0.5
    assert result.wp() == pytest.approx((0.5, 0.5 - margin, 0.5 + margin), abs=1e-4)
    assert result.adp().value == pytest.approx(0.1)
    # The leads per deal are 6, -18, 18 and seven zeros.
    margin = 1.96 * ((684 - 3.6) / 9 * 10) ** 0.5
    assert result.match_lead() == pytest.approx((6, 6 - margin, 6 + margin), abs=1e-2)


def test_intervals_cover_the_truth_95_times_in_100():
    """Matches of 300 deals, drawn from one long match whose figures are then the truth."""
    bidders = load_bidder("logic"), load_bidder("logic")
    agents = load_agent("rules"), load_agent("rules+greedy+rules")
    figures = [
        lambda r: r.wp(),
        lambda r: r.adp(),
        lambda r: r.wp("landlord"),
        lambda r: r.adp("peasants"),
    ]
    rng = np.random.default_rng(0)
    for auction in (None, bidders):
        whole = duplicate_match(*agents, deals=5000, bidders=auction)
        samples = [
            MatchResult(whole.points[deals], whole.as_landlord[deals])
            for deals in rng.integers(whole.deals, size=(2000, 300))
        ]
        for figure in figures:
            truth = figure(whole).value
            covered = [low <= truth <= high for _, low, high in map(figure, samples)]
            assert 0.93 < np.mean(covered) < 0.97
