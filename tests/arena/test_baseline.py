"""`evaluate baseline=`: the difference of two agents, paired by deal."""

import json

import numpy as np
import pandas as pd
import pytest

from doudizhu import DoudizhuError, MatchResult, duplicate_match, load_agent, read_records
from doudizhu.arena.config import EvaluateConfig
from doudizhu.arena.match import Match
from doudizhu.arena.result import Difference
from tests.reference import padded_interval  # noqa: TID251

AGENT, BASELINE = "rules+greedy+rules", "rules+rules+greedy"


def test_the_difference_is_the_mean_of_each_deals_difference(cli, tmp_path):
    outcome = cli("evaluate", f"agent={AGENT}", f"baseline={BASELINE}", "deals=200", "out=m")
    result = json.loads((tmp_path / "m" / "result.json").read_text())
    ours, theirs = (
        duplicate_match(load_agent(name), load_agent("rules"), deals=200).points
        for name in (AGENT, BASELINE)
    )
    for name, games in (("wp", 1 * (ours > 0) - (theirs > 0)), ("adp", ours - theirs)):
        deals = pd.Series(games.mean(axis=1))
        swing = 0.5 if name == "wp" else max(2 * (deals**2).mean() ** 0.5, 4)
        expected = [deals.mean(), *padded_interval(deals, -swing, swing)]
        found = [result["difference"][name], *result["difference"][f"{name}_ci"]]
        assert found == pytest.approx(expected, abs=1e-5)
    assert (result["adp"], result["baseline_result"]["adp"]) == (ours.mean(), theirs.mean())
    assert "{:+.3f} to {:+.3f}".format(*result["difference"]["wp_ci"]) in outcome.out


@pytest.mark.parametrize("auction", [False, True])
def test_its_intervals_cover_the_truth_95_times_in_100(auction):
    """Comparisons of 1,000 deals, drawn from a long one whose figures are then the truth."""
    rng, shape = np.random.default_rng(0), (20_000, 3 if auction else 2)
    luck, stakes = rng.normal(size=shape) + rng.normal(size=(20_000, 1)), rng.geometric(0.6, shape)
    whole = []
    for skill, passes in ((0.2, 0.05), (0.0, 0.2)):  # some deals are passed by all three
        won = luck + skill + 0.5 * rng.normal(size=shape) > 0
        is_played = rng.random((20_000, 1)) >= passes * auction
        whole.append(MatchResult(np.where(won, 2, -2) * stakes * is_played, np.ones(shape, bool)))
    ours, theirs = (match.points for match in whole)
    wp = (ours[ours != 0] > 0).mean() - (theirs[theirs != 0] > 0).mean()
    adp, covered = ours.mean() - theirs.mean(), []
    for deals in rng.integers(20_000, size=(2000, 1000)):
        part = Difference(*(MatchResult(r.points[deals], r.as_landlord[deals]) for r in whole))
        covered.append(
            [e.low <= true <= e.high for e, true in ((part.wp(), wp), (part.adp(), adp))]
        )
    assert np.mean(covered, axis=0) == pytest.approx([0.95, 0.95], abs=0.02)


@pytest.mark.usefixtures("undrawn_plots")
def test_it_carries_on_with_the_auction_and_keeps_each_matchs_games(cli, tmp_path, monkeypatch):
    def play_or_stop(match, indices, play=Match.play):
        if match.sides[0].names[0] == "random":
            raise KeyboardInterrupt
        return play(match, indices)

    command = ["evaluate", "agent=greedy", "baseline=random", "auction=true", "deals=60"]
    cli(*command, "out=whole")
    with monkeypatch.context() as patch:
        patch.setattr(Match, "play", play_or_stop)
        assert cli(*command, "out=cut").code == 130
    assert "with baseline='random'" in cli(*command[:2], *command[3:], "out=cut").err
    assert cli(*command, "out=cut").code == 0
    whole, cut = (
        {f.name: f.read_bytes() for f in (tmp_path / d).iterdir()} for d in ("whole", "cut")
    )
    assert whole == cut
    for stem, name in (("games", "greedy"), ("baseline_games", "random")):
        records = list(read_records(tmp_path / "cut" / f"{stem}.jsonl"))
        roles = pd.read_csv(tmp_path / "cut" / f"{stem}.csv").agent_role
        assert "all passed" in roles.values
        assert [record.agents.index(name) == 0 for record in records] == [
            role == "landlord" for role in roles if role != "all passed"
        ]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"baseline": ""}, "names no agent"),
        ({"baseline": "rules", "agents": ["rules", "greedy"]}, "not with agents="),
        ({"baseline_bidder": "logic"}, "goes with baseline="),
    ],
)
def test_bad_settings_are_refused(settings, cause):
    with pytest.raises(DoudizhuError, match=cause):
        EvaluateConfig("rules", "rules", None, 0, None, "cpu", **settings)


def test_the_baseline_has_its_own_bidder(cli):
    outcome = cli("evaluate", "agent=rules", "baseline=rules", "baseline_bidder=没有")
    assert "unknown bidder '没有'" in outcome.err
