"""The sequential test: its likelihoods, its error rates, and `evaluate sprt=`."""

import json
import math

import numpy as np
import pandas as pd
import pytest

from doudizhu import DoudizhuError, read_records
from doudizhu.arena.config import EvaluateConfig
from doudizhu.arena.match import Match
from doudizhu.arena.sprt import Sprt

# It needs several batches, and `random` would show any change in how they are cut.
CLOSE_MATCH = ["evaluate", "agent=greedy", "opponent=random", "sprt=[0.82,0.84]"]


def best_log_likelihood(counts, wp):
    """By brute force over the chance of winning both games."""
    won = np.linspace(0, 1, 100_001)
    chances = np.array([won + 1 - 2 * wp, 2 * wp - 2 * won, won])
    chances = chances[:, (chances > -1e-12).all(axis=0)].clip(1e-300)
    return (np.array(counts) @ np.log(chances)).max()


@pytest.mark.parametrize("counts", [(9, 30, 14), (0, 20, 3), (4, 20, 0), (5, 0, 7), (0, 0, 6)])
@pytest.mark.parametrize("bounds", [(0.5, 0.52), (0.47, 0.49)])
def test_the_ratio_is_that_of_the_likeliest_chances(counts, bounds):
    test = Sprt(*bounds, 1000)
    test.add(np.repeat([0, 1, 2], counts))
    low, high = (best_log_likelihood(counts, wp) for wp in bounds)
    assert (test.deals, test.llr) == (sum(counts), pytest.approx(high - low, abs=1e-6))


@pytest.mark.parametrize(
    ("wins", "verdict", "ratio"),
    [(1, "not better", 0.96), (2, "better", 0.52 / 0.5), (0, "not better", 0.48 / 0.5)],
)
def test_a_match_with_no_variance_is_decided_but_not_at_once(wins, verdict, ratio):
    test = Sprt(0.5, 0.52, 1000)
    test.add(np.full(500, wins))
    assert (test.verdict, test.deals) == (verdict, math.ceil(math.log(19) / abs(math.log(ratio))))


@pytest.mark.parametrize(("wp", "wrong"), [(0.5, "better"), (0.52, "not better")])
def test_each_error_is_made_5_times_in_100(wp, wrong):
    rng, verdicts = np.random.default_rng(0), []
    for _ in range(2000):
        test = Sprt(0.5, 0.52, 100_000)
        while test.verdict == "undecided":
            test.add(rng.choice(3, 500, p=[0.6 - wp, 0.8, wp - 0.4]))
        verdicts.append(test.verdict)
    assert 0.035 < verdicts.count(wrong) / 2000 < 0.065  # three standard errors


def test_where_it_stops_does_not_depend_on_the_batches():
    wins, ends = np.random.default_rng(1).integers(3, size=20_000), set()
    for size in (7, 20_000):
        test, first = Sprt(0.5, 0.52, len(wins)), 0
        while test.verdict == "undecided":
            test.add(wins[first : first + size])
            first += size
        ends.add((test.deals, test.llr))
    assert len(ends) == 1


def test_the_files_are_the_same_for_any_workers_and_after_an_interruption(
    cli, tmp_path, monkeypatch
):
    def play_or_stop(match, indices, play=Match.play):
        if indices.start == 500:
            raise KeyboardInterrupt
        return play(match, indices)

    outcome = cli(*CLOSE_MATCH, "workers=1", "out=whole")
    result = json.loads((tmp_path / "whole" / "result.json").read_text())
    games = pd.read_csv(tmp_path / "whole" / "games.csv")
    counts = np.bincount(games.groupby("deal").agent_won.sum())
    llr = best_log_likelihood(counts, 0.84) - best_log_likelihood(counts, 0.82)
    assert result["deals"] == counts.sum() > 500
    assert result["sprt"]["llr"] == pytest.approx(llr, abs=1e-5)
    assert (result["sprt"]["verdict"], -3 < llr < -math.log(19)) == ("not better", True)
    assert len(list(read_records(tmp_path / "whole" / "games.jsonl"))) == len(games)
    assert "biased" in outcome.out

    with monkeypatch.context() as patch:
        patch.setattr(Match, "play", play_or_stop)
        assert cli(*CLOSE_MATCH, "out=cut").code == 130
    assert "with sprt=[0.82, 0.84]" in cli(*CLOSE_MATCH[:-1], "deals=100000", "out=cut").err
    assert cli(*CLOSE_MATCH, "workers=3", "out=cut").code == 0
    whole, cut = (
        {f.name: f.read_bytes() for f in (tmp_path / d).iterdir()} for d in ("whole", "cut")
    )
    assert whole == cut


def test_at_the_cap_it_is_undecided(cli, tmp_path):
    cli(*CLOSE_MATCH, "deals=20", "out=m")
    result = json.loads((tmp_path / "m" / "result.json").read_text())
    assert (result["sprt"]["verdict"], result["deals"]) == ("undecided", 20)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"sprt": [0.52, 0.5]}, "the lower first"),
        ({"sprt": [50.0, 52.0]}, "between 0 and 1"),
        ({"sprt": 0.5}, "two WPs"),
        ({"sprt": [0.5, 0.52], "auction": True}, "not 0.5 for equal players"),
        ({"sprt": [0.5, 0.52], "agents": ["rules", "greedy"]}, "not with agents="),
        ({"sprt": [0.5, 0.52], "baseline": "greedy"}, "cannot go with baseline="),
    ],
)
def test_bad_settings_are_refused(settings, cause):
    with pytest.raises(DoudizhuError, match=cause):
        EvaluateConfig("rules", "rules", None, 0, None, "cpu", **settings)
